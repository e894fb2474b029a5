"""The chain that `--chain`, `-e` and `--precision` describe."""

from argparse import Namespace

from ..chain.chain import Chain
from ..chain.registry import parse_effect


def chain_of(options: Namespace) -> Chain:
    chain = Chain.load(options.chain) if options.chain else Chain()
    chain.passes += map(parse_effect, options.effects)
    chain.precision = options.precision or chain.precision
    return chain
