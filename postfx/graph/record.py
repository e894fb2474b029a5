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
from ..store.frame import shape_pixels
from ..system.plugins import is_built_in
from .analysis import analysis, declared_frames, keywords_of, variant
from .changes import Changes
from .description import serial
from .draw import Read, RenderTexture, Size, cleared
from .face_counts import note_faces
from .fusion import Stage, own_shader
from .graph import Graph, current_graph
from .hiding import faces_hidden_by
from .in_place import lacks_depth, texture_at
from .node import Node
from .placement import Warp, carried, measured_on, placed_mask, placed_point, shown_region
from .places import frame_at
from .virtual import WHOLE, Region, VirtualTexture, as_virtual, region_of, with_stage
from .window import FrameWindow

T = TypeVar("T")
Condition = Callable[[], bool]

_DRAWN = parse(own_shader("drawn.frag"), "drawn.frag")
_PREMULTIPLY, _BLEED, _CLIP, _PROBE, _UNCLIP = (
    Stage(parse(own_shader(f"{name}.frag"), name)) for name in ("premultiply", "bleed", "clip", "probe", "unclip")
)
_BETWEEN_FLOAT_PASSES = "rgba32f"  # what fused passes hand on. Half floats could tip a threshold the other way
_PROBES = ("of_checker", "of_highlights")
_AT_DEFAULT = "AT_DEFAULT_"


class Mode(NamedTuple):
    fuse: bool
    clamps: bool
    format: str
    """Of the pictures between passes."""
    is_extended: bool = False
    """Whether the file has light beyond 0..1, so that no chain's precision may clamp it."""

    def inside(self, chain: Any, precision: str | None = None) -> "Mode":
        """For a chain's passes, at its own precision unless another is given."""
        clamps = (precision or chain.precision) == "8bit" and not self.is_extended
        return Mode(
            self.fuse and chain.fuse, clamps, self.format if clamps else _BETWEEN_FLOAT_PASSES, self.is_extended
        )


class Place(NamedTuple):
    """The picture, some way along a chain."""

    texture: RenderTexture
    warps: tuple[Warp, ...] = ()
    """Since the chain's input."""
    is_bled: bool = False
    """Whether the colour under alpha 0 is known to be that of visible pixels."""


Recording = Generator[Condition, None, Place]


def record_all(graph: Graph, nodes: Sequence[Node], place: Place, mode: Mode) -> Recording:
    outer, outer_format = graph.node, graph.format
    for node in nodes:
        key = outer.scope if outer else None, serial(node.each)
        graph.uses[key] = graph.uses.get(key, 0) + 1
        node.scope, node.outer = (key, graph.uses[key]), outer
        graph.node, graph.format, graph.clamps = node, mode.format, mode.clamps
        if node.input_size != place.texture.size:  # a pass in Python has given another size
            node.size = node.output_size(place.texture.size)
        try:
            warps_before = len(place.warps)
            is_clipped = mode.is_extended and node.light_range != "any"
            place = yield from (_record_clipped if is_clipped else _record)(graph, node, place, mode)
            graph.warps_around[key[1]] = warps_before, len(place.warps)
        finally:
            graph.node, graph.format = outer, outer_format
            node.outer = node.input = node.window = node.frame_here = None  # so that their textures are free
            node.values = {}
    return place


def _record_clipped(graph: Graph, node: Node, place: Place, mode: Mode) -> Recording:
    """A pass that takes only a part of the range gets that part, and the rest is put back afterwards."""
    original, (_, blend, mask) = place.texture._drawn(), node.mixing
    twins = {name: node.twin(name) for name in _PROBES} if node.light_range == "display" else {}
    values: dict[str, Any] = {"ceiling": 1e30 if node.light_range == "light" else 1.0}
    clipped = with_stage(original, _CLIP, values, "clip", mode.format, mode.fuse)
    result = yield from _record(graph, node, place._replace(texture=clipped), mode)
    values = values | {"original": original, "flattens": node.light_range == "flat" and blend == "normal"}
    values["opacity"] = node.values["opacity"] if "opacity" in node.declared.common else 1.0
    values["coverage"] = (1.0, 1.0, 1.0) if mask is None else node.values["mask"]
    for name, twin in twins.items():
        values["result"] = result.texture._drawn()
        probe = with_stage(original, _PROBE, {"is_checker": name == "of_checker"}, "probe", mode.format, mode.fuse)
        graph.node, twin.frame_here = twin, node.frame_here
        values[name] = (yield from _record(graph, twin, place._replace(texture=probe), mode)).texture._drawn()
    graph.node = node
    unclip = Stage(variant(_UNCLIP.source, (("IS_PROBED", bool(twins)),)))
    return result._replace(texture=with_stage(result.texture, unclip, values, "unclip", mode.format, mode.fuse))


