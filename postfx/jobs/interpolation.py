"""Making the frames between two of a source's, by moving both along the motion."""

from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..gl.arrays import Array, as_bytes, packed, read_only
from ..gl.context import Context
from ..graph.draw import RenderTexture
from ..graph.graph import temporary
from ..graph.material import Material, blit
from ..graph.passes import Pass
from ..graph.renderer import Renderer
from ..graph.settings import InputSettings
from ..media.convert import Converter, bit_depth, from_array, has_alpha
from ..media.pyramid import Pyramid
from ..media.source import Item, Picture
from ..vision import flow, shots

_GUESS, _WEIGH, _MIX = (
    Material(Path(__file__).with_name(f"interpolation_{step}.frag")) for step in ("guess", "weigh", "mix")
)
_FLOW_PIXELS = 640 * 360
_REFINEMENTS = 3


def _has_alpha(frame: Any) -> bool:
    return frame.shape[2] == 4 if isinstance(frame, np.ndarray) else has_alpha(frame.format)


def _weighted(pixels: Array, by: np.ufunc) -> Array:
    """With its colours multiplied or divided by its alpha."""
    if pixels.dtype.kind == "f":
        return np.dstack([by(pixels[..., :3], np.maximum(pixels[..., 3:], 1e-9)), pixels[..., 3]])
    white = np.iinfo(pixels.dtype).max
    colors = by(pixels[..., :3], np.maximum(pixels[..., 3:] / np.float32(white), 1e-9)).round().clip(0, white)
    return np.dstack([colors.astype(pixels.dtype), pixels[..., 3]])


@dataclass(frozen=True)
class _Known:
    """Of one of the source's frames."""

    picture: Picture
    pixels: Array
    """Premultiplied, so that what alpha hides has no say."""
    reduced: Array
    thumbnail: Array

    @classmethod
    def of(cls, picture: Picture, converter: Converter) -> "_Known":
        frame = picture.frame
        is_deep = isinstance(frame, np.ndarray) or bit_depth(frame.format) > 8
        pixels = read_only(converter.array(frame, deep=is_deep, alpha=True))
        if _has_alpha(frame):
            pixels = read_only(_weighted(pixels, np.multiply))
        seen = as_bytes(pixels)
        if _has_alpha(frame):  # over a ground that is neither black nor white, so that both show
            seen = seen[..., :3] + (~seen[..., 3:] // 3)
        pyramid = Pyramid.of(seen)
        return cls(picture, pixels, flow.reduced(pyramid, _FLOW_PIXELS), shots.thumbnail(pyramid))


class _Between(Pass):
    _motions: dict[str, Array]
    _after: Array
    _share: float

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        height, width = self._motions["forward"].shape[:2]
        guesses, weights = temporary(width, height, "rgba32f"), temporary(width, height, "rgba8")
        blit(src, guesses, _GUESS, share=self._share, **self._motions)
        blit(src, weights, _WEIGH, share=self._share, after=self._after, guesses=guesses)
        blit(src, dst, _MIX, share=self._share, before=src, after=self._after, guesses=guesses, weights=weights)


def _motions(before: _Known, after: _Known) -> dict[str, Array] | None:
    """None at a cut."""
    if shots.is_cut(before.thumbnail, after.thumbnail):
        return None
    ways = {"forward": (after, before), "backward": (before, after)}
    return {
        name: read_only(flow.as_texture(flow.between(a.reduced, b.reduced, 0, _REFINEMENTS)))
        for name, (a, b) in ways.items()
    }


def interpolated(items: Iterable[Item], context: Context) -> Generator[Item, None, None]:
    """Draws each picture that lies `between` two others. Across a cut it is the first of them."""
    converter, between, pair, motions = Converter(), _Between(), list[_Known](), None
    with closing(Renderer(context)) as renderer:
        for item in items:
            if not (isinstance(item, Picture) and item.between):
                yield item
                continue
            if not pair or pair[0].picture is not item.between[0]:
                known = {id(each.picture): each for each in pair}
                pair = [known.get(id(each)) or _Known.of(each, converter) for each in item.between]
                motions = _motions(*pair)
            before, after = pair
            pixels, is_transparent = before.pixels, _has_alpha(item.frame)
            is_linear = pixels.dtype.kind == "f"
            if motions:
                share = (item.time - before.picture.time) / (after.picture.time - before.picture.time)
                between._motions, between._after, between._share = motions, after.pixels, float(share)
                pixels = np.empty_like(pixels)
                settings = InputSettings(is_transparent, holds_alpha=True, precision="float" if is_linear else None)
                renderer.submit(renderer.prepare(between, settings, before.pixels, 0), pixels)
            pixels = _weighted(pixels, np.divide) if is_transparent else pixels
            frame = item.frame
            if motions:
                frame = pixels if is_linear else from_array(packed(pixels, "rgb", 3 + is_transparent))
            yield replace(item, frame=frame, drawable=pixels, between=None)
