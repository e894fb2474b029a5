"""The kinds of pass: one that makes its own draws, one that is a shader function, and a group of others."""

import copy
import functools
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar, overload

import numpy as np

from ..errors import ParameterError, PostFXError, ShaderError
from ..gl.layers import Layers
from ..parameters.declaration import BasePass, declaration_of, unknown_parameter
from ..parameters.help import documented, signature_of
from ..parameters.parameter import computed, for_sampling
from ..signals.audio_signal import SILENCE
from ..signals.layer import Layer
from ..store.frame import Frame
from ..store.signal import Signal
from ..system.plugins import snake_case
from .batch import Layout, Times
from .buffers import kept_buffer
from .calling import Caller, caller_of
from .coverage import largest_patch, mask_of
from .description import Kind, LightRange, serial
from .draw import RenderTexture
from .frame_graph import FrameGraph, dry_run
from .graph import Graph, active_graph, current_graph, pixel_scale
from .in_place import texture_at
from .node import Node
from .outputs import output_at
from .placement import measured_on, placed_point
from .record import previous_output, record_within
from .settings import InputSettings
from .state import keeps_state
from .virtual import WHOLE, Region

T = TypeVar("T")
Order = Literal["rgb", "bgr"]


class _PassType(type):
    if not TYPE_CHECKING:  # an editor would show this in place of the parameters

        def __call__(cls, /, *args, **keywords):
            # A dataclass would answer a misspelt parameter with a bare TypeError.
            if keywords and (known := _keywords(cls)) is not None:
                for name in keywords.keys() - known:
                    raise unknown_parameter(snake_case(cls.__name__), name, known)
            return super().__call__(*args, **keywords)

        @property
        def __doc__(cls):
            return documented(cls)

        @__doc__.setter
        def __doc__(cls, text):
            vars(type)["__doc__"].__set__(cls, text)

    @property
    def __signature__(cls) -> inspect.Signature:
        return signature_of(cls)


@functools.cache
def _keywords(cls: Any) -> list[str] | None:
    accepted = signature_of(cls).parameters.values()
    return None if any(p.kind is p.VAR_KEYWORD for p in accepted) else [p.name for p in accepted]


