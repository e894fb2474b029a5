"""The looks and effects that can be added by name, as the panel and the web page list them."""

from typing import NamedTuple

from ..graph.passes import Pass
from ..parameters.help import own_text
from .names import by_purpose, effects, look_summary, looks

LOOKS = "Looks"


class Entry(NamedTuple):
    name: str
    group: str
    help: str

    def matches(self, query: str) -> bool:
        text = f"{self.name} {self.name.replace('_', ' ')} {self.group} {self.help}".casefold()
        return all(word in text for word in query.casefold().split())


def summary(effect: type[Pass]) -> str:
    return own_text(effect).partition("\n")[0]


def catalog() -> list[Entry]:
    entries = [Entry(name, LOOKS, look_summary(name)) for name in looks()]
    for group, names in by_purpose().items():
        entries += [Entry(name, group, summary(effects()[name])) for name in names]
    return entries


def search(entries: list[Entry], query: str) -> list[Entry]:
    """Those whose names match come first."""
    found, typed = [entry for entry in entries if entry.matches(query)], query.strip().casefold().replace(" ", "_")
    return sorted(found, key=lambda entry: (entry.name != typed, typed not in entry.name))
