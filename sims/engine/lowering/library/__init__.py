"""Python's built-in functions and classes, written in everyday Python over a few instructions.

None of it is ever run. It is translated in place wherever a game calls it, so each use gets code for its own kinds.
"""
