"""Recording a chain's passes into a graph.

These are generators. Where a pass needs later frames, they yield the condition that those have come.
"""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..gl.declarations import declarations
from ..gl.source import Source, parse
from ..parameters.parameter import computed
from ..store.signal import shape_pixels
from ..system.plugins import is_built_in
from .analysis import analysis, declared_frames, keywords_of, variant
from .draw import Read, RenderTexture, Size, cleared
from .fusion import Stage, own_shader
from .graph import Graph, current_graph
from .node import Node, serial
from .placement import Warp, placed_mask, placed_point, shown_region
from .places import footage_at
from .virtual import WHOLE, VirtualTexture, as_virtual, region_of, with_stage
from .window import FrameWindow

T = TypeVar("T")
Condition = Callable[[], bool]

_DRAWN = parse(own_shader("drawn.frag"), "drawn.frag")
_PREMULTIPLY, _BLEED, _CLIP, _PROBE, _UNCLIP = (
    Stage(parse(own_shader(f"{name}.frag"), name)) for name in ("premultiply", "bleed", "clip", "probe", "unclip")
)
BETWEEN_FLOAT_PASSES = "rgba32f"  # what fused passes hand on. Half floats could tip a threshold the other way
_AT_DEFAULT = "AT_DEFAULT_"


class Mode(NamedTuple):
    fuse: bool
    clamps: bool
    format: str
    """Of the pictures between passes."""
    is_extended: bool = False
    """Whether the file has light beyond 0..1, so that no chain's precision may clamp it."""


class Layer(NamedTuple):
    """The picture, some way along a chain."""

    texture: RenderTexture
    warps: tuple[Warp, ...] = ()
    """Since the chain's input."""
    is_bled: bool = False
    """Whether the colour under alpha 0 is known to be that of visible pixels."""
    is_input: bool = False
    """Whether no pass has touched it."""


Recording = Generator[Condition, None, Layer]


def record_all(graph: Graph, nodes: Sequence[Node], layer: Layer, mode: Mode) -> Recording:
    outer = graph.node, graph.format
    for node in nodes:
        key = outer[0] and outer[0].scope, serial(node.each)
        graph.uses[key] = graph.uses.get(key, 0) + 1
        node.scope, node.outer = (key, graph.uses[key]), outer[0]
        graph.node, graph.format = node, mode.format
        try:
            is_clipped = mode.is_extended and node.light_range != "any"
            layer = yield from (_record_clipped if is_clipped else _record)(graph, node, layer, mode)
        finally:
            graph.node, graph.format = outer
            node.outer = None
            node.input, node.window, node.values, node.footage = None, None, {}, {}  # so that their textures are free
    return layer


def _record_clipped(graph: Graph, node: Node, layer: Layer, mode: Mode) -> Recording:
    """A pass that takes only a part of the range gets that part, and the rest is put back afterwards."""
    original, (_, blend, mask) = layer.texture._drawn(), node.mixing
    probes = {}
    for name in ("of_checker", "of_highlights") if node.light_range == "display" else ():
        probe = with_stage(original, _PROBE, {"is_checker": name == "of_checker"}, "probe", mode.format, mode.fuse)
        graph.node = twin = node.twin(name)
        probes[name] = (yield from _record(graph, twin, layer._replace(texture=probe), mode)).texture._drawn()
    graph.node = node
    values: dict[str, Any] = {"ceiling": 1e30 if node.light_range == "light" else 1.0}
    clipped = with_stage(original, _CLIP, values, "clip", mode.format, mode.fuse)
    layer = yield from _record(graph, node, Layer(clipped, layer.warps, layer.is_bled), mode)
    values = values | {"original": original, "flattens": node.light_range == "flat" and blend == "normal"}
    values["opacity"] = node.values["opacity"] if "opacity" in node.declared.common else 1.0
    values["coverage"] = (1.0, 1.0, 1.0) if mask is None else node.values["mask"]
    if probes:
        values |= {"result": layer.texture._drawn(), **probes}
    unclip = Stage(variant(_UNCLIP.source, (("IS_PROBED", bool(probes)),)))
    return layer._replace(texture=with_stage(layer.texture, unclip, values, "unclip", mode.format, mode.fuse))


