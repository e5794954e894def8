"""Which release of the toolkit this is."""

from functools import cache


@cache
def release() -> str:
    from importlib import metadata

    return metadata.version("tabletop-balance")
