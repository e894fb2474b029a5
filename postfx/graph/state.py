"""Whether a pass keeps anything from frame to frame, and for how long."""

import weakref

from ..system.plugins import is_built_in
from .description import Description, serial

_OWN_METHODS = frozenset({"on_render_image", "prepare", "uniforms", "input_window", "texture_backdrop"})
_tried: dict[int, bool] = {}


def keeps_state(part: Description) -> bool:
    """As it declares. A user's pass that says nothing is tried once, to see if it asks for a buffer or its state."""
    if part.class_setting("keeps_history") or part.class_setting("run_up") is not None:
        return True
    if (declared := part.class_setting("keeps_state")) is not None:
        return bool(declared)
    if is_built_in(part.each) or part.overrides.isdisjoint(_OWN_METHODS):
        return False
    if (key := serial(part.each)) not in _tried:
        _tried[key] = type(part.each)._asks_for_state(part.each)
        weakref.finalize(part.each, _tried.pop, key, None)
    return _tried[key]


def own_preroll(part: Description) -> int | None:
    """How many earlier frames this one pass must have drawn; None for all of them."""
    code = part.code
    run_up = part.class_setting("run_up") if part.keeps_output(code) or keeps_state(part) else 0
    if run_up is None or part.declared.preroll is None:
        return None
    return int(run_up + part.declared.preroll - part.frame_range(code)[0])
