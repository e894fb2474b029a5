"""`postfx live`."""

import dataclasses
import logging
import os
from argparse import Namespace
from pathlib import Path

from ..chain.chain import Chain, like
from ..graph.description import Description, describe
from ..graph.hiding import hides
from ..graph.passes import Pass
from ..live.outputs.outputs import unused_name
from ..live.run import run_show
from ..live.setup.looks import Looks
from ..live.setup.show import Show
from ..live.setup.show_file import read_show
from .chains import chain_of, set_precision


def _first_look(show: Show) -> list[Description]:
    looks = Looks(show.looks)
    key = looks.key if show.look is None else looks.key_of(show.look)
    return [describe(looks.all.passes[key])]


def _kept(replaced: list[Description]) -> list[Pass]:
    """Flags take the place of a show's passes and looks, but never of those that hide something."""
    hiders = [each for each in replaced if hides(each)]
    for each in hiders:
        logging.getLogger("postfx").warning(f"The show's {each.label} stays, since it hides part of the picture.")
    return [each.each for each in hiders]


def _between(before: list[Pass], chain: Chain, after: list[Pass]) -> Chain:
    if not describe(chain).is_plain and (before or after):  # its mask and opacity are not for them
        chain = like(chain, chain)
    chain.passes = [*before, *chain.passes, *after]
    return chain


def run_live(options: Namespace) -> int:
    logging.getLogger("postfx").setLevel(logging.WARNING if options.quiet else logging.INFO)
    show = read_show(Path(options.show)) if options.show else Show()
    if show.record and not options.overwrite:  # the same show runs again tomorrow
        show.record = unused_name(*os.path.splitext(show.record))
    if options.effects or options.chains:
        hiders = _kept(describe(show.chain).members() if describe(show.chain).is_plain else [describe(show.chain)])
        show.chain = _between(hiders, chain_of(options), [])
    if options.looks is not None:
        show.chain = _between([], show.chain, _kept(_first_look(show)))
        show.look = None
    set_precision(show.chain, options.precision)
    if options.fullscreen is False:
        show.monitor = None
    given = {field.name: getattr(options, field.name, None) for field in dataclasses.fields(Show)}
    show = dataclasses.replace(show, **{name: value for name, value in given.items() if value is not None})
    run_show(show, is_announced=bool(options.show))
    return 0