@dataclass(eq=False, kw_only=True)
class Pass(BasePass, metaclass=_PassType):
    """One step of a chain. Override `on_render_image` to make its draws."""

    if TYPE_CHECKING:  # as fields of the dataclass, they would reorder a subclass's parameters of the same names
        kind: ClassVar[Kind | None]
        purpose: ClassVar[str]
        light_range: ClassVar[LightRange]
        maps_to_display: ClassVar[bool]
        maps_color: ClassVar[bool]
        reveals_nothing: ClassVar[bool]
        hides_faces: ClassVar[bool]
        needs_real_frames: ClassVar[bool]
        keeps_state: ClassVar[bool | None]
        afterimage: ClassVar[float | None]
        does_without_depth: ClassVar[bool]
        changes_primaries: ClassVar[bool]
        sizes_late: ClassVar[bool]

    kind = None
    """It is "pixel" if each pixel of the result comes from one of the input, "filter" if it reads others but things
    stay where they are, and "warp" if its shader defines `source_uv()`. With none, it may move pixels in any way."""
    purpose = "From plug-ins"
    """The heading that `postfx list` shows it under."""
    light_range = "any"
    """What it can take of an HDR picture: "any" values, "light" from 0 up, or "display" from 0 to 1. The rest is put
    back as far as the pass lets it through. "tones" is "display" for a pass that moves and covers nothing, so that all
    is put back; "flat" is for one that is meant to flatten highlights."""
    maps_to_display = False
    """Whether it brings all light within white, so that an SDR output needs no roll-off."""
    maps_color = False
    """Whether a pixel's colour depends only on its colour before, and alpha stays. It can then be baked in a table."""
    reveals_nothing = False
    """Whether it shows only what is plain to see in its input, so that faces need not be looked for again after it."""
    hides_faces = False
    """Whether it hides the faces of the `FaceTracks` among its signals. A render then counts them."""
    needs_real_frames = False
    """Whether it must be drawn before `--speed` or `--fps` repeats or interpolates frames."""
    keeps_state = None
    """Whether it uses `buffer` or `state`. With none, a copy of it is tried where that matters."""
    afterimage = None
    """The seconds for which an earlier frame can be made out in its result, so that `hide_faces` covers the trail.
    With none it is 1, if the pass keeps history."""
    does_without_depth = False
    """Whether a parameter that is `@depth` is None where there is none, and no error."""
    changes_primaries = False
    """Whether its result has other primaries than its input, so that an EXR must not name the old ones."""
    sizes_late = False
    """Whether only the picture can tell the size of its result. `late_size` then gives that."""
    frame_range = (0, 0)
    """The first and the last offset that it gives to `source_at`."""
    keeps_history: ClassVar[bool] = False
    """Set it to use `previous_output`."""
    run_up: ClassVar[int | None] = None
    """How many earlier frames its last output, buffers and state depend on. With no limit, a film cannot be split,
    and `--start` draws all earlier frames first."""

    @overload
    def __call__(
        self, frame: T, time: Times = 0.0, *, order: Order = "rgb", layout: Layout = "hwc", layers: Layers | None = None
    ) -> T: ...

    @overload
    def __call__(
        self,
        frame: T,
        time: Times = 0.0,
        *,
        order: Order = "rgb",
        layout: Layout = "hwc",
        layers: Layers | None = None,
        also: Sequence[str | Signal],
    ) -> tuple[T, *tuple[Any, ...]]: ...

    def __call__(
        self,
        frame: Any,
        time: Times = 0.0,
        *,
        order: Order = "rgb",
        layout: Layout = "hwc",
        layers: Layers | None = None,
        also: Sequence[str | Signal] | None = None,
    ) -> Any:
        """The frame with every pass applied, as a new array, image or tensor of the same kind.

        `order="bgr"` is OpenCV's. With `layout="chw"` channels come first.
        A batch has one more axis in front, and a time for each frame.
        `layers` are further pictures by name. With `also`, a list of layers' names and signals, it returns a tuple of
        the picture and those.
        """
        caller = type(self)._own_caller(self)
        drawn = self if also is None else _followed_by(self, caller.same_outputs(Outputs(also, order)))
        return caller(drawn, frame, time, order, layout, layers, has_outputs=also is not None)

    def _own_caller(self) -> Caller:
        return caller_of(self)

    def _repr_png_(self) -> bytes | None:
        from .thumbnail import thumbnail  # it loads the codecs

        return thumbnail(self)

    def makes_alpha(self) -> bool:
        """Whether an opaque frame can come out transparent, so that an output should have an alpha channel."""
        return False

    def hides(self, masked: bool) -> bool:
        """Whether it conceals someone or somewhere, so that private tags are left out of the output.

        It is `masked` if a mask limits it, or a chain that it is in.
        """
        return False

    def burnt_track(self) -> tuple[Path, int] | None:
        """A video, and the number of its subtitle track that the pass draws. A render of that video leaves it out."""
        return None

    def output_size(self, width: int, height: int) -> tuple[int, int]:
        """The size of the result, for an input of this size. It is asked before the first frame."""
        return width, height

    def late_size(self, width: int, height: int) -> tuple[int, int]:
        """For a pass that `sizes_late`: its size in this frame. In a render, the first frame's holds for all."""
        return type(self).output_size(self, width, height)

    def input_window(self, width: int, height: int) -> Region:
        """The part of the input that the result shows, as left, bottom, right and top in uv. Masks follow it."""
        return WHOLE

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        """Draws every pixel of `dst`, which has the `output_size` of `src`."""
        raise PostFXError(f"{type(self).__name__} must override on_render_image(self, src, dst).")

    def texture_backdrop(self, name: str, src: RenderTexture) -> RenderTexture:
        """What a pass is drawn over, if it is given to that texture parameter. By default it is `src`."""
        return src

    def value(self, name: str) -> Any:
        """A parameter's value in the frame being drawn, even if it is a signal or a function of time."""
        declared = declaration_of(self)
        parameter, value = declared.parameter(name), getattr(self, name)
        if not (callable(value) or (parameter.mask and isinstance(value, Path) and active_graph())):
            return parameter.scaled(value, pixel_scale())
        if (graph := active_graph()) is None:
            raise ParameterError(
                f"{declared.label}: '{name}' cannot change from frame to frame, because it is needed before the first."
            )
        if graph.node and graph.node.each is self:
            return graph.node.values[name]
        if isinstance(value, (Pass, Path)):
            return value
        return parameter.scaled(computed(declared.label, parameter, value, graph.frame), pixel_scale())

    def travelled(self, name: str) -> float:
        """The time multiplied by a speed parameter. In a live run, it does not leap when the speed is set."""
        frame, speed, key = current_graph().frame, type(self).value(self, name), (serial(self), name)
        if not frame.is_live or callable(getattr(self, name)):
            return float(frame.time * speed)
        ((before, lead),) = frame.earlier(key) or [(speed, 0.0)]
        lead += frame.time * (before - speed)
        frame.remember(key, (speed, lead), 1)
        return float(frame.time * speed + lead)

    def texture(self, name: str) -> RenderTexture:
        """A texture parameter's picture in the frame being drawn. Read it; do not draw into it."""
        graph, parameter = current_graph(), declaration_of(self).parameter(name)
        return graph.texture(for_sampling(parameter, type(self).value(self, name), graph.frame))

    def texture_of(self, signal: Signal) -> RenderTexture:
        """One of its `signals` that is a mask, as it lies on the pass's input."""
        graph = current_graph()
        return texture_at(graph, graph.node, signal, graph.node.input.texture.size)

    def masked_size(self) -> float:
        """The size of the largest thing that its mask, or its chain's, picks out, in frame heights; or 0."""
        graph = current_graph()
        mask = mask_of(graph, graph.node)
        return 0.0 if mask is None else largest_patch(mask)

    def source_at(self, offset: int) -> RenderTexture:
        """The pass's input so many frames before or after, or the nearest that there is. Do not draw into it."""
        node: Node = current_graph().node
        first, last = node.frame_range(node.code)
        if not first <= offset <= last:
            raise PostFXError(
                f"{node.label} reads the frame at {offset}, which is outside its frame_range, ({first}, {last})."
            )
        return node.window.texture(offset) if node.window else node.input.texture._drawn()

    def source_offsets(self) -> range:
        """Those of its `frame_range` at which there really is a frame."""
        node: Node = current_graph().node
        return node.window.offsets() if node.window else range(1)

    def buffer(self, name: str, width: int, height: int, format: str | None = None) -> RenderTexture:
        """A render texture that outlasts the frame: transparent black at first, and after `reset()`."""
        graph = _keeping("buffer")
        return kept_buffer(graph, name, max(int(width), 1), max(int(height), 1), graph.format_named(format))

    def state(self, make: Callable[[], T]) -> T:
        """An object of any kind that outlasts the frame. It is made at first, and after `reset()`."""
        graph = _keeping("state")
        frame, key = graph.frame, (graph.node.scope, "state")
        held = frame.latest(key)
        return frame.remember(key, held[0] if held else make(), 1)

    def signals(self) -> Sequence[Signal]:
        """Those that it reads with `signal`, and that are not among its parameters."""
        return ()

    def signal(self, signal: Signal) -> Any:
        """Its value at this place in the chain. It is None where draws are only listed, as for `explain()`."""
        graph = current_graph()
        if not graph.executor:
            return None
        if signal.measured_after:
            return signal(measured_on(graph, graph.node, signal))
        return placed_point(graph, graph.node, signal) if signal.kind == "point" else signal(graph.frame)

    def previous_output(self, src: RenderTexture) -> RenderTexture:
        """What this pass drew for the last frame of this size: transparent black at first."""
        graph = current_graph()
        if not graph.node.keeps_output(graph.node.code):
            raise PostFXError(f"Set `keeps_history = True` in {type(self).__name__} to use previous_output().")
        return previous_output(graph, graph.node)

    def _asks_for_state(self) -> bool:
        """Whether a copy of it calls `buffer` or `state` while it lists its draws, as for `explain()`."""
        frame, picture = Frame(64, 36, sound=(SILENCE, 0)), np.zeros((36, 64, 3), np.uint8)
        try:
            return dry_run(FrameGraph(frame, copy.copy(self), InputSettings(), picture), None).has_state
        except Exception:  # it may need a real frame, and then nothing is known
            return True

    @classmethod
    @functools.cache
    def _overrides(cls) -> frozenset[str]:
        """The methods of its kind of pass that a class replaces with its own."""
        base = next(base for base in (Group, Effect, Pass) if issubclass(cls, base))
        methods = [name for name in dir(base) if not name.startswith("_") and callable(getattr(base, name))]
        return frozenset(
            name for name in methods if callable(own := getattr(cls, name)) and own is not getattr(base, name)
        )

    def __setattr__(self, name: str, value: Any) -> None:
        declared = declaration_of(self)
        if parameter := declared.parameters.get(name):
            value = parameter.assigned(value, declared.label)
        elif declared.is_sealed and not (name.startswith("_") or hasattr(type(self), name)):
            raise unknown_parameter(declared.label, name, declared.parameters)
        super().__setattr__(name, value)


