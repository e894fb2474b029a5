"""A pass at its place in a chain, for one frame. Resolving it needs no OpenGL."""

import copy
import itertools
import weakref
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np

from ..errors import PostFXError, ShaderError
from ..parameters.declaration import BasePass
from ..parameters.parameter import computed, for_sampling
from ..store.frame import Frame
from ..store.signal import Signal
from .description import Description, as_used
from .draw import Size
from .graph import pixel_scale
from .window import FrameWindow

_CONSTANT = frozenset({float, int, bool, str, tuple, type(None)})
_STAND_IN = np.zeros((64, 64, 3), np.uint8)  # for a texture, in a dry run
_serials: dict[int, int] = {}
_counter = itertools.count()


def serial(each: Any) -> int:
    """Unlike an id, no later pass gets the same. Nor does a copy."""
    if id(each) not in _serials:
        _serials[id(each)] = next(_counter)
        weakref.finalize(each, _serials.pop, id(each), None)
    return _serials[id(each)]


class Node(Description):
    values: dict[str, Any]
    """Of its parameters, in this frame."""
    size: Size
    """Of its result."""
    children: Sequence["Node"] = ()
    """A chain's passes that are awake."""
    layers: dict[str, list["Node"]]
    """The passes that are given to it as textures, by parameter."""
    signals: dict[str, Signal]
    has_skipped = False
    """Whether a pass in it is left out for this frame alone."""

    # These are set when the graph comes to it.
    scope: Hashable = None
    """Names what it keeps from frame to frame."""
    outer: "Node | None" = None
    """The chain that it is in, or the pass whose texture it is."""
    input: Any = None
    window: FrameWindow | None = None
    footage: Mapping[str | None, Frame] = MappingProxyType({})
    """What its signals measure in place of the input, by their `measured_after`."""

    def is_asleep(self, size: Size, frame: Frame) -> bool:
        """At opacity 0 a pass is left out, unless other frames need its pictures or later passes its size."""
        if not callable(opacity := self.common("opacity")):
            return False
        if computed(self.label, self.parameters["opacity"], opacity, frame) or self.output_size(size) != size:
            return False
        for part in self.parts():
            if part.own_preroll() != 0 or part.frame_range(part.code)[1] or "input_window" in part.overrides:
                return False
        # A signal that remembers must see every frame. One that looks through `frame.at` can catch up.
        return all(signal.run_up == 0 and not signal.measured_after for signal in self.all_signals)

    def resolve(self, size: Size, frame: Frame | None) -> None:
        """Works out its signals and reads its files. With no frame, stand-ins take their place."""
        self.values, self.layers, self.signals = self.settings(), {}, {}
        if self.is_group:
            self.children, self.size = self.resolve_all(self.members(), size, frame)
        else:
            self.size = self.output_size(size)
        for name, value in self.values.items():
            if type(value) not in _CONSTANT:
                self.values[name] = self._resolved(name, value, frame)
        if (scale := pixel_scale()) != 1:
            self.values = {name: self.parameters[name].scaled(value, scale) for name, value in self.values.items()}

    def resolve_all(self, nodes: Sequence["Node"], size: Size, frame: Frame | None) -> tuple[list["Node"], Size]:
        """Those of its inner passes that are awake, and the size of their result."""
        awake = []
        for node in nodes:
            if frame and callable(node.each.opacity) and node.is_asleep(size, frame):
                self.has_skipped = True
                continue
            node.resolve(size, frame)
            size, self.has_skipped = node.size, self.has_skipped or node.has_skipped
            awake.append(node)
        return awake, size

    def _resolved(self, name: str, value: Any, frame: Frame | None) -> Any:
        parameter = self.parameters[name]
        if isinstance(value, Signal):
            value = self.signals[name] = as_used(name, value)
            if value.kind == "shape" or (frame and value.measured_after):
                return None  # that needs the picture at this pass
        if callable(value) and not isinstance(value, BasePass):
            if frame is None:
                return _STAND_IN if parameter.kind == "texture" else parameter.default
            value = computed(self.label, parameter, value, frame)
        if isinstance(value, BasePass):
            layer = Node(value, self.within)
            self.layers[name] = self.resolve_all([] if layer.is_off else [layer], self.size, frame)[0]
        elif frame and parameter.kind == "texture" and isinstance(value, Path):
            with suppress(PostFXError):  # if the pass does sample it, it is tried again and named
                if (data := for_sampling(parameter, value, frame)) is not value:
                    return data
                frame.picture(value, self.values.get(parameter.starts_at, 0.0))
        return value

    def twin(self, name: str) -> "Node":
        """A copy to record a second time, on another picture and with a history of its own."""
        twin = copy.copy(self)
        twin.scope, twin.values = (self.scope, name), dict(self.values)
        twin.children = [child.twin(name) for child in self.children]
        twin.layers = {key: [node.twin(name) for node in nodes] for key, nodes in self.layers.items()}
        return twin

    def window_uniforms(self) -> dict[str, Any]:
        if self.window is None:
            raise ShaderError(
                f"{self.label} calls source_at(), so it must say which frames it reads, as in `#pragma frames -2 3`."
            )
        return self.window.uniforms()
