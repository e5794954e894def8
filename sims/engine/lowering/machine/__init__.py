"""What every lowered game runs on: values as words, a collected arena, and the routines that work on any value.

The routines are written in a Python of 64-bit integers alone, which `routines` turns into LLVM code. None of them
unwinds: a fault is noted in the header, and reported when the hook returns.
"""