def _record(graph: Graph, node: Node, place: Place, mode: Mode) -> Recording:
    code = node.code
    if code and not (node.overrides or node.signals or node.texture_passes) and node.is_pointwise_with(code):
        # Most passes come no further.
        mixed = _mixed(node, place.texture, _variant(node, code, node.values, mode), node.values, mode)
        return place._replace(texture=mixed)

    kind = "pixel" if node.is_group else node.kind(code)
    if kind in ("filter", "warp") and not (graph.frame.opaque or place.is_bled):
        place = Place(_bled(place.texture), place.warps, is_bled=True)
    node.input, src = place, place.texture
    yield from _gather_inputs(graph, node, code)

    if node.class_setting("sizes_late"):
        node.size = type(node.each).late_size(node.each, *src.size)
    if node.role == "tap":
        node.each._record(graph, node)
        return place
    drawn: RenderTexture | None = None
    warps: tuple[Warp, ...] = ()
    if node.is_group:
        inner = yield from _record_group(graph, node, place, mode)
        drawn, warps, node.size = inner.texture, inner.warps[len(place.warps) :], inner.texture.size
    elif node.role == "python":
        drawn = node.each._record(graph, node)
        node.size = drawn.size
    elif "input_window" in node.overrides:
        warps = (Warp(node.size, _input_window(graph, node)),)
    crops = tuple(warp for warp in warps if warp.region)

    _place_masks(graph, node, crops)
    for name, nodes in reversed(node.texture_passes.items()):  # so that a backdrop can use a mask that comes later
        backdrop = type(node.each).texture_backdrop(node.each, name, _lined_up(node, crops, smooth=True)._drawn())
        result = yield from record_all(graph, nodes, Place(backdrop, place.warps + crops), mode)
        node.values[name] = result.texture._drawn()

    keeps_output = node.keeps_output(code)
    if code:
        code, values = _effect_values(graph, node, code, src, mode)
    else:
        drawn = drawn or _own_draws(graph, node, src, graph.float_format if keeps_output else mode.format)
        values = {"pf_drawn": drawn}
    if (
        drawn
        and node.is_plain
        and not (keeps_output or drawn._has_few_channels)
        and not (mode.clamps and drawn.format.endswith("f"))
    ):
        texture = drawn
    else:
        texture = mixed = _mixed(node, _lined_up(node, crops), code, values, mode)
        if code and analysis(code).reads_frames:
            mixed.uniforms |= node.window_uniforms()
        if keeps_output:
            mixed.format, mixed.uniforms["pf_previous"] = graph.float_format, previous_output(graph, node)
            graph.frame.remember((node.scope, "output", node.size), mixed._drawn(), 1)

    if kind is None or (node.texture_passes and node.shows_a_pass):
        warps += (Warp(node.size),)
    elif kind == "warp":
        source_uv = code if code and "source_uv" in declarations(code).names else None
        warps += (Warp(node.size, None, source_uv, values),)
    if warps and not node.is_plain:
        warps = tuple(replace(warp, is_partial=True) for warp in warps)
    return Place(texture, place.warps + warps, place.is_bled and not (node.is_group or node.makes_alpha))


def _gather_inputs(graph: Graph, node: Node, code: Source | None) -> Generator[Condition, None, None]:
    """Waits for the other frames that the pass and its signals read, and works out the signals that need its place."""
    if (frame_range := node.frame_range(code)) != (0, 0) or (code and declared_frames(code)):
        node.window = FrameWindow(graph, node.scope, node.input.texture, frame_range, keeps_textures=node.has_python)
    has_signals = graph.executor and (node.signals or "signals" in node.overrides)
    if has_signals:
        yield from _look_here(graph, node)
    if node.window:
        yield node.window.is_complete()
    if not has_signals:
        return
    for name, signal in node.signals.items():
        parameter = node.parameters[name]
        if signal.is_drawn_in_place:
            continue
        if signal.measured_after:
            node.values[name] = computed(node.label, parameter, signal, measured_on(graph, node, signal))
        elif signal.kind == "point" and (node.input.warps or node.frame_here):
            node.values[name] = parameter.hold(placed_point(graph, node, signal), node.label)
    if graph.settings.counts_faces and (faces := faces_hidden_by(node)):
        note_faces(graph, node, faces)


