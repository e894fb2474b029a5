"""Python as a pass."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np

from ..errors import FrameError, ParameterError, check_choice
from ..gl.arrays import Array, as_frame, packed, reordered, with_alpha
from ..gl.foreign import as_numpy, check_float_range
from ..limits import check_frame_size
from .draw import RenderTexture, array_texture
from .graph import Graph
from .node import Node
from .passes import Pass


class ArrayPass(Pass):
    """`function(frame, time)` gets a writable copy of the picture at its place, and returns the new one.

    The copy is uint8, or float32 at float precision, with its channels in `order`. The result may have another size, or
    be grey. `run_up` is how many earlier frames the function remembers, or None for all.
    """

    keeps_state = True
    sizes_late = True
    _role = "python"

    def __init__(
        self,
        function: Callable[[Array, float], Any],
        order: Literal["rgb", "bgr"] = "rgb",
        run_up: int | None = 0,
        **common: Any,
    ) -> None:
        if not callable(function):
            raise ParameterError(f"ArrayPass takes a function of the frame and the time, not {function!r:.80}.")
        if not (run_up is None or (isinstance(run_up, int) and run_up >= 0)):
            raise ParameterError(f"ArrayPass's run_up is a number of frames, or None for all of them, not {run_up!r}.")
        check_choice("order", order, ("rgb", "bgr"))
        super().__init__(**common)
        self.function, self.order = function, order
        vars(self).update(run_up=run_up)

    def hides(self, masked: bool) -> bool:
        """Under a mask, it may well be a mosaic."""
        return masked

    def __repr__(self) -> str:
        return f"ArrayPass({self._name})"

    @property
    def _name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    def _record(self, graph: Graph, node: Node) -> RenderTexture:
        src: RenderTexture = node.input.texture._drawn()
        if not (graph.executor and graph.calls_users_code):
            return src
        given = graph.read_back(src, np.empty((src.height, src.width, 4), np.uint8 if graph.clamps else np.float32))
        frame = packed(given, self.order, 3) if graph.frame.opaque else np.array(reordered(given, self.order))
        if graph.stopwatch:
            graph.stopwatch.lap("read back")
        try:
            result = self._as_frame(self.function(frame, graph.frame.time), given, graph.frame.opaque)
        except Exception as error:
            error.add_note(f"It happened in {self!r}, in the frame at {graph.frame.time:g} s.")
            raise
        if graph.stopwatch:
            graph.stopwatch.lap(f"python: {self._name}")
        texture = array_texture(result)
        if texture._upload:
            texture._upload = texture._upload._replace(bgr=self.order == "bgr" and result.ndim == 3, constant=None)
        graph.executor.storage(texture)  # now, since the function may use the array again
        return texture

    def _as_frame(self, returned: Any, given: Array, is_opaque: bool) -> Array:
        what = f"The result of {self!r}"
        if returned is None:
            raise FrameError(f"{what} is None. The function must return the picture, even if it drew in place.")
        result = as_numpy(returned, what)
        result = result.astype(np.float32) if result.dtype in (bool, np.float64) else result
        frame = as_frame(result, what)
        check_frame_size(frame.shape[1], frame.shape[0], what)
        if given.dtype == np.uint8:
            check_float_range(frame)
        if frame.shape[2] == 3 and frame.shape[:2] == given.shape[:2] and not is_opaque:
            frame = with_alpha(frame)
            own, other = (1 if each.dtype.kind == "f" else np.iinfo(each.dtype).max for each in (frame, given))
            frame[..., 3] = given[..., 3] * (own / other)
            return frame
        return result if result.ndim == 2 else frame
