"""What the passes before some place in a chain may have done to the picture, and so what must be measured again there.

It follows from what they declare, and not from what they do in one frame. So it is the same in every frame.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..gl.declarations import declarations
from ..parameters.declaration import BasePass
from ..store.signal import Signal
from .description import Description
from .state import own_preroll

_USUAL_AFTERIMAGE = 1.0  # seconds


class Changes(NamedTuple):
    has_passes: bool = False
    has_moved: bool = False
    is_lost: bool = False
    """Whether things may have moved in a way that is not known."""
    may_show_more: bool = False
    """Whether something may be in view that the input does not show, or not plainly."""
    afterimage_seconds: float = 0.0
    """For how long, and for how many frames on top of that, an earlier frame may still show."""
    afterimage_frames: int = 0

    def after(self, member: Description) -> "Changes":
        changes = self
        for part in member.parts():
            changes = changes._after_one(part)
        return changes

    def _after_one(self, part: Description) -> "Changes":
        may_show_more = self.may_show_more or not _reveals_nothing(part)
        if part.is_group:
            return self._replace(may_show_more=may_show_more, is_lost=self.is_lost or part.shows_a_pass)
        code = part.code
        kind = part.kind(code)
        is_known_warp = kind == "warp" and code is not None and "source_uv" in declarations(code).names
        is_lost = part.shows_a_pass or (kind in (None, "warp") and not is_known_warp)
        moves = is_lost or is_known_warp or "input_window" in part.overrides
        seconds, frames = self.afterimage_seconds, self.afterimage_frames
        if kind is None or part.keeps_output(code):
            if (preroll := own_preroll(part)) is None:
                declared = part.class_setting("afterimage")
                seconds += _USUAL_AFTERIMAGE if declared is None else declared
            frames += preroll or 0
        return Changes(True, self.has_moved or moves, self.is_lost or is_lost, may_show_more, seconds, frames)

    def calls_for_a_look(self, signal: Signal) -> bool:
        """Whether the signal is worked out on the picture at this place."""
        if signal.measured_after:
            return self.has_moved if signal.measured_after == "warps" else self.has_passes
        return bool(signal.second_look) and (self.is_lost or (signal.must_miss_nothing and self.may_show_more))


def _reveals_nothing(part: Description) -> bool:
    """A pass must say so itself, since a subclass may draw anything. A picture or a blend may undo that."""

    def is_blank(texture: Any) -> bool:
        is_outline = isinstance(texture, Signal) and (texture.kind == "shape" or texture.outlines_people)
        return texture is None or isinstance(texture, tuple) or is_outline

    is_declared = part.is_group or vars(type(part.each)).get("reveals_nothing") is True
    textures = (value for name, value in part.settings().items() if part.parameters[name].kind == "texture")
    return is_declared and part.common("blend") == "normal" and all(map(is_blank, textures))


def with_changes(part: Description, before: Changes) -> Iterator[tuple[Description, Changes]]:
    """Each of its parts that is drawn, with what has been done to the picture that it gets."""
    if part.is_off:
        return
    yield part, before
    changes = before
    for each in part.each.passes if part.role == "group" else ():
        member = Description(each, part.within)
        yield from with_changes(member, changes)
        changes = changes.after(member)
    for value in part.settings().values():
        if isinstance(value, BasePass):
            yield from with_changes(Description(value, part.within), before._replace(has_passes=True))
