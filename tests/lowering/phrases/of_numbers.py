# ruff: noqa
"""Numbers and text."""


def say_arithmetic(n):
    m = n - 3
    return [m // 2, m % 4, -7 // (n + 1), 7 % (m or -2), m**2, 2**n, m / 2, divmod(m, 3), abs(m), -m, ~m, m << 2, m >> 1,
            m & 6, m | 1, m ^ 5, True + True, (n > 1) & (n < 4), (n > 1) | 2, round(n / 2), round(n * 0.335, 2), int(m / 2),
            m * 1.5 // 2, m * 1.5 % 2, 2**-1, n**0.5, min(n, 2.5), max(n, 2, 3), float(n), bool(n), n.bit_count(),
            1 < n <= 3, n == 2.0, pow(n, 3), 10 ** (n - 2)]  # fmt: skip


def say_math(n):
    return [math.floor(n / 2), math.ceil(n / 4), math.sqrt(n), math.comb(6, n), math.factorial(n), math.gcd(n, 4),
            math.log(n + 1), math.exp(-n), math.prod([n, 2]), float("inf") > n, -math.inf, math.pi * n, math.isqrt(n),
            statistics.mean([n, 1, 2]), statistics.median([n, 1, 2, 7])]  # fmt: skip


def say_mixed_numbers(n):
    total, best = 0, -math.inf
    for each in (1, 0.5, True, n):
        total += each
        best = max(best, each)
    return total, best, sum([0.25] * n), [1, 1.0, True].index(True), {1: "a", 1.0: "b", True: "c"}


def say_text(n):
    name = ["red 3", "blue 10", "Ünï"][n % 3]
    made = f"take {name} x{n}"
    return (made, made == "take red 3 x0", made.split(), name[0], name[-2:], name + "!", str(n), int(str(-n * 37)), len(name),
            name.startswith("red"), "u" in name, "-".join(str(x) for x in range(n)), "a,b".split(",")[n % 2].upper(), "ab" * n,
            {made: 1, "take red 3 x0": 2}, sorted([made, name, "s"]), "23456789TJQKA".index("TJQ"[n % 3]), chr(ord("a") + n),
            [r + s for r in "AK" for s in "hs"], made.replace(" ", "_"), name.partition(" "), f"{Card(n)} {Suit.CUPS} {None} {n > 2}",
            "x y".title(), string.ascii_uppercase[n], name.rsplit(" ", 1), " a ".strip(), "12".isdigit(),
            name.strip("r3"), name.lstrip("bl"), "ab  ".rstrip(), name.ljust(6), name.rjust(n + 3, "."), str(n - 2).zfill(3), bin(3 * n - 6))  # fmt: skip


def say_formats(n):
    share, name = (n - 2) / 8, ["red", "it's", "Ünï"][n % 3]
    return (f"{n:02d} {n - 3:+d} {n - 3:04} {n:>3}|{n:<3}|{n:*^4}|{name:5}|{name:>6}|{name!r} {n > 2:d} {n = }",
            f"{share:.2f} {share:.0f} {share:+7.1f} {share:.0%} {n:.1f} {share} {0.1 * (n % 3) + 2} {n / 3:f} {-0.001:.1f}",
            "%d%% of %s, %5.2f|%-4s|%3s|%03d|%r" % (n + 0.7, name, share, n, None, n, name), "%s" % n, "%s-%s" % divmod(n, 2),
            "{} {} {side:>3}".format(n, name, side=n), "{1}{0}{{}}".format(n, name), repr(Card(n)), str(Point(n)),
            f"{(n, name)} {(n,)} {()} {[n, None, [share, True]]} {dict(a=n)} {[Suit.CUPS, Rank.LOW]} {Tile(n, 1)} {[Card(n)]}")  # fmt: skip


def say_numpy_tables(n):
    return int(PRICES[n]) + 1, len(PRICES), int(GRID[n % 2, n % 3]), int(sum(PRICES[:n])), int(GRID[1][2])
