"""`postfx live`."""

import logging
from argparse import Namespace

from ..live.preview import preview
from .chains import chain_of

_PASSED_ON = (
    "size",
    "fit",
    "fps",
    "mirror",
    "fullscreen",
    "record",
    "output",
    "virtual_camera",
    "frames",
    "overwrite",
    "mic",
    "quality",
)


def run_live(options: Namespace) -> int:
    logging.getLogger("postfx").setLevel(logging.WARNING if options.quiet else logging.INFO)
    settings = {name: getattr(options, name) for name in _PASSED_ON}
    preview(chain_of(options), options.source, window=not options.no_window, looks=options.looks or (), **settings)
    return 0
