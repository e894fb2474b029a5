"""What must not go along, whichever kind of tag holds it."""

import re
from collections.abc import Iterable
from typing import Literal

Metadata = Literal["keep", "private", "none"]

PREVIEW = "preview"
COVER_ART = "cover art"
PLACE = "place"
SERIAL_NUMBERS = "serial numbers"
MAKER_NOTE = "maker note"

_PRIVATE_NAMES = {
    PLACE: r"gps|location|latitude|longitude|altitude|coordinates|xyz|geotag|(^|\W)(city|state|province|country)",
    SERIAL_NUMBERS: r"serial|imageuniqueid|camera\W?id|device\W?id",
    MAKER_NOTE: r"maker\W?note",
    "names of people": r"personinimage|(^|\W)(regions|regioninfo|imageregion)$",
}
_COORDINATES = re.compile(r"[-+]\d{2}\.\d+[-+]\d{2,3}\.\d+")  # ISO 6709
_BASE64_PICTURE = re.compile(r"(/9j/|iVBORw0KGgo|R0lGOD|UklGR|SUkqA|TU0AK|AAAA.{2}Z0eXB)[A-Za-z0-9+/=\s]{100}")


def private_kind(name: str, value: str = "") -> str | None:
    """What a tag gives away, if anything."""
    if _COORDINATES.search(value):
        return PLACE
    words = name.lower().replace("_", " ")
    return next((kind for kind, pattern in _PRIVATE_NAMES.items() if re.search(pattern, words)), None)


def holds_picture(text: str) -> bool:
    return bool(_BASE64_PICTURE.search(text))


def filtered(tags: dict[str, str], dropped: set[str]) -> dict[str, str]:
    """Without the private tags, whose kinds are added to `dropped`."""
    kinds = {name: private_kind(name, value) for name, value in tags.items()}
    dropped.update(filter(None, kinds.values()))
    return {name: value for name, value in tags.items() if not kinds[name]}


def note_of(dropped: Iterable[str], asked: Metadata | None = None, remedy: str = "") -> str:
    """For what `private` or `none` has left out. The remedy is for a user who did not ask for that."""
    *others, last = sorted(dropped)
    listed = f"{', '.join(others)} and {last}" if others else last
    if asked:
        return f"--metadata {asked} left out the input's {listed}."
    return f"The chain hides something, so it left out the input's {listed}. {remedy}".strip()