def _keeping(method: str) -> Graph:
    graph = current_graph()
    graph.has_state = True
    if graph.settings.is_cut and not keeps_state(graph.node):
        raise PostFXError(
            f"Set `keeps_state = True` in {type(graph.node.each).__name__}, which uses {method}(). Without that, "
            "a render that begins in the middle of a film does not draw the frames before."
        )
    return graph


class Effect(Pass):
    """A pass that is a GLSL function, `effect()`, in a `.frag` file beside its module. Its parameters are uniforms."""

    _role = "effect"

    def shader(self) -> str | Path:
        """The shader's file, or its text."""
        return _shader_beside(type(self))

    def uniforms(self, width: int, height: int) -> dict[str, Any]:
        """Further uniforms for this frame: the place for work that depends on no pixel."""
        return {}

    def prepare(self, src: RenderTexture) -> dict[str, Any]:
        """Draws that must come before `effect()`; returns further uniforms."""
        return {}

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        """Draws the effect alone, so that another pass can use it as one of its steps."""
        if type(self).on_render_image is not Effect.on_render_image:
            raise PostFXError(f"{type(self).__name__} is an Effect: override prepare() to draw before its shader.")
        record_within(current_graph(), self, src, dst)


class Group(Pass):
    """A `Chain`, as far as drawing it goes."""

    _role = "group"

    def __init__(self, *passes: Pass, precision: str = "8bit", fuse: bool = True, **common: Any) -> None:
        super().__init__(**common)
        self.passes = list(passes)
        self.precision = precision
        self.fuse = fuse

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        record_within(current_graph(), self, src, dst)


