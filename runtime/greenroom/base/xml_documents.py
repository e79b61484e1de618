"""Parsing XML from anyone: no document types, no entities, and a limit on its length."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from xml.etree.ElementTree import Element, ParseError, TreeBuilder
from xml.sax import ContentHandler, SAXParseException
from xml.sax.xmlreader import AttributesImpl

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from greenroom.base import limits
from greenroom.base.errors import GreenroomError

DOCTYPE_REFUSAL = "XML entities and document types are not allowed; remove the <!DOCTYPE ...>"
UNDECLARED = "undeclared:"  # With the prefix, it is the namespace of a name whose prefix has none.


def xml_text(document: bytes | str) -> str:
    if len(document) > limits.LINE_BYTES:
        raise GreenroomError(f"the XML is longer than the limit of {limits.LINE_BYTES // 1024} KiB")
    with _explained():
        return (document.decode() if isinstance(document, bytes) else document).lstrip("\ufeff \t\r\n")


def parse_xml(document: bytes | str) -> Element:
    text = xml_text(document)
    with _explained():
        root: Element = fromstring(text, forbid_dtd=True)
    return root


def parse_xml_loosely(text: str) -> tuple[Element, dict[Element, int]]:
    """It takes prefixes that were never declared, and gives each element's line. The caller limits the length."""
    from defusedxml.expatreader import create_parser  # It imports urllib, which start-up can do without.

    parser = create_parser(forbid_dtd=True)
    handler = _LooseHandler(parser.getLineNumber)
    parser.setContentHandler(handler)
    with _explained():
        parser.feed(text)
        parser.close()
    return handler.tree.close(), handler.lines


def split_name(name: str) -> tuple[str, str]:
    """The namespace and the local part of an element's or an attribute's name."""
    namespace, _, local = name.rpartition("}")
    return namespace.removeprefix("{"), local


class _LooseHandler(ContentHandler):
    def __init__(self, line: Callable[[], int | None]) -> None:
        super().__init__()
        self._line = line
        self.tree, self.lines = TreeBuilder(), dict[Element, int]()
        self._open: list[tuple[str, dict[str, str]]] = []  # each element's name, and the prefixes that it declares

    def startElement(self, name: str, attrs: AttributesImpl) -> None:  # noqa: N802
        if len(self._open) >= limits.XML_NESTING:
            raise GreenroomError(f"the XML is nested deeper than the limit of {limits.XML_NESTING}")
        given = dict(attrs.items())
        declared = {key.partition(":")[2]: given.pop(key) for key in list(given) if key.partition(":")[0] == "xmlns"}
        self._open.append((name, declared))
        attributes = {self._expanded(key) if ":" in key else key: value for key, value in given.items()}
        element = self.tree.start(self._expanded(name), attributes)
        self.lines[element] = self._line() or 1

    def endElement(self, name: str) -> None:  # noqa: N802
        self.tree.end(self._expanded(name))
        self._open.pop()

    def characters(self, content: str) -> None:
        self.tree.data(content)

    def _expanded(self, name: str) -> str:
        prefix, _, local = name.rpartition(":")
        if not local or not (local[0].isalpha() or local[0] == "_"):
            raise GreenroomError(f"the XML is not well formed: {name[: limits.NAME_CHARACTERS]!r} is not a name")
        found = (declared[prefix] for _, declared in reversed(self._open) if prefix in declared)
        namespace = next(found, UNDECLARED + prefix if prefix else "")
        return f"{{{namespace}}}{local}" if namespace else local


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except DefusedXmlException:
        raise GreenroomError(DOCTYPE_REFUSAL) from None
    except UnicodeError:
        raise GreenroomError("the XML is not valid UTF-8") from None
    except ParseError as error:
        raise GreenroomError(f"the XML is unfinished or not well formed: {error}") from None
    except SAXParseException as error:
        fault = f"{error.getMessage()}: line {error.getLineNumber()}"
        raise GreenroomError(f"the XML is unfinished or not well formed: {fault}") from None
