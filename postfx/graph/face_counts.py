"""What became of each face in a frame, for a render's closing note."""

from typing import Literal, NamedTuple

from ..gl.arrays import Array
from ..signals.face_report import FaceCount
from ..signals.faces import Faces, FaceTracks
from ..signals.tracked_face import TrackedFace
from .coverage import mask_of, opacity_of
from .graph import Graph
from .node import Node
from .placement import placed_point

Fate = Literal["hidden", "spared", "faded", "outside"]
_BEST_FIRST: tuple[Fate, ...] = ("hidden", "spared", "faded", "outside")
_SURE = 0.72  # a score
_ENOUGH = 0.8  # of a mask or an opacity, to hide a face


class Sighting(NamedTuple):
    face: TrackedFace
    fate: Fate
    warps: int
    """How many had moved the picture by then."""


def note_faces(graph: Graph, node: Node, signal: FaceTracks) -> None:
    """A face that several passes meet is counted once, by the one that did most for it."""
    faces = [face for face in placed_point(graph, node, signal) if not face.absence and _is_in_view(face)]
    faces = [face for face in faces if face.score >= _SURE] or faces  # the rest are covered, but are seldom faces
    mask, opacity = mask_of(graph, node, but_for=Faces), opacity_of(node)
    (width, height), warps = node.input.texture.size, len(node.input.warps)
    found = [Sighting(face, _fate(face, mask, opacity), warps) for face in faces]
    # Places cannot be compared across a warp. A face that was hidden before it is carried to this pass too.
    earlier = [each for each in graph.faces or () if each.warps == warps]
    graph.faces = []
    for each in sorted([*earlier, *found], key=lambda each: _BEST_FIRST.index(each.fate)):
        if not any(each.face.is_near(other.face, width / height) for other in graph.faces):
            graph.faces.append(each)


def _is_in_view(face: TrackedFace) -> bool:
    return all(abs(part - 0.5) < 0.5 + face.size / 3 for part in face.center)


def _fate(face: TrackedFace, mask: Array | None, opacity: float) -> Fate:
    def covered(x: float, y: float) -> float:
        if mask is None:
            return 1.0
        rows, columns = mask.shape
        return float(mask[min(max(int((1 - y) * rows), 0), rows - 1), min(max(int(x * columns), 0), columns - 1)])

    if face.is_spared:
        return "spared"
    if min(covered(*point) for point in (face.eyes, face.nose, face.mouth)) < _ENOUGH:
        return "outside"
    return "hidden" if opacity >= _ENOUGH else "faded"


def counted(sightings: list[Sighting] | None) -> FaceCount | None:
    if sightings is None:
        return None
    hidden, fates = [each.face for each in sightings if each.fate == "hidden"], [each.fate for each in sightings]
    new, is_lost = sum(face.is_new for face in hidden), any(face.is_lost for face in hidden)
    return FaceCount(len(hidden), new, fates.count("spared"), fates.count("outside"), fates.count("faded"), is_lost)
