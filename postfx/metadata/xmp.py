"""Taking properties out of an XMP packet."""

import re
from collections.abc import Callable
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from .rules import PREVIEW, holds_picture, private_kind

Judge = Callable[[str, str, str], str | None]
"""From a property's namespace, name and text, the kind of thing that it is dropped as."""

POINTER = "pointer"
_STRUCTURE = ("http://www.w3.org/1999/02/22-rdf-syntax-ns#", "adobe:ns:meta/", "http://www.w3.org/2000/xmlns/")
_PICTURE_NAMESPACE = re.compile(r"/g/img/|ns\.google\.com/photos/1\.0/(image|depthmap|audio)")
_POINTING_NAMESPACE = re.compile(
    r"gain-?map|ns\.google\.com/photos/(1\.0/container|dd/)|ns\.apple\.com/(pixeldatainfo|depthdata)", re.IGNORECASE
)
_POINTING_NAME = re.compile(r"MotionPhoto|MicroVideo|HasExtendedXMP|OpMotionPhoto|GainMap", re.IGNORECASE)
_ORIENTATION = re.compile(rb"""(tiff:Orientation(?:=["']|>))[0-9]""")


def upright(packet: bytes) -> bytes:
    return _ORIENTATION.sub(rb"\g<1>1", packet)


def other_pictures(namespace: str, name: str, text: str) -> str | None:
    """A picture inside the packet, or a pointer to one elsewhere in the file."""
    if name in ("Thumbnails", "PageInfo") or _PICTURE_NAMESPACE.search(namespace) or holds_picture(text):
        return PREVIEW
    return POINTER if _POINTING_NAMESPACE.search(namespace) or _POINTING_NAME.match(name) else None


def private(namespace: str, name: str, text: str) -> str | None:
    return private_kind(name, text)


def without(packet: bytes, judge: Judge, dropped: set[str]) -> bytes | None:
    """The same bytes if nothing is dropped. None if the packet is not XML, since then it cannot be checked."""
    try:
        document = minidom.parseString(packet.strip(b"\0 \r\n"))
    except (ExpatError, ValueError, LookupError):
        return None
    kinds = set()
    for element in document.getElementsByTagName("*"):
        for attribute in list(element.attributes.values()):
            if kind := _judged(attribute, attribute.value, judge):
                element.removeAttributeNode(attribute)
                kinds.add(kind)
        text = "".join(child.data for child in element.childNodes if isinstance(child, minidom.Text))
        if element.parentNode and (kind := _judged(element, text, judge)):
            element.parentNode.removeChild(element)
            kinds.add(kind)
    if not kinds:
        return packet
    dropped |= kinds
    _drop_unused_namespaces(document)
    return "".join(child.toxml() for child in document.childNodes).encode()


def _judged(node: minidom.Attr | minidom.Element, text: str, judge: Judge) -> str | None:
    if node.namespaceURI in _STRUCTURE:  # such as an item of a list, which has only its text to go by
        return judge("", "", text)
    return judge(node.namespaceURI or "", node.localName or "", text)


def _drop_unused_namespaces(document: minidom.Document) -> None:
    """Viewers take the mere name of one for a sign that the file has a gain map."""
    elements = document.getElementsByTagName("*")
    used = {node.prefix for element in elements for node in (element, *element.attributes.values())}
    for element in elements:
        for attribute in list(element.attributes.values()):
            if attribute.prefix == "xmlns" and attribute.localName not in used:
                element.removeAttributeNode(attribute)
