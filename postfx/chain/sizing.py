"""A `--size` that has the shape to which the chain cuts the frame, as with `reframe:9:16 --size 1080x1920`."""

from typing import TYPE_CHECKING, Any

from ..graph.description import describe
from .chain import Chain, like
from .names import effect_class

if TYPE_CHECKING:
    from ..media.source import Framing


def sized(chain: Chain, input_size: tuple[int, int], framing: "Framing") -> Chain:
    """It is scaled straight after the cut, so that later passes, such as captions, are drawn sharp."""
    if not (framing.size and framing.is_for_result(input_size)) or chain.output_size(*input_size) == framing.size:
        return chain
    passes = chain.passes if describe(chain).is_plain else [chain]
    sizes = [Chain(*passes[:count]).output_size(*input_size) for count in range(len(passes) + 1)]
    place = max(count for count in range(1, len(sizes)) if sizes[count] != sizes[count - 1])
    size: dict[str, Any] = {"width": framing.size[0], "height": framing.size[1]}
    return like(chain, *passes[:place], effect_class("resize")(**size), *passes[place:])