def _record(graph: Graph, node: Node, layer: Layer, mode: Mode) -> Recording:
    code = node.code
    if code and not (node.overrides or node.signals or node.layers) and node.is_pointwise_with(code):
        values = node.values  # most passes come no further
        mixed = _mixed(node, layer.texture, _variant(node, code, values, mode), values, mode)
        return Layer(mixed, layer.warps, layer.is_bled)
    kind = "pixel" if node.is_group else node.kind(code)
    if kind in ("filter", "warp") and not (graph.frame.opaque or layer.is_bled):
        layer = Layer(_bled(layer.texture), layer.warps, is_bled=True)
    node.input, src = layer, layer.texture
    if (frame_range := node.frame_range(code)) != (0, 0) or (code and declared_frames(code)):
        node.window = FrameWindow(graph, node.scope, src, frame_range, keeps_textures=node.has_python)
    if graph.executor and (node.signals or "signals" in node.overrides):
        yield from _measure(graph, node, layer)
    if node.window:
        yield node.window.is_complete()
    for name, signal in node.signals.items() if layer.warps and graph.executor else ():
        if signal.kind == "point":
            node.values[name] = node.parameters[name].hold(placed_point(graph, signal, src, layer.warps), node.label)

    drawn, warps = None, tuple[Warp, ...]()
    if node.is_group:
        inner = yield from _record_group(graph, node, layer, mode)
        drawn, warps = inner.texture, inner.warps[len(layer.warps) :]
    elif "input_window" in node.overrides:
        warps = (Warp(node.size, tuple(type(node.each).input_window(node.each, *src.size))),)
    crops = tuple(warp for warp in warps if warp.region)

    def base(smooth: bool = False) -> RenderTexture:
        """The input, lined up with the result."""
        return region_of(src, shown_region(crops), node.size, smooth) if crops or node.size != src.size else src

    _place_masks(graph, node, layer, crops)
    for name, nodes in reversed(node.layers.items()):  # so that a backdrop can use a mask that is declared later
        backdrop = type(node.each).texture_backdrop(node.each, name, base(smooth=True)._drawn())
        result = yield from record_all(graph, nodes, Layer(backdrop, layer.warps + crops), mode)
        node.values[name] = result.texture._drawn()

    keeps_output = node.keeps_output(code)
    if code:
        code, values = _effect_values(graph, node, code, src, mode)
    else:
        drawn = drawn or _own_draws(graph, node, src, graph.float_format if keeps_output else mode.format)
        values = {"pf_drawn": drawn}
    if drawn and node.is_plain and not keeps_output and not (mode.clamps and drawn.format.endswith("f")):
        texture = drawn
    else:
        texture = mixed = _mixed(node, base(), code, values, mode)
        if code and analysis(code).reads_frames:
            mixed.uniforms |= node.window_uniforms()
        if keeps_output:
            mixed.format, mixed.uniforms["pf_previous"] = graph.float_format, previous_output(graph, node)
            graph.frame.remember((node.scope, "output", node.size), mixed._drawn(), 1)

    if kind is None or (node.layers and node.layers_move):
        warps += (Warp(node.size),)
    elif kind == "warp":
        warps += (Warp(node.size, None, code if code and "source_uv" in declarations(code).names else None, values),)
    if warps and not node.is_plain:
        warps = tuple(replace(warp, is_partial=True) for warp in warps)
    return Layer(texture, layer.warps + warps, layer.is_bled and not (node.is_group or node.makes_alpha))


def _measure(graph: Graph, node: Node, layer: Layer) -> Generator[Condition, None, None]:
    """Finds the frames on which the pass's signals measure, and works out those that are its parameters."""
    measures = node.measuring_signals
    is_moved = bool(layer.warps) or not graph.frame.opaque  # what alpha hides must have no say
    is_changed = is_moved or not layer.is_input
    moved = [each for each in measures if (is_moved if each.measured_after == "warps" else is_changed)]
    footage = (yield from footage_at(graph, layer.texture, moved)) if moved else graph.frame
    node.footage = {signal.measured_after: footage for signal in moved}
    for name, signal in node.signals.items():
        if signal.measured_after:
            seen = node.footage.get(signal.measured_after, graph.frame)
            node.values[name] = computed(node.label, node.parameters[name], signal, seen)


def _bled(texture: RenderTexture) -> RenderTexture:
    """For a pass that reads its neighbours, which must not pick up the colour that alpha 0 hides."""
    visible = with_stage(texture._drawn(), _PREMULTIPLY, {}, "premultiply", "rgba16f", False)._drawn()
    return with_stage(texture, _BLEED, {"visible": Read(visible, "mipmap")}, "bleed", texture.format, False)._drawn()


def _record_group(graph: Graph, node: Node, layer: Layer, mode: Mode) -> Recording:
    clamps = node.each.precision == "8bit" and not mode.is_extended
    format = mode.format if clamps else BETWEEN_FLOAT_PASSES
    inner_mode = Mode(mode.fuse and node.each.fuse, clamps, format, mode.is_extended)
    layer.texture._drawn()
    inner = yield from record_all(graph, node.children, layer, inner_mode)
    if inner.texture is not layer.texture and getattr(inner.texture, "is_virtual", False):
        inner.texture.format = mode.format
    inner.texture._drawn()
    return inner


def _place_masks(graph: Graph, node: Node, layer: Layer, crops: tuple[Warp, ...]) -> None:
    for name, signal in node.signals.items():
        if signal.kind == "shape":
            node.values[name] = shape_pixels(signal, node.size)
        elif signal.kind in ("mask", "any") and (layer.warps or crops) and hasattr(node.values[name], "shape"):
            node.values[name] = placed_mask(graph, signal, node.values[name], layer.texture, layer.warps, crops)


