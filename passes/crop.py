from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from postfx import Effect, Number, ParameterError, Ratio, RenderTexture, Vector, param
from postfx.signals import ActivePicture, Signal

from .helpers.sides import largest_of_shape

_PICTURE = ActivePicture(is_steady=True)


@dataclass
class Crop(Effect):
    """Cut off the edges, or cut to a shape. The frame gets smaller, and no pixel is changed."""

    purpose = "Size and place"
    kind = "pixel"
    reveals_nothing = True

    left: Number = param(0.0, 0, 0.99, "The share of the width that is cut off there.", slider=(0, 0.5))
    right: Number = param(0.0, 0, 0.99, "The same.", slider=(0, 0.5))
    top: Number = param(0.0, 0, 0.99, "The share of the height that is cut off there.", slider=(0, 0.5))
    bottom: Number = param(0.0, 0, 0.99, "The same.", slider=(0, 0.5))
    aspect: Ratio = param(None, "Keep the largest part of this shape, such as 9:16, of what is left.", main=True)
    center: Vector = param(
        (0.5, 0.5), 0, 1, "Where that part lies in what is left, in uv. Animate it to pan.", point=True
    )
    bars: bool = param(False, "Cut off black bars first.")

    @property
    def sizes_late(self) -> bool:  # type: ignore[override]
        return self.bars

    def signals(self) -> Sequence[Signal]:
        return (_PICTURE,) if self.bars else ()

    def late_size(self, width: int, height: int) -> tuple[int, int]:
        return self._size_of(self._spans(width, height, self._bars(width, height)))

    def _bars(self, width: int, height: int) -> tuple[int, int]:
        left, bottom, *_ = (self.signal(_PICTURE) if self.bars else None) or (0, 0)
        return round(left * width), round(bottom * height)

    def _spans(self, width: int, height: int, bars: tuple[int, int] = (0, 0)) -> list[tuple[int, int]]:
        across = self._remaining(width - 2 * bars[0], "left", "right")
        up = self._remaining(height - 2 * bars[1], "bottom", "top")
        return [(first + bar, count) for (first, count), bar in zip((across, up), bars, strict=True)]

    def _size_of(self, spans: list[tuple[int, int]]) -> tuple[int, int]:
        return largest_of_shape(spans[0][1], spans[1][1], self.value("aspect"))

    def _remaining(self, length: int, first: str, last: str) -> tuple[int, int]:
        """The first pixel that is left along one axis, and how many there are."""
        before, after = self.value(first), self.value(last)
        if before + after >= 1:
            raise ParameterError(f"crop: '{first}' and '{last}' together leave nothing of the frame.")
        count = max(round(length * (1 - before - after)), 1)
        return min(round(length * before), length - count), count

    def output_size(self, width: int, height: int) -> tuple[int, int]:
        return self._size_of(self._spans(width, height))

    def _corner(self, width: int, height: int) -> list[int]:
        spans = self._spans(width, height, self._bars(width, height))
        return [
            first + min(max(round(center * count - kept / 2), 0), count - kept)
            for (first, count), kept, center in zip(spans, self._size_of(spans), self.value("center"), strict=True)
        ]

    def input_window(self, width: int, height: int) -> tuple[float, float, float, float]:
        (left, bottom), (across, up) = self._corner(width, height), self.late_size(width, height)
        return left / width, bottom / height, (left + across) / width, (bottom + up) / height

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        return {"corner": tuple(self._corner(*src.size))}
