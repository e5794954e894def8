"""Writes docs/reference.md from the public names' docstrings: `python -m scripts.reference`."""

import inspect
import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import balance
import sims

PAGE = Path(__file__).parents[1] / "docs/reference.md"
MODULES = (balance, balance.plot, sims)
OPENING = """# Reference

Every public function and class, from its docstring; `help(balance.sweep)` shows the same. `**run` stands for
[the keywords that say what is played](running.md#keywords). [Writing a game](games.md) covers the hooks and constants.
`make docs` writes this page.
"""
SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
LISTS = ("Parameters", "Returns", "Raises", "Attributes", "Yields", "Warns", "See Also")


def _call(name: str, function: Any) -> str:
    given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    bare = inspect.Signature([each.replace(annotation=each.empty) for each in given])
    return name + re.sub(r"<[^<>]*>", "...", str(bare)).replace("'", '"')


def _prose(text: str) -> str:
    """Examples become code blocks. The tests' scratch folder is shown as a plain path."""
    blocks = re.sub(r"(?m)^>>> .*(\n.+)*", lambda example: f"```pycon\n{example[0]}\n```", text.strip())
    blocks = re.sub(r" +# doctest:.*", "", blocks).replace('getfixture("tmp_path")', 'Path("scratch")')
    return re.sub(r"(?<!`)``(?!`)", "`", blocks)


def _entries(text: str) -> Iterator[str]:
    for head, body in re.findall(r"(?m)^(\S.*)((?:\n+ +.*)*)", text):
        name, _, kind = head.partition(" : ")
        label = f"`{name}` ({kind})" if kind else f"`{name}`"
        said = _prose(" ".join(body.split()))
        yield textwrap.fill(f"- {label}: {said}" if said else f"- {label}", 120, subsequent_indent="  ")


def _docstring(value: Any) -> Iterator[str]:
    opening, *rest = SECTION.split(inspect.cleandoc(value.__doc__ or ""))
    yield _prose(opening)
    for title, text in zip(rest[::2], rest[1::2], strict=True):
        if title != "Examples":
            yield f"**{title}**"
        yield "\n".join(_entries(text)) if title in LISTS else _prose(text)


def _methods(kind: type) -> Iterator[str]:
    for name, member in vars(kind).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            said = _prose(inspect.cleandoc(member.__doc__ or "").partition("\n\n")[0]).replace("\n", " ")
            yield f"- `{_call(name, member)}`{': ' if said else ''}{said}"


def _module(module: ModuleType) -> Iterator[str]:
    values = {f"{module.__name__}.{name}": getattr(module, name) for name in sorted(module.__all__, key=str.lower)}
    shown = {name: value for name, value in values.items() if inspect.isfunction(value) or inspect.isclass(value)}
    yield f"## {module.__name__}"
    # A class is named as one, since links ignore case and `Deck` stands beside `deck`.
    titles = {name: f"class {name}" if inspect.isclass(value) else name for name, value in shown.items()}
    anchors = {name: title.lower().replace(".", "").replace(" ", "-") for name, title in titles.items()}
    yield " · ".join(f"[{name.rpartition('.')[2]}](#{anchor})" for name, anchor in anchors.items())
    for name, value in shown.items():
        yield f"### {titles[name]}"
        if inspect.isfunction(value):
            yield f"`{_call(name, value)}`"
        yield from _docstring(value)
        if inspect.isclass(value):
            yield "\n".join(_methods(value))


def current() -> str:
    parts = [part for module in MODULES for part in _module(module) if part]
    return "\n".join([OPENING, "\n\n".join(parts), ""])


if __name__ == "__main__":
    PAGE.write_text(current(), "utf-8")
