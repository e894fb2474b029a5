"""Splitting a render though part of its chain depends on all earlier frames: that part is worked out first."""

from collections.abc import Hashable

from ..chain.chain import Chain, like
from ..errors import ParameterError
from ..graph import timing
from ..graph.changes import Changes, with_changes
from ..graph.description import Description, describe
from ..graph.state import own_preroll
from ..media.timeline import Span
from ..store.handoff import Handoff, TooLarge
from ..store.signal import key_of, within
from . import bundle
from .job import Job
from .pipeline import analyse


class OnePiece(Exception):
    """Why a render cannot be split."""


def _unbounded_in(part: Description, changes: Changes) -> list[Hashable]:
    """Those of its results that depend on all earlier frames, and that can be had apart from its picture."""
    of_the_input = (root for root in part.own_signals if not changes.calls_for_a_look(root))
    signals = (signal for root in of_the_input for signal in within(root))
    nodes = [key_of(signal) for signal in signals if signal.run_up is None or not signal.can_split]
    only_crops = "input_window" in part.overrides and not (part.has_python or part.keeps_output(part.code))
    return [*nodes, id(part.each)] if only_crops and own_preroll(part) is None else nodes


def handed_nodes(chain: Chain, has_alpha: bool) -> list[Hashable]:
    """In an order that is the same in every process."""
    parts = with_changes(describe(chain), Changes(has_alpha, has_alpha))
    return list(dict.fromkeys(node for part, changes in parts for node in _unbounded_in(part, changes)))


def worked_out_first(job: Job) -> Handoff:
    """It is done on a copy of the chain, so that a function that remembers is left as it was."""
    try:
        chain = bundle.unpack(bundle.pack(job.chain, with_files=False))
    except ParameterError as error:
        raise OnePiece(str(error).rstrip(".")) from None
    whole, has_alpha, rate = describe(chain), job.info.alpha, job.settings.rate
    handoff = Handoff(nodes := handed_nodes(chain, has_alpha))
    is_unbounded_here = any(
        signal.run_up is None or not signal.can_split
        for part, changes in with_changes(whole, Changes(has_alpha, has_alpha))
        for root in filter(changes.calls_for_a_look, part.own_signals)
        for signal in within(root)
    )
    if is_unbounded_here or timing.preroll(whole, rate, nodes) is None or (nodes and job.sections[0] is not None):
        raise OnePiece("the chain keeps history, and does not say how many frames of run-up it needs")
    if nodes:
        needed, end = _as_far_as_needed(chain, has_alpha), job.span.end
        with Job(needed, job.input, job.options) as first:
            first.handoff, first.span = handoff, job.span
            later = (timing.lookahead(whole, rate) + 1) / (job.selection.rate or job.source.info.rate)
            try:
                analyse(first, Span(job.span.start, end and end + later))
            except TooLarge:
                raise OnePiece("a signal that may remember earlier frames gives too much to hand to workers") from None
    return handoff


def _as_far_as_needed(chain: Chain, has_alpha: bool) -> Chain:
    """Without the passes that can make no difference to what is handed over."""
    whole = describe(chain)
    if not (whole.is_group and whole.is_plain):
        return chain
    members = whole.members()
    hands_over = [bool(handed_nodes(Chain(member.each), has_alpha)) for member in members]
    members = members[: len(members) - hands_over[::-1].index(True)]
    kept = [
        member
        for member, hands in zip(members, hands_over, strict=False)
        if hands or Changes().after(member).has_moved or any("output_size" in part.overrides for part in member.parts())
    ]
    placed = with_changes(describe(like(chain, *(member.each for member in members))), Changes(has_alpha, has_alpha))
    needed = {id(part.each) for member in kept for part in member.parts()}
    reads_a_result = any(
        any(map(changes.calls_for_a_look, part.own_signals)) for part, changes in placed if id(part.each) in needed
    )
    return like(chain, *(member.each for member in (members if reads_a_result else kept)))