class Keeping(Pass):
    """Leaves the picture as it is, and keeps it as the layer that its parameter `name` names."""

    kind = "pixel"
    keeps_state = False
    _role = "tap"

    def _record(self, graph: Graph, node: Node) -> None:
        graph.grabs[node.values["name"]] = node.input.texture._drawn(), node.input.warps


class Outputs(Pass):
    """Adds to what a frame gives back: layers by name, signals, and for None the picture itself."""

    kind = "pixel"
    reveals_nothing = True
    keeps_state = False
    _role = "tap"

    def __init__(self, wanted: Any, order: str) -> None:
        super().__init__()
        if not isinstance(wanted, (list, tuple)) or not all(isinstance(e, str | Signal | None) for e in wanted):
            raise ParameterError(f"'also' takes a list of layers' names and signals, not {wanted!r:.80}.")
        self.order = order
        self.wanted = [Layer(each) if isinstance(each, str) else each for each in wanted]

    def signals(self) -> Sequence[Signal]:
        return [each for each in self.wanted if each is not None]

    def _record(self, graph: Graph, node: Node) -> None:
        if graph.executor:
            graph.outputs += [output_at(graph, node, each, self.order) for each in self.wanted]


def _followed_by(each: Pass, outputs: Outputs) -> Group:
    settings: dict[str, Any] = {"precision": each.precision, "fuse": each.fuse} if isinstance(each, Group) else {}
    return Group(each, outputs, **settings)


@functools.cache
def _shader_beside(cls: type) -> Path:
    for base in cls.__mro__[: cls.__mro__.index(Effect)]:
        module = getattr(inspect.getmodule(base), "__file__", None)
        if module and (path := Path(module).with_suffix(".frag")).is_file():
            return path
    raise ShaderError(f"{cls.__name__} needs a .frag file named like its module and beside it, or a shader() method.")
