# ruff: noqa
"""Sorting, iterators and generators."""


def say_sorting(n):
    words = ["pear", "fig", "apple", "kiwi", "plum"]
    many = [(x * 37 + n) % 23 for x in range(90)]
    words.sort(key=len, reverse=n > 2)
    return (words, sorted(words, key=lambda w: (-len(w), w)), min(words, key=len), max([], default=None), sorted(many),
            sorted(enumerate(many), key=operator.itemgetter(1), reverse=True)[:5], max(*many), min((x, -x) for x in many))  # fmt: skip


def say_iterators(n):
    xs = list(range(n))
    return (list(zip(xs, "abc", reversed(xs))), list(enumerate(xs, start=1)), list(map(doubled, xs)), list(filter(None, xs)),
            next((x for x in xs if x > 2), None), any(x > 3 for x in xs), all(xs), list(zip(*LINES)), list(reversed(range(n))),
            list(range(10, n, -3)), FACES[n], n in FACES, len(range(n, 9, 2)), sum([[1], xs], []), list(map(max, xs, xs[::-1])),
            functools.reduce(operator.add, xs, 0), list(zip(itertools.count(1), xs)), list(zip(xs, itertools.cycle("ab"))),
            dict(zip("xy", (doubled(x) for x in xs))))  # fmt: skip


def say_itertools(n):
    xs = list(range(n))
    i = itertools
    return (list(i.combinations(xs, 2)), list(i.combinations(xs, n // 2 + 1)), list(i.permutations(xs[:4])), list(i.permutations(xs, 2)),
            list(i.product(xs, "ab")), list(i.product((0, 1), repeat=n % 4)), list(i.combinations_with_replacement(xs[:3], 2)),
            list(i.chain(xs, "a")), list(i.chain.from_iterable(LINES)), list(i.accumulate(xs)), list(i.pairwise(xs)),
            [(k, len(list(g))) for k, g in i.groupby([1, 1, n, 2, 2])], list(i.islice(i.cycle([1, 2]), n)), list(i.zip_longest(xs, "ab")),
            list(i.takewhile(lambda x: x < 3, xs)), list(i.repeat("a", n)), list(i.product(*[xs[:2]] * 2)), list(i.combinations(xs, 0)))  # fmt: skip


def say_kept_iterators(n):
    turns, pile = itertools.cycle(range(3)), iter([5, 6, 7, 8, 9, 10, 11, 12])
    order = [(next(turns), next(pile)) for _ in range(n)]
    return order, next(pile), list(pile)


def neighbours(cell):
    row, column = cell
    for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        if 0 <= row + down < 3 and 0 <= column + across < 3:
            yield row + down, column + across


def leaves(depth, label):
    if depth == 0:
        yield label
        return 1
    left = yield from leaves(depth - 1, 2 * label)
    return left + (yield from leaves(depth - 1, 2 * label + 1))


def say_recursive_generators(n):
    total, calls = 0, 0

    def even(k):
        nonlocal calls
        calls += 0.5
        return k == 0 or odd(k - 1)

    def odd(k):
        return k != 0 and (odd(k - 2) if k > 3 else even(k - 1))

    for leaf in leaves(n % 4, 1):
        total += leaf
    return list(leaves(n % 3, 1)), total, even(3 * n), calls
