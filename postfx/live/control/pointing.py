"""Pointing at a run's picture. Places come and go in the uv of what is shown, and each pass has its own."""

import math
import numbers
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ...chain.chain import like
from ...errors import ParameterError
from ...graph.description import describe, serial
from ...graph.passes import Pass
from ...graph.placement import Warp, moved_back, moved_on
from ...media.stills.encode import encode_picture
from ...parameters.parameter import Parameter
from ...signals.shapes import Ellipse, Rect, Shape
from ...signals.track import Track
from ..engine.session import Session
from .uploads import Uploads

Point = tuple[float, float]

_SHAPES = {"rect": Rect, "ellipse": Ellipse}
_LEAST_SIDE = 0.01  # uv
_SAMPLED = 0.01  # frame heights to each side of a tap


def checked_numbers(values: Any, count: int) -> list[float]:
    is_list = isinstance(values, (list, tuple)) and len(values) == count
    if not (is_list and all(isinstance(each, numbers.Real) and math.isfinite(each) for each in values)):
        raise ParameterError(f"A place on the picture is {count} numbers.")
    return [min(max(float(each), 0.0), 1.0) for each in values]


class Pointing:
    def __init__(self, session: Session, uploads: Uploads) -> None:
        self._session, self._uploads = session, uploads

    def _warps_from(self, each: Pass, value: Any) -> Sequence[Warp]:
        """A track lies on the chain's input, a shape on its pass's result, and a point on its pass's input."""
        warps = self._session.warps
        before, after = self._session.warps_around.get(serial(each), (len(warps), len(warps)))
        return warps if isinstance(value, Track) else warps[after if isinstance(value, Shape) else before :]

    def _moved(self, warps: Sequence[Warp], points: Sequence[Sequence[float]], is_back: bool) -> list[Point]:
        if not warps:
            return [(x, y) for x, y in points]
        with self._session.renderer.drawing(self._session.drawn) as graph:
            return [(moved_back if is_back else moved_on)(graph, warps, x, y) for x, y in points]

    def _moved_box(self, warps: Sequence[Warp], box: Sequence[float], is_back: bool) -> list[float]:
        """Each is a centre and a size."""
        x, y, width, height = box
        sides = [(x - width / 2, y), (x + width / 2, y), (x, y - height / 2), (x, y + height / 2)]
        centre, *moved = self._moved(warps, [(x, y), *sides], is_back)
        return [round(float(each), 4) for each in (*centre, *np.ptp(moved, axis=0).clip(_LEAST_SIDE))]

    def handle(self, each: Pass, parameter: Parameter) -> dict[str, Any] | None:
        """Where the parameter's value shows, if it is a place or a shape."""
        value, frame = getattr(each, parameter.name), self._session.drawn
        if frame is None or serial(each) not in self._session.warps_around:
            return None
        warps = self._warps_from(each, value)
        if isinstance(value, Track):
            return {"shape": "track", "box": self._moved_box(warps, value.box_in(frame), is_back=False)}
        if type(value) in _SHAPES.values() and not value.is_drawn_in_place:
            box = self._moved_box(warps, value.operands[:4], is_back=False)
            return {"shape": type(value).__name__.lower(), "box": box}
        if parameter.is_point and isinstance(value, tuple):
            return {"shape": "point", "box": [*self._moved(warps, [value], is_back=False)[0], 0, 0]}
        return None

    def shape(self, each: Pass, old: Any, kind: str, box: Sequence[float]) -> Shape | Track:
        """`kind` is "rect", "ellipse" or "track"."""
        if kind == "track":
            x, y, width, height = np.clip(self._moved_box(self._session.warps, box, is_back=True), 0, 1).tolist()
            return Track(x, y, width, height, round(self._session.keep_the_films_time(), 4))
        if kind not in _SHAPES:
            raise ParameterError(f"A shape is rect, ellipse or track, not {kind!r:.40}.")
        made = _SHAPES[kind](0.5, 0.5, 1, 1, old.feather if isinstance(old, Shape) else 0.0)
        x, y, width, height = self._moved_box(self._warps_from(each, made), box, is_back=True)
        return replace(made, x=x, y=y, width=width, height=height)

    def dragged(self, each: Pass, parameter: Parameter, place: Sequence[float]) -> Any:
        """Its value, with its centre there."""
        value = getattr(each, parameter.name)
        x, y = (round(side, 4) for side in self._moved(self._warps_from(each, value), [place], is_back=True)[0])
        if isinstance(value, Track) and self._session.drawn:
            _, _, width, height = (round(min(side, 1), 4) for side in value.box_in(self._session.drawn))
            at = round(self._session.keep_the_films_time(), 4)
            return Track(min(max(x, 0), 1), min(max(y, 0), 1), width, height, at)
        if isinstance(value, Shape):
            return replace(value, x=x, y=y)
        if not parameter.is_point:
            raise ParameterError(f"'{parameter.name}' is not a place on the picture.")
        return parameter.hold((x, y), describe(each).label)

    def tapped(self, each: Pass, parameter: Parameter, place: Sequence[float]) -> Any:
        """The person, the colour or the place that is there, whichever the parameter takes."""
        if self._session.is_hidden or self._session.drawn is None:
            raise ParameterError("There is no picture to point at.")
        if parameter.is_picked:
            return self._colour(each, place)
        if parameter.may_be_person and (portrait := self._portrait(place)):
            return portrait
        if parameter.may_be_person and not parameter.is_point:
            raise ParameterError("No face was found there. Tap one that is large and turned this way.")
        if not parameter.is_point:
            raise ParameterError(f"'{parameter.name}' takes nothing from the picture.")
        (point,) = self._moved(self._warps_from(each, None), [place], is_back=True)
        return parameter.hold(np.round(point, 4), describe(each).label)

    def _colour(self, each: Pass, place: Sequence[float]) -> tuple[float, ...]:
        """As that pass gets it."""
        ((x, y),) = self._moved(self._warps_from(each, None), [place], is_back=True)
        chain = self._session.chain
        has_it = [any(part.each is each for part in describe(own).parts(off_too=True)) for own in chain.passes]
        picture = self._session.picture_after(like(chain, *chain.passes[: [*has_it, True].index(True)]))
        (height, width), reach = picture.shape[:2], round(_SAMPLED * len(picture))
        row, column = min(max(int((1 - y) * height), 0), height - 1), min(max(int(x * width), 0), width - 1)
        patch = picture[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
        return tuple(np.round(np.median(patch, axis=(0, 1)) / 255, 4).tolist())

    def _portrait(self, place: Sequence[float]) -> Path | None:
        from ...vision import identity  # it loads OpenCV

        frame = self._session.drawn
        assert frame
        ((x, y),) = self._moved(self._session.warps, [place], is_back=True)
        picture = identity.as_photo(frame.pixels)
        faces, at = identity.plain_faces(picture), (x * picture.shape[1], (1 - y) * len(picture))
        face = min(faces, key=lambda each: math.dist(each[:2], at) / each.size, default=None)
        if face is None or math.dist(face[:2], at) > 0.9 * face.size:
            return None
        portrait = identity.cut_out(picture, face, [other for other in faces if other is not face])
        return self._uploads.add("person.png", encode_picture(portrait, "PNG", {}))
