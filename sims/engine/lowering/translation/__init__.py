"""Everyday Python to LLVM code.

A function's tree is walked once for each round of inference, and every walk writes its code: the last one is kept.
Generators, closures and the library are written out in place, so a whole script becomes one function.
"""