def _own_draws(graph: Graph, node: Node, src: RenderTexture, format: str) -> RenderTexture:
    dst = RenderTexture(*node.size, format)
    src._drawn()
    if graph.calls_users_code or is_built_in(node.each):
        type(node.each).on_render_image(node.each, src, dst)
    return dst


def _effect_values(
    graph: Graph, node: Node, code: Source, src: RenderTexture, mode: Mode
) -> tuple[Source, dict[str, Any]]:
    """The variant of its shader that this frame needs, and its uniforms."""
    values, methods = node.values, type(node.each)
    if node.has_python and (graph.calls_users_code or is_built_in(node.each)):
        values = values | methods.uniforms(node.each, *node.size)
        if "prepare" in node.overrides:
            is_apart = not mode.fuse and getattr(src, "stages", None)
            values |= methods.prepare(node.each, src._drawn() if is_apart else src)
        for value in values.values():
            if isinstance(value, RenderTexture):
                value._drawn()
    return _variant(node, code, values, mode), values


def _variant(node: Node, code: Source, values: dict[str, Any], mode: Mode) -> Source:
    if not (names := keywords_of(code)):
        return code
    keywords = ((name, _keyword(node, name, values, mode)) for name in names)
    return variant(code, tuple((name, is_on) for name, is_on in keywords if is_on is not None))


def _keyword(node: Node, name: str, values: dict[str, Any], mode: Mode) -> bool | None:
    """A software driver runs both sides of every branch, so only the preprocessor can spare it work."""
    if name == "KEEPS_LIGHT":
        return not mode.clamps
    if name.startswith("PF_"):
        settings = current_graph().settings
        known = {"PF_EXTENDED": mode.is_extended, "PF_ROUNDS": mode.format == "rgba8"}
        return (known | {"PF_LINEAR_IN": settings.linear_in, "PF_LINEAR_OUT": settings.linear_out}).get(name)
    if name.startswith(_AT_DEFAULT) and (parameter := node.parameters.get(name.removeprefix(_AT_DEFAULT))):
        return parameter.kind != "texture" and getattr(node.each, parameter.name) == parameter.default
    value = None if name in node.parameters else values.get(name)
    return value if isinstance(value, bool) else None


def previous_output(graph: Graph, node: Node) -> RenderTexture:
    earlier = graph.frame.earlier((node.scope, "output", node.size))
    return earlier[0] if earlier else cleared(*node.size, graph.float_format)


def _mixed(node: Node, base: RenderTexture, code: Source | None, values: dict[str, Any], mode: Mode) -> VirtualTexture:
    """The pass's shader, or else what it drew, blended and masked over its input."""
    opacity, blend, mask = node.mixing
    fades = mask is not None or opacity != 1
    stage = Stage(code or _DRAWN, blend, mask is not None, fades, mode.clamps, mode.format == "rgba8")
    if code and node.maps_color:
        stage = stage._replace(maps_color=True)
    if mask is not None and _size_of(node.values["mask"]) == base.size:
        stage = stage._replace(mask_fits=True)
    if fades:
        values = {**values, "pf_opacity": node.values["opacity"] if opacity != 1 else 1.0, "mask": node.values["mask"]}
    return with_stage(base, stage, values, node.label if code else f"mix {node.label}", mode.format, mode.fuse)


def _size_of(texture: Any) -> Size | None:
    if isinstance(texture, np.ndarray):
        return (texture.shape[1], texture.shape[0]) if texture.ndim == 2 else None
    return texture.size if isinstance(texture, RenderTexture) else None


def record_within(graph: Graph, each: Any, src: RenderTexture, dst: RenderTexture) -> None:
    """An effect, or a chain's passes, as one step of another pass. They do not wait for later frames."""
    node, clamps = Node(each), not dst.format.endswith("f")
    nodes, mode = [node], Mode(True, clamps, graph.format)
    if node.role == "group":
        clamps = each.precision == "8bit" and not graph.settings.is_extended
        nodes, mode = node.members(), Mode(each.fuse, clamps, graph.format if clamps else BETWEEN_FLOAT_PASSES)
    src, mode = src._drawn(), mode._replace(is_extended=graph.settings.is_extended)
    if src.size != dst.size and node.output_size(src.size) == src.size:
        src = region_of(src, WHOLE, dst.size, smooth=False)._drawn()
    nodes, _ = node.resolve_all(nodes, src.size, graph.frame if graph.executor else None)
    warps = graph.node.input.warps if graph.node else ()
    result = without_waiting(record_all(graph, nodes, Layer(src, warps), mode)).texture
    as_virtual(result if result.size == dst.size else region_of(result, WHOLE, dst.size)).draw_into(dst._drawn())


def without_waiting(recording: Generator[Condition, None, T]) -> T:
    while True:
        try:
            next(recording)
        except StopIteration as end:
            result: T = end.value
            return result
