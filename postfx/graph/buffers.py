"""Pictures that are known by name, and may outlast the frame."""

from collections.abc import Sequence
from dataclasses import replace

from .. import limits
from ..gl.draw import DrawState
from ..gl.source import join
from ..gl.texture import SRGB
from .draw import Draw, Read, RenderTexture, cleared
from .graph import Graph

FRAME, RESULT = "<frame>", "<result>"
"""The buffers that are a pass's input and its output."""

_TURN_OVER = join(["""uniform sampler2D upright; out vec4 result;
void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    result = texelFetch(upright, ivec2(pixel.x, textureSize(upright, 0).y - 1 - pixel.y), 0);
}"""])  # fmt: skip


def kept_buffer(graph: Graph, name: str, width: int, height: int, format: str) -> RenderTexture:
    """The same texture in every frame, for the pass that is recording."""
    frame, key = graph.frame, (graph.node.scope, "buffer", name, width, height, format)
    if not (held := frame.latest(key)):
        limits.check_frame_size(width, height, f"The buffer '{name}' of {graph.node.label}")
    return frame.remember(key, held[0] if held else cleared(width, height, format), 1)


class NamedDraws:
    """Adds draws to a graph, with a render texture for each name."""

    def __init__(self, graph: Graph, draws: Sequence[Draw], src: RenderTexture, dst: RenderTexture) -> None:
        self._graph, self._draws, self._dst = graph, draws, dst
        self._latest = {FRAME: src}
        self._writers = {str(draw.target): draw for draw in reversed(draws)}
        self._turned: dict[int, RenderTexture] = {}

    def add_all(self, keeps_opaque: bool) -> None:
        """If it `keeps_opaque`, the result's alpha is not written."""
        for draw in self._draws:
            name, reads = str(draw.target), {name: self._bound(read) for name, read in draw.reads.items()}
            target = self._dst if name == RESULT else self._target(draw)
            state = DrawState(encodes_srgb=True) if target.format == SRGB else None
            clear_alpha = None
            if name == RESULT and keeps_opaque:
                state, clear_alpha = DrawState(channels="rgb"), 1.0
            elif state or draw.mesh or draw.room or (not draw.kept and "discard" in draw.fragment.text):
                clear_alpha = 0.0
            label = "" if name == RESULT else name
            bound = replace(draw, target=target, reads=reads, state=state, clear_alpha=clear_alpha, label=label)
            bound.images = {name: kept_buffer(self._graph, name, *shape) for name, shape in draw.images.items()}
            self._graph.add(bound)
            self._latest[name] = target
            if draw.kept:
                self._graph.frame.remember(self._key(draw), target, draw.kept + 1)

    def _key(self, draw: Draw) -> tuple[object, ...]:
        return self._graph.node.scope, "buffer", draw.target, draw.room or draw.size, draw.format

    def _blank(self, draw: Draw) -> RenderTexture:
        width, height = draw.room or draw.size
        limits.check_frame_size(width, height, f"A buffer of {self._graph.node.label}")
        texture = RenderTexture(width, height, self._graph.format_named(draw.format))
        texture._starts_clear = bool(draw.kept)
        return texture

    def _target(self, draw: Draw) -> RenderTexture:
        """A kept buffer takes over its oldest texture, whose pixels then stay wherever a shader discards."""
        earlier = self._graph.frame.earlier(self._key(draw))
        if len(earlier) > draw.kept > 0 and draw.target not in self._latest:
            oldest: RenderTexture = earlier[0]
            return oldest
        return self._blank(draw)

    def _named(self, name: str, offset: int) -> RenderTexture | None:
        if name in self._latest and not offset:
            return self._latest[name]
        if (writer := self._writers.get(name)) is None:
            return None
        earlier, age = self._graph.frame.earlier(self._key(writer)), max(-offset, 1)
        return earlier[-age] if len(earlier) >= age else self._blank(writer)

    def _bound(self, read: Read) -> Read:
        source = self._named(read.source, read.offset) if isinstance(read.source, str) else read.source
        if read.top_down:
            if id(source) not in self._turned:
                upright = self._graph.texture(source)
                turned = self._turned[id(source)] = RenderTexture(*upright.size, upright.format)
                self._graph.add(Draw(_TURN_OVER, turned, turned.size, values={"upright": upright}, label="turn over"))
            source = self._turned[id(source)]
        return Read(source, read.filter, read.wrap)