def _look_here(graph: Graph, node: Node) -> Generator[Condition, None, None]:
    signals = [signal.inverse_of or signal for signal in node.own_signals]
    if not any(signal.measured_after or signal.second_look for signal in signals):
        return
    has_alpha, is_reduced = not graph.frame.opaque, graph.settings.scale != 1  # what alpha hides must have no say
    node.changes = node.changes_since(Changes(has_passes=has_alpha or is_reduced, has_moved=has_alpha))
    if (here := list(filter(node.changes.calls_for_a_look, signals))) and not node.frame_here:
        node.frame_here = yield from frame_at(graph, node, node.input.texture, here)


def _input_window(graph: Graph, node: Node) -> Region:
    def window() -> Region:
        left, bottom, right, top = type(node.each).input_window(node.each, *node.input.texture.size)
        return left, bottom, right, top

    handoff = graph.frame.store.handoff
    region: Region = handoff.value(id(node.each), graph.frame.time, window) if handoff else window()
    return region


def _lined_up(node: Node, crops: tuple[Warp, ...], smooth: bool = False) -> RenderTexture:
    """The pass's input, as it lies under the result."""
    src: RenderTexture = node.input.texture
    return region_of(src, shown_region(crops), node.size, smooth) if crops or node.size != src.size else src


def _bled(texture: RenderTexture) -> RenderTexture:
    """For a pass that reads its neighbours, which must not pick up the colour that alpha 0 hides."""
    visible = with_stage(texture._drawn(), _PREMULTIPLY, {}, "premultiply", "rgba16f", False)._drawn()
    return with_stage(texture, _BLEED, {"visible": Read(visible, "mipmap")}, "bleed", texture.format, False)._drawn()


def _record_group(graph: Graph, node: Node, place: Place, mode: Mode) -> Recording:
    inner_mode = mode.inside(node.each)
    place.texture._drawn()
    inner = yield from record_all(graph, node.children, place, inner_mode)
    if inner.texture is not place.texture and getattr(inner.texture, "is_virtual", False):
        inner.texture.format = mode.format
    inner.texture._drawn()
    return inner


def _place_masks(graph: Graph, node: Node, crops: tuple[Warp, ...]) -> None:
    may_differ = node.input.warps or crops or node.frame_here
    for name, signal in node.signals.items():
        if node.class_setting("does_without_depth") and lacks_depth(graph, signal):
            node.values[name] = None
        elif signal.is_drawn_in_place:
            node.values[name] = texture_at(graph, node, signal, node.size, crops)
        elif signal.kind == "shape":
            node.values[name] = shape_pixels(signal, node.size)
        elif signal.kind in ("mask", "any") and may_differ and hasattr(node.values[name], "shape"):
            is_found_here = signal.measured_after and measured_on(graph, node, signal) is not graph.frame
            value = node.values[name]
            node.values[name] = (
                carried(graph, graph.texture(value), crops)
                if is_found_here
                else placed_mask(graph, node, signal, value, crops)
            )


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
        known["PF_DEEP_LIMITED_IN"] = settings.is_deep_limited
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
    node, src = Node(each), src._drawn()
    nodes, mode = [node], Mode(True, not dst.format.endswith("f"), graph.format, graph.settings.is_extended)
    if node.role == "group":
        nodes, mode = node.members(), mode.inside(each)
    if src.size != dst.size and node.output_size(src.size) == src.size:
        src = region_of(src, WHOLE, dst.size, smooth=False)._drawn()
    nodes, _ = node.resolve_all(nodes, src.size, graph.frame if graph.executor else None)
    for each in nodes:
        each.is_step = True
    warps = graph.node.input.warps if graph.node else ()
    result = without_waiting(record_all(graph, nodes, Place(src, warps), mode)).texture
    as_virtual(result if result.size == dst.size else region_of(result, WHOLE, dst.size)).draw_into(dst._drawn())


def without_waiting(recording: Generator[Condition, None, T]) -> T:
    while True:
        try:
            next(recording)
        except StopIteration as end:
            result: T = end.value
            return result
