# ruff: noqa
"""Statements, functions and errors."""


def say_control(n):
    found = []
    for x in range(5):
        if x == n:
            break
        if x % 2:
            continue
        found.append(x)
    else:
        found.append("all")
    while (n := n - 2) > 0:
        found.append(n)
    else:
        found.append(x)
    return found, n and "a", n or [], [] or None, "a" if n else 0


def say_match(n):
    action = ["pass", ("move", 1, 2), ("buy", Card(3)), None, 4, Point(0, 5)][n]
    match action:
        case "pass" | None:
            return 0
        case Point(x=0, y=y):
            return y
        case ("move", *steps):
            return steps
        case ["buy", Card(rank, suit)] if rank > 2:
            return rank, suit
        case int(size) as whole:
            return size + whole


def say_functions(n):
    total = 0

    def bump(by=1, *more, times=1):
        nonlocal total
        total += times * (by + sum(more))
        return total

    for x in range(n):
        bump(x, 1, times=2)
    key = lambda x: -x * n
    return total, bump(), sorted([1, 2], key=key), [spell.effect(n) for spell in SPELLS], adder(n)(2), triangle(n), functools.partial(max, 2)(n), {"a": doubled, "b": abs}["ab"[n % 2]](-n)  # fmt: skip


def say_keyword_arguments(n):
    def pay(purse, **costs):
        for good, amount in costs.items():
            purse[good] -= amount
        return purse

    return pay({"wood": 5, "ore": 5}, wood=n, ore=1)


def flood(cell, wall, seen):
    seen.add(cell)
    return 1 + sum(flood(each, wall, seen) for each in neighbours(cell) if each not in seen and sum(each) != wall)


def say_recursion(n):
    seen = []

    def visit(cell):
        if cell in seen or sum(cell) == n:
            return 0
        seen.append(cell)
        size = 1
        for each in neighbours(cell):
            size += visit(each)
        return size

    return flood((0, 0), n, set()), visit((0, 0)), seen


def say_what_a_test_shows_holds_only_on_its_side(n):
    found = []
    for value in (None, n, "a", int):
        first = 1 if value is None else 2
        second = 1 if isinstance(value, str) else 2 if value is int else 3
        found.append((first, second, value, value or 0))
    return found


def wade(depth, log):
    for step in range(depth):
        log.append(step)
        if step == 3:
            raise Drowned(f"at {log.pop()}")
        yield step


def say_errors(n):
    log, stock, prices = [], list(range(n)), {0: 1, 2: 3}
    for attempt in range(8):
        try:
            try:
                if attempt == 0:
                    log.append(stock.pop() + stock[2])
                elif attempt == 1:
                    log.append(prices[n] + Counter()[n] + prices.pop(n + 1, 0))
                elif attempt == 2:
                    stock.remove(3)
                elif attempt == 3:
                    log.append(6 // (n - 2) + max(stock))
                elif attempt == 4:
                    log.append(next(each for each in stock if each > 1))
                elif attempt == 5:
                    for step in wade(n, log):
                        if step == 2 and n == 3:
                            raise Bust
                elif attempt == 6:
                    continue
            except (KeyError, ZeroDivisionError):
                log.append("inner")
                if n == 1:
                    raise Bust()
            except Drowned:
                log.append("drowned")
            else:
                log.append("well")
        except LookupError:
            log.append("no such")
        except Exception as error:
            log.append(attempt)
    return log
