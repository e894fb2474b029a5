"""Where in a chain a render repeats or interpolates frames: after the last pass that needs the real ones."""

from pathlib import Path

from ..chain.chain import Chain, like
from ..graph.description import Description, describe
from ..signals.depth import Depth
from ..signals.layer import Layer
from ..signals.mask_file import may_move


def _reads_a_layer(whole: Description) -> bool:
    """A mask video fits the real frames. What it covers there stays covered in those that are made of them."""
    return any(isinstance(signal, Layer | Depth) for signal in whole.all_signals) or any(
        isinstance(value, Path) and part.parameters[name].mask and may_move(value)
        for part in whole.parts()
        for name, value in part.settings().items()
    )


def split_for_retiming(chain: Chain, interpolates: bool) -> tuple[Chain | None, Chain]:
    """The passes that are drawn on the input's own frames, if any must be; and those drawn on the output's."""

    def needs_real_frames(member: Description) -> bool:
        is_declared = any(part.class_setting("needs_real_frames") for part in member.parts())
        return is_declared or (interpolates and _reads_a_layer(member))

    whole = describe(chain)
    members = whole.members() if whole.is_group and whole.is_plain else [whole]
    if whole.is_off or not any(map(needs_real_frames, members)):
        return None, chain
    # Signals and layers belong to the input, which only the first part has.
    count = max(
        number
        for number, member in enumerate(members, 1)
        if needs_real_frames(member) or member.uses_pixels or _reads_a_layer(member)
    )

    def part_of(some: list[Description]) -> Chain:
        return like(chain, *(each.each for each in some))

    return part_of(members[:count]), part_of(members[count:])
