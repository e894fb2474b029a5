"""Telling the user of a pass that has nothing to do."""

import logging

from postfx import Pass


def note_once(each: Pass, note: str) -> None:
    if not vars(each).get("_noted"):
        vars(each)["_noted"] = True
        logging.getLogger("postfx").warning(note)


def is_off_frame(center: tuple[float, float], size: tuple[float, ...], width: int, height: int) -> bool:
    """`center` is in uv, and `size` in pixels."""
    return any(
        abs(at - 0.5) * side >= (side + own) / 2 for at, own, side in zip(center, size, (width, height), strict=True)
    )
