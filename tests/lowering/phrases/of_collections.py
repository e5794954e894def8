# ruff: noqa
"""Lists, tuples, dicts, sets and their kin."""


def say_removing_and_joining(n):
    pairs, numbers, long = [(k % 3, "x") for k in range(n + 5)], [n, 1, True, 2, 1], [k % 7 for k in range(20)]
    pairs.remove((1, "x")), numbers.remove(1), numbers.remove(2), long.remove(3)
    joined = [k for k in numbers] + numbers + [n] + long
    return pairs, numbers, long, joined, numbers + long + numbers, [n] * 2 + numbers, [n] + [n + 1]


def say_lists(n):
    a = list(range(n + 3))
    b = a
    b += [7, 8]
    c = a + [9]
    a.insert(-1, 5), a.insert(99, 6), a.insert(1, None)
    a.remove(None), a.reverse(), a.extend(a), a.extend(x * 2 for x in range(n))
    del a[0], c[1:3]
    c[1:2] = [4, 4, 4]
    c[::2] = c[::2][::-1]
    a[0], a[-1] = a[-1], a[0]
    return (
        a,
        b,
        c,
        a.pop(n),
        a.pop(),
        a[n:-1],
        a[::-2],
        a[-99:2],
        a.count(7),
        a.index(8),
        3 * [n],
        a == c,
        a < c,
        a.copy(),
    )


def say_short_lists(n):
    found = []
    for size in (0, 1, 4, 5, 7 + n, 16 + n):
        dice = [(k * k * 5 + n) % 7 - 2 for k in range(size)]
        names = [["a", "b", None][die % 3] for die in dice] + ["z"]
        found += [sorted(dice), sorted(dice, reverse=True), sorted(enumerate(dice), key=lambda pair: pair[1] % 3, reverse=n > 2),
                  4 in dice, 9 in dice, names.index("z"), "b" in names, tuple(dice)[1:-1], dice + [n, n, n], names[2:] + names]  # fmt: skip
        found += [
            [list(itertools.combinations(dice[:5], r)) for r in range(7)],
            [die for die in dice if die and die < 3],
        ]
    return found


def say_aliases(n):
    row = [0] * 3
    same, apart = [row] * 2, [[0] * 3 for _ in range(2)]
    same[0][n % 3] = apart[0][n % 3] = 1
    unit = Unit("a")
    army = {"x": unit, "y": unit}
    army["x"].gear.append(row)
    shallow, deep = copy.copy(unit), copy.deepcopy([army, same])
    row.append(n)
    return same, apart, army, shallow, deep, same[0] is same[1], apart[0] is apart[1], unit == shallow, unit is shallow


def say_changing_a_list_in_its_loop(n):
    items, seen = [1, 2, 2, 3, 4], []
    for item in items:
        seen.append(item)
        if item == n:
            items.remove(item)
        elif item == 4 and len(items) < 7:
            items.append(n)
    return items, seen


def say_tuples(n):
    t = (n, "a", (n, None))
    first, *rest = t
    (a, b), c = t[2], t[-2]
    *start, last = range(n + 1)
    return t + (1,), t[1:], t * 2, first, rest, a, b, c, start, last, tuple(x for x in range(n)), t.index("a"), (n, 1) < (2, 2), (*t, *rest)  # fmt: skip


def say_named_tuples(n):
    p = Point(n)
    x, y = p
    return p.moved(2), p._replace(y=4), p == (n, 0), {p: 1}[n, 0], p + (1, 1), x + y, Pair(1, right=p).right.x, p[0], sorted([p, Point(2, 1)]), Point(*[n, n])  # fmt: skip


def say_dicts(n):
    d = {"a": 1, "b": 2, **{k: v for k, v in zip("cde", range(n))}}
    d["f"] = d.pop("a")
    d.setdefault("g", []).append(n)
    d.update({"b": 5}, h=1)
    del d["b"]
    e = dict(x=1, y=n) | dict([("z", 3)])
    big = {(r, c): r * c for r in range(6) for c in range(6)}
    for key in list(big):
        if sum(key) % (n + 2):
            del big[key]
    return (d, e, d.get("q"), d.get("c", -1), list(d.items()), "f" in d, 1 in d.values(), len(d.keys()), max(e, key=e.get), big,
            sorted(e.items(), key=lambda kv: -kv[1]), e.popitem(), dict.fromkeys(range(n), 0), e == {"y": n, "x": 1},
            d.keys() & {"f", "z"}, list(reversed(e)), TABLE["ab"[n % 2]]["points"], TABLE["b"].get("tags", ()))  # fmt: skip


def say_sets(n):
    s = {5, n, 3} | set(range(n))
    t = {x % 3 for x in s}
    s.add(9), s.discard(4), s.update([20, 1])
    u = s
    u -= {20}
    return (s, t, s & t, s - t, s ^ t, t <= s, s > t, s.isdisjoint(WILD), list(s), n in WILD, len(set("hello")), s == t, u is s,
            {frozenset([1, n]): 2}[frozenset([n, 1])], max(set([1, n, n, 2]), key=[1, n, n, 2].count), t.pop(),
            list({"b", "a", None}), list({Suit.STAVES, Suit.CUPS}), list({(2, 1), (1, n)}), set().union(*[[1], [n]]))  # fmt: skip


def say_counters(n):
    c = Counter([1, 2, 2, n, n])
    d = Counter(a=n, b=1)
    d["c"] += 2
    d.subtract({"b": 3})
    e = c.copy()
    e -= Counter({2: 2})
    return (c, d, e, c.most_common(), c.most_common(1), c[9], sorted(c.elements()), c + e, c - e, c & e, c | e, +d, c.total(),
            e <= c, Counter({1: 0}) == Counter(), sorted(c.values(), reverse=True) == [3, 2], Counter("abca"))  # fmt: skip


def say_default_dicts(n):
    groups, counts, nested = defaultdict(list), defaultdict(int), defaultdict(lambda: [0, 0])
    for x in range(n + 2):
        groups[x % 2].append(x)
        counts[x // 2] += 1
        nested[x % 3][x % 2] += 1
    return groups, counts, nested, counts[99], 5 in groups


def say_deques(n):
    q = deque(range(4))
    q.rotate(n - 2), q.appendleft(9), q.append(q.popleft())
    return q, q[0], len(q), list(q), q.pop()


def say_heaps(n):
    heap, ladder = [], [1, 3, 5]
    for x in (5, n, 3, 1, 4):
        heapq.heappush(heap, (x, "job"))
    bisect.insort(ladder, n)
    return heapq.heappop(heap), heap, heapq.nlargest(2, [n, 4, 1]), heapq.nsmallest(2, [n, 4, 1], key=abs), ladder, bisect.bisect(ladder, 3), bisect.bisect_left(ladder, 3)  # fmt: skip


def say_garbage(n):
    kept = []
    for x in range(3000):
        junk = [x] * 20 + [(x, str(x))]
        if x % 700 == n:
            kept.append(junk[-1])
    return kept


def say_several_sets(n):
    sets = [set(range(k, n + 2)) for k in range(n % 3 + 1)]
    return set.union(*sets), set.intersection(*sets), sets[0].intersection([1, 2], [2]), sets[0].difference([0], [2])
