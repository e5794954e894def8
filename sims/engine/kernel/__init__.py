"""The batch loop, the bots and the search, written once as plain Python.

`runtime.binding` copies these modules for each game, with the names in `hooks` replaced by the game's own. The
copy then runs as it is, or is compiled. So nothing here may use Python that Numba can't compile.
"""
