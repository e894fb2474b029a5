"""A pass at its place in a chain, for one frame. Resolving it needs no OpenGL."""

import copy
import functools
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import PostFXError, ShaderError
from ..parameters.declaration import BasePass
from ..parameters.parameter import computed, for_sampling
from ..signals.mask_file import MaskFile
from ..store.frame import Frame
from ..store.signal import Signal, within
from .changes import Changes
from .description import Description
from .draw import Size
from .graph import pixel_scale
from .hiding import hides
from .state import own_preroll
from .window import FrameWindow

_CONSTANT = frozenset({float, int, bool, str, tuple, type(None)})
_STAND_IN = np.zeros((64, 64, 3), np.uint8)  # for a texture, in a dry run


class Node(Description):
    values: dict[str, Any]
    """Of its parameters, in this frame."""
    input_size: Size
    size: Size
    """Of its result."""
    children: Sequence["Node"] = ()
    """A chain's passes that are awake."""
    texture_passes: dict[str, list["Node"]]
    """The passes that are given to it as textures, by parameter."""
    signals: dict[str, Signal]
    earlier: Sequence["Node"] = ()
    """The passes before it in its chain, with those that are asleep."""
    has_skipped = False
    """Whether a pass in it is left out for this frame alone."""
    is_step = False
    """Whether another pass draws it as one of its own steps. It then waits for no later frame."""

    # These are set when the graph comes to it.
    scope: Hashable = None
    """Names what it keeps from frame to frame."""
    outer: "Node | None" = None
    """The chain that it is in, or the pass whose texture or step it is."""
    input: Any = None
    window: FrameWindow | None = None
    changes = Changes()
    """Since the chain's input. It is worked out only for a pass with signals."""
    frame_here: Frame | None = None
    """Its input as signals see it, if any is worked out here."""

    def is_asleep(self, size: Size, frame: Frame) -> bool:
        """At opacity 0 a pass is left out, unless other frames need its pictures or later passes its size."""
        opacity = self.common("opacity")
        if not callable(opacity) or any(signal.measured_after for signal in within(opacity)):
            return False
        if computed(self.label, self.parameters["opacity"], opacity, frame) or self.output_size(size) != size:
            return False
        for part in self.parts():
            if own_preroll(part) != 0 or part.frame_range(part.code)[1] or "input_window" in part.overrides:
                return False
        # A signal that remembers must see every frame. One that looks through `frame.at` can catch up.
        return all(signal.run_up == 0 and not signal.measured_after for signal in self.all_signals)

    def resolve(self, size: Size, frame: Frame | None) -> None:
        """Works out its signals and reads its files. With no frame, stand-ins take their place."""
        self.values, self.texture_passes, self.signals, self.input_size = self.settings(), {}, {}, size
        if self.is_group:
            self.children, self.size = self.resolve_all(self.members(), size, frame)
        else:
            self.size = self.output_size(size)
        for name, value in self.values.items():
            if type(value) not in _CONSTANT:
                self.values[name] = self._resolved(name, value, frame)
        for signal in type(self.each).signals(self.each) if frame else ():
            if frame and signal.run_up != 0 and not signal.measured_after:
                signal(frame)  # it remembers, so it must see the frames for which the pass does not ask, too
        if (scale := pixel_scale()) != 1:
            self.values = {name: self.parameters[name].scaled(value, scale) for name, value in self.values.items()}

    def resolve_all(self, nodes: Sequence["Node"], size: Size, frame: Frame | None) -> tuple[list["Node"], Size]:
        """Those of its inner passes that are awake, and the size of their result."""
        awake = []
        for number, node in enumerate(nodes):
            if frame and callable(node.each.opacity) and node.is_asleep(size, frame):
                self.has_skipped = True
                continue
            node.earlier = nodes[:number]
            node.resolve(size, frame)
            size, self.has_skipped = node.size, self.has_skipped or node.has_skipped
            awake.append(node)
        return awake, size

    def _resolved(self, name: str, value: Any, frame: Frame | None) -> Any:
        parameter = self.parameters[name]
        if isinstance(value, Signal):
            value = self.signals[name] = self.as_used(name, value)
            if value.kind == "shape" or value.is_drawn_in_place or (frame and value.measured_after):
                return None  # that needs the picture at this pass
        if callable(value) and not isinstance(value, BasePass):
            if frame is None:
                return _STAND_IN if parameter.kind == "texture" else parameter.default
            value = computed(self.label, parameter, value, frame)
        if isinstance(value, BasePass):
            inner = Node(value, self.within)
            self.texture_passes[name] = self.resolve_all([] if inner.is_off else [inner], self.size, frame)[0]
        elif frame and parameter.kind == "texture" and isinstance(value, Path):
            with suppress(PostFXError):  # if the pass does sample it, it is tried again and named
                if parameter.mask:
                    return self._mask_file(name, value, frame)
                if (data := for_sampling(parameter, value, frame)) is not value:
                    return data
                frame.picture(value, self.values.get(parameter.starts_at, 0.0))
        return value

    def _mask_file(self, name: str, path: Path, frame: Frame) -> Any:
        """Under a pass that hides, a video that has ended hides everything."""
        hiding_level = 0 if self.parameters[name].mask == "keeps" else 255
        mask = MaskFile(path, hiding_level if hides(self) else None)
        if mask.is_layer(frame):
            self.signals[name] = mask
        return mask(frame)

    def changes_since(self, at_input: Changes) -> Changes:
        changes = self.outer.changes_since(at_input) if self.outer else at_input
        if self.is_step:
            changes = changes._replace(has_passes=True, may_show_more=True)
        elif self.outer and not self.outer.is_group:
            changes = changes._replace(has_passes=True)
        return functools.reduce(Changes.after, self.earlier, changes)

    def with_outer(self) -> Iterator["Node"]:
        yield self
        if self.outer:
            yield from self.outer.with_outer()

    def twin(self, name: str) -> "Node":
        """A copy to record a second time, on another picture and with a history of its own."""
        twin = copy.copy(self)
        twin.scope, twin.values = (self.scope, name), dict(self.values)
        twin.children = [child.twin(name) for child in self.children]
        twin.texture_passes = {key: [node.twin(name) for node in nodes] for key, nodes in self.texture_passes.items()}
        return twin

    def window_uniforms(self) -> dict[str, Any]:
        if self.window is None:
            raise ShaderError(
                f"{self.label} calls source_at(), so it must say which frames it reads, as in `#pragma frames -2 3`."
            )
        return self.window.uniforms()
