"""The chain that `--chain`, `-e` and `--precision` describe."""

from argparse import Namespace

from ..chain.chain import Chain, look
from ..chain.registry import parse_effect
from ..graph.description import describe


def chain_of(options: Namespace) -> Chain:
    files = [look(name) for name in options.chains]
    # The first file sets the precision. What follows goes inside it, unless it would then be mixed with it.
    if files and describe(files[0]).is_plain and files[0].enabled:
        chain = files.pop(0)
    else:
        chain = Chain(precision="float" if files and files[0].precision == "float" else "8bit")
    chain.passes += [*files, *map(parse_effect, options.effects)]
    set_precision(chain, options.precision)
    return chain


def set_precision(chain: Chain, precision: str | None) -> None:
    for part in describe(chain).parts(off_too=True) if precision else ():
        if isinstance(part.each, Chain):
            part.each.precision = str(precision)
