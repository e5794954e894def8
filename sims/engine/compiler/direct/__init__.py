"""Writes a function's LLVM code in one pass, in place of the thirty passes of Numba's pipeline.

Numba still reads the bytecode, and gives each operation its types and its instructions, so the results are Numba's.
This takes functions over numbers, tuples, records and their arrays. It counts no references, and so declines one that
makes a list or an array. The pipeline compiles whatever is declined, or says what is wrong with it.
"""
