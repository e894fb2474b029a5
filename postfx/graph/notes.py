"""Telling the user of settings that leave a pass with nothing to do."""

from ..signals.layer import Layer
from ..store.signal import within
from .description import Description
from .hiding import hides


def unsupplied(whole: Description) -> list[str]:
    """Of what some part reads and nothing fills."""
    notes = []
    for part in whole.parts():
        lacking = sorted(part.declared.needs - part.changed().keys()) if part.declared.needs else []
        textures = [name for name in lacking if part.parameters[name].kind == "texture"]
        notes += [
            f"{part.label} reads the texture '{name}', and nothing supplies it, so it is one flat colour. "
            f"Give it a picture or video: -e {part.label}:{name}=FILE"
            for name in textures
        ]
        if numbers := [name for name in lacking if name not in textures]:
            notes.append(
                f"{part.label} reads {', '.join(numbers)}, which a script would set. What is not set is 0, and may "
                f"leave the picture blank: -e {part.label}:{numbers[0]}=VALUE"
            )
    return notes


def reaching_back(whole: Description) -> list[str]:
    """Of layers that were grabbed before a pass that hides, and are read after it."""
    notes, hider_since = [], dict[str, str | None]()
    for part in whole.parts():
        for name in (signal.name for signal in part.own_signals if isinstance(signal, Layer)):
            if hider := hider_since.get(name):
                notes.append(
                    f"{part.label} reads the layer '{name}' from before {hider}, so it may show what that hid."
                )
        if part.role == "tap" and "name" in part.parameters:
            hider_since[part.each.name] = None
        elif (part.role != "group" or part.common("mask") is not None) and hides(part):
            hider_since = {name: hider or part.label for name, hider in hider_since.items()}
    return notes


def idle_settings(whole: Description, end: float | None) -> list[str]:
    """Of what can do nothing in a film that ends then."""
    notes = []
    for part in whole.parts():
        for name, value in part.settings().items():
            reasons = [signal.idleness(end) for signal in within(value)]
            notes += [f"{part.label}: '{name}' {reason}, so it does nothing." for reason in reasons if reason]
            start = part.parameters[name].starts_at and getattr(part.each, part.parameters[name].starts_at)
            if end is not None and isinstance(start, float) and start >= end:
                notes.append(f"{part.label} begins at {start:g} s, after the end, at {end:g} s, so it does nothing.")
    return notes
