"""How a value lies in one 64-bit word, and an object in memory.

| Low bits | Value | The rest |
|---|---|---|
| 000 | A whole number | The number. So a length or a place, as a word, is also a count of bytes |
| 001 | An object | Its address |
| 010 | A symbol: None, known text, a member, a function | Its class in bits 3 to 15, then its number |
| 101 | A bool or an IntEnum | Its class in bits 3 to 15, then its value |

Two different words can be equal only if the lowest bit of one of them is set.
"""

Word = int
Size = int  # a whole number as a word

LOOSE, POINTER, SYMBOL, NUMBERED = 1, 1, 2, 5
NONE, UNSET, TEXT_SYMBOL, STATIC_SYMBOL = (number << 3 | SYMBOL for number in range(4))
FALSE, TRUE = NUMBERED, 1 << 16 | NUMBERED
LARGEST = 2**60 - 1
LONGEST = 8 << 22  # a list's length, as a word
MOST_KEYS = 8 << 12

# Offsets from an object's word. A list or a table points to its items; any other object holds its parts.
FLAGS, CLASS, LENGTH = -1, 1, 3
DATA, ROOM, INLINE = 7, 15, 23
HASH, PARTS = 7, 15
BITS = 7

# An object's flags: its family, and then single bits.
FAMILY = 15 << 3
LIST, DICT, COUNTER, SET, TUPLE, TEXT, VALUE, OBJECT, FLOAT, BLOB = (number << 3 for number in range(1, 11))
CONSTANT, UNSORTED, HASHABLE, ORDERED = (1 << bit for bit in range(7, 11))
UNCOMPARED_SHIFT = 11  # the flags end with the number of last parts that == leaves out

LIST_CLASS, TUPLE_CLASS, TEXT_CLASS, FLOAT_CLASS, FIRST_FREE_CLASS = 4, 5, 6, 7, 8
LIST_HEAD = LIST_CLASS << 16 | LIST | ORDERED
TUPLE_HEAD = TUPLE_CLASS << 16 | TUPLE | HASHABLE | ORDERED
TEXT_HEAD = TEXT_CLASS << 16 | TEXT | HASHABLE | ORDERED
FLOAT_HEAD = FLOAT_CLASS << 16 | FLOAT

# The header of a state. Addresses in it, and in the arena after it, hold for a state that lies at HOME.
USED, TURN, ERROR, NUMBER, HOME, TOP, END, CHUNKS, SPILLED, CAPACITY, TIDY_AT, CONSTANTS = range(0, 96, 8)
COUNTER_AT, KEPT_COUNTER, STREAMS, STRIDE, DRAWN, BUDGET, BANKED = range(96, 152, 8)
FIRST_GIVEN, SECOND_GIVEN, ANSWER, WATCHED, IMAGINED, LISTING, STACK_END, ARENA = range(152, 216, 8)
FAILED, NO_ROOM = 1, 2
PAUSE_AT = ARENA + 16  # the first field of the arena's first object: where the script stands, or None at the start

# The constants begin with columns, which have an entry for each symbol.
RANKS, SPELLINGS, CODES, CLASS_CODES, KNOWN_TEXTS, FIRST_FREE_CONSTANT = range(0, 48, 8)

# What the kernel holds as a game's rules. The addresses of the hooks follow.
_SEATS, _PLAYERS, RULES_START, RULES_CONSTANTS, RULES_CAPACITY, RULES_WATCHED, RULES_HOOKS = range(0, 56, 8)
