"""How many frames before and after a cut a chain needs, so that the cut has the whole render's pixels."""

from collections.abc import Collection, Hashable

from ..gl.declarations import declarations
from ..store.plan import plan_of
from ..store.signal import key_of, within
from ..system.plugins import is_built_in
from .changes import Changes, with_changes
from .description import Description
from .state import keeps_state, own_preroll

_OF_ANY_INPUT = Changes(has_passes=True, has_moved=True)
"""An input with alpha is measured as a pass gets it, even by the first."""


def preroll(whole: Description, rate: float = 30, handed_over: Collection[Hashable] = ()) -> int | None:
    """How many earlier frames the picture depends on; None for all of them.

    What is `handed_over`, a signal by its key or a pass by its id, has its results already.
    """
    frames: list[int | None] = []
    for part in whole.parts():
        plan = plan_of(part.own_signals, rate)
        frames += [0 if id(part.each) in handed_over else own_preroll(part), -plan.reach[0]]
        for root in plan.roots:
            signals = within(root.signal)
            is_handed = root.run_up is None and all(s.run_up == 0 or key_of(s) in handed_over for s in signals)
            frames.append(0 if is_handed else root.run_up)
    return None if None in frames else sum(filter(None, frames))


def lookahead(whole: Description, rate: float) -> int:
    """How many later frames it depends on. Each place that waits for some adds them to what the input needs."""
    frames = plan_of(whole.root_signals, rate).reach[1]
    for part, changes in with_changes(whole, _OF_ANY_INPUT):
        measured_here = plan_of(filter(changes.calls_for_a_look, part.own_signals), rate)
        frames += max(part.frame_range(part.code)[1], measured_here.reach[1])
    return frames


def draws_its_preroll(whole: Description) -> bool:
    """False if only signals of the input need the frames before a cut."""
    return any(
        own_preroll(part) != 0 or any(map(changes.calls_for_a_look, part.own_signals))
        for part, changes in with_changes(whole, _OF_ANY_INPUT)
    )


def reads_step(whole: Description) -> bool:
    """Whether the time of the frame before may matter. With a user's own Python, it may."""
    if any(signal.time_range != (0, 0) or not is_built_in(signal) for signal in whole.all_signals):
        return True
    for part in whole.parts():
        if (part.has_python and not is_built_in(part.each)) or part.declared.reads_step or keeps_state(part):
            return True
        if (code := part.code) and declarations(code).may_use("time_step"):
            return True
    return False
