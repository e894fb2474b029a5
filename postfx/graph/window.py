"""A pass's input in the frames around this one."""

from collections.abc import Callable, Hashable
from typing import Any

from .. import limits
from ..errors import ParameterError
from ..gl.source import join
from .draw import Draw, RenderTexture
from .graph import Graph

_COPY = join(
    ["uniform sampler2D frame; out vec4 result; void main() { result = texelFetch(frame, ivec2(gl_FragCoord.xy), 0); }"]
)
_BYTES = {"rgba8": 4, "rgba16": 8, "rgba16f": 8, "rgba32f": 16}
_SURELY_FITS = 1 << 28


def check_memory(label: str, frames: int, width: int, height: int, pixel_bytes: int) -> None:
    if (needed := frames * width * height * pixel_bytes) < _SURELY_FITS:
        return
    if needed > (free := limits.free_memory()):
        raise ParameterError(
            f"{label} keeps {frames} frames of {width}x{height}, which take {needed / 1e9:.1f} GB, and "
            f"{free / 1e9:.1f} GB of memory are free. Give it fewer frames, or a smaller --size."
        )


class FrameWindow:
    """Making one offers this frame's input to the frames around it."""

    def __init__(
        self, graph: Graph, scope: Hashable, src: RenderTexture, frame_range: tuple[int, int], keeps_textures: bool
    ) -> None:
        """Unless it `keeps_textures`, earlier frames are held only in the ring that shaders read."""
        self._graph, self._key = graph, (scope, "inputs", src.size, src.format)
        self._src, self._before, self._after = src._drawn(), *frame_range
        frame = graph.frame
        earlier = frame.earlier(self._key)
        if not earlier:
            frames = 1 - self._before + self._after
            held_twice = self._after if frame.store.is_open else 0  # as decoded, and as textures
            check_memory(graph.node.label, frames + held_twice, *src.size, _BYTES[src.format])
        self._earlier = earlier[len(earlier) - min(len(earlier), -self._before) :]
        keeps = keeps_textures and self._before < 0
        frame.remember(self._key, src if keeps else None, max(-self._before, 1))
        frame.offered[self._key] = src
        if keeps and graph.executor:  # its caller may reuse the array before any draw reads it
            graph.run()
            graph.executor.storage(src)

    def is_complete(self) -> Callable[[], bool]:
        """The condition that the later frames have come this far."""
        frame = self._graph.frame
        return lambda: frame.can_see(self._after) and self._key in frame.at(self._after).offered

    def _textures(self) -> dict[int, RenderTexture | None]:
        """By offset."""
        frame = self._graph.frame
        found = dict(enumerate([*self._earlier, self._src], -len(self._earlier)))
        for offset in range(1, self._after + 1):
            later = frame.neighbour(offset)
            if later is None or self._key not in later.offered:
                break
            found[offset] = later.offered[self._key]
        return found

    def offsets(self) -> range:
        textures = self._textures()
        return range(min(textures), max(textures) + 1)

    def texture(self, offset: int) -> RenderTexture:
        """The nearest that there is."""
        textures = self._textures()
        return textures[min(max(offset, min(textures)), max(textures))] or self._src

    def uniforms(self) -> dict[str, Any]:
        """Those of source_at.glsl. Each frame is copied into the ring once."""
        graph, src, layers = self._graph, self._src, 1 - self._before + self._after
        key, index = (self._key, "ring", layers), graph.frame.index
        held = graph.frame.latest(key)
        # With the index of the frame that is in each layer.
        ring, indices = held[0] if held else (RenderTexture(*src.size, src.format), dict[int, int]())
        ring._layers = layers
        graph.frame.remember(key, (ring, indices), 1)
        textures = self._textures()
        for offset, texture in textures.items():
            if indices.get(layer := (index + offset) % layers) != index + offset:
                indices[layer] = index + offset
                graph.append(Draw(_COPY, ring, src.size, values={"frame": texture or src}, layer=layer, label="keep"))
        frame_range = min(textures), max(textures)
        return {"pf_frames": ring, "pf_frame_range": frame_range, "pf_present": index % layers, "pf_layers": layers}
