"""`postfx live`."""

import dataclasses
import logging
import os
from argparse import Namespace
from pathlib import Path

from ..live.outputs import unused_name
from ..live.run import run_show
from ..live.show import Show
from ..live.show_file import read_show
from .chains import chain_of, set_precision


def run_live(options: Namespace) -> int:
    logging.getLogger("postfx").setLevel(logging.WARNING if options.quiet else logging.INFO)
    show = read_show(Path(options.show)) if options.show else Show()
    if show.record and not options.overwrite:  # the same show runs again tomorrow
        show.record = unused_name(*os.path.splitext(show.record))
    if options.effects or options.chains:
        show.chain = chain_of(options)
    set_precision(show.chain, options.precision)
    if options.looks is not None:
        show.look = None
    if options.fullscreen is False:
        show.monitor = None
    given = {field.name: getattr(options, field.name, None) for field in dataclasses.fields(Show)}
    show = dataclasses.replace(show, **{name: value for name, value in given.items() if value is not None})
    run_show(show, is_announced=bool(options.show))
    return 0
