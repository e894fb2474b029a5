"""Where faces were, for as long as a trail or an echo may still show them there."""

from typing import NamedTuple

from ..signals.tracked_face import TrackedFace
from ..store.frame import Frame
from ..store.signal import Signal
from .node import Node

_SAME_PLACE = 0.12  # of a face's size


class _Afterimage(NamedTuple):
    face: TrackedFace
    seconds: float = 0.0
    """Its age, as is the next."""
    frames: int = 0


def has_afterimage(node: Node) -> bool:
    return bool(node.changes.afterimage_seconds or node.changes.afterimage_frames)


def with_afterimages(frame: Frame, node: Node, signal: Signal, faces: list[TrackedFace]) -> list[TrackedFace]:
    """A faint or smeared face can be read long after it can be found, so its place stays covered."""
    key, changes, (width, height) = (node.scope, _Afterimage, signal), node.changes, node.input.texture.size

    def has_faded(each: _Afterimage) -> bool:
        late_frames = each.frames - changes.afterimage_frames
        return late_frames > 0 and each.seconds * late_frames / each.frames > changes.afterimage_seconds

    (earlier,) = frame.earlier(key) or [()]
    aged = (
        _Afterimage(face, seconds + (frame.step or 1 / frame.rate), frames + 1) for face, seconds, frames in earlier
    )
    kept = [each for each in aged if not has_faded(each)]
    now = [_Afterimage(face._replace(absence=1.0)) for face in faces if not (face.absence or face.is_spared)]
    frame.remember(key, [*now, *kept], 1)
    shown = list(faces)
    for each in kept:
        if not any(not face.is_spared and each.face.is_near(face, width / height, _SAME_PLACE) for face in shown):
            shown.append(each.face)
    return shown
