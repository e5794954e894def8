"""XML from anywhere, parsed as a stream of tags and with no way to reach a file, the network or all the memory."""

from collections.abc import Callable
from xml.parsers import expat

from sims.errors import BalanceError


def parse_xml(
    xml: bytes | str,
    name: str,
    start: Callable[[str, dict[str, str]], object],
    end: Callable[[str], object] | None = None,
    text: Callable[[str], object] | None = None,
) -> None:
    """Call `start`, `end` and `text` for each part. A DOCTYPE, which alone can define entities, is refused."""

    def refuse(*ignored: object) -> None:
        raise BalanceError(f"{name} has a DOCTYPE, which no export has and which is unsafe to read. Export it again.")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
    try:
        parser.Parse(xml, True)
    except expat.ExpatError as error:
        problem = expat.ErrorString(error.code)
        raise BalanceError(f"{name}, line {error.lineno}: the XML is damaged or cut short ({problem}).") from None
