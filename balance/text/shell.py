"""Commands that can be pasted into a shell."""

import re
import shlex
import sys
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """In double quotes where it can be, since Windows' cmd knows no others.

    >>> print(command_line(["balance", "report", "my game.py", "--set", "bombs={2=0}"]))
    balance report "my game.py" --set "bombs={2=0}"
    """
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w+=:,./-]+", word):
        return word
    if sys.platform == "win32":
        return '"' + re.sub(r'(\\*)("|$)', r"\1\1\2\2", word) + '"'
    # Between double quotes, a POSIX shell would act on these.
    return shlex.quote(word) if re.search(r"[$`\\!]", word) else '"' + word.replace('"', r"\"") + '"'
