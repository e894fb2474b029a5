"""`postfx faces`."""

from argparse import Namespace
from pathlib import Path

from ..jobs.cast import write_cast


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"


def run_faces(options: Namespace) -> int:
    cast = write_cast(options.input, Path(options.folder), options.overwrite)
    for file, person in cast.items():
        print(f"{file}  {', '.join(f'{_clock(start)} to {_clock(end)}' for start, end in person.spans)}")
    if not cast:
        print(f"No face was found in {options.input}.")
    return 0
