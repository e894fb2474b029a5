"""Rendering many files."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ..chain.chain import Chain
from ..errors import DriverError, MediaError, ParameterError, PostFXError, ShaderError
from ..files.staging import cannot_write
from ..graph.renderer import Renderer
from ..media.options import Options
from ..media.reading.sources import open_source
from ..media.stills.decode import SUFFIXES, is_picture
from ..media.stills.encode import WRITTEN
from ..media.writing.formats import CONTAINERS, kind_of
from . import fingerprint
from .inputs import MEDIA, inputs_in
from .job import Progress
from .ledger import Ledger, read_log
from .render import render_file
from .workers import run_all


@dataclass
class Tally:
    rendered: int = 0
    skipped: int = 0
    failed: int = 0


def _found(name: str, out_dir: Path) -> Iterator[tuple[Path, Path]]:
    """Each input file, with its place in the tree."""
    root = Path(name)
    if not root.is_dir():
        yield root, Path(root.name)
        return
    for path in inputs_in(root, out_dir):
        yield path, path.relative_to(root)


def _usual_suffix(input: Path) -> str:
    with suppress(PostFXError):  # rendering it will say what is wrong
        if input.suffix.lower() in SUFFIXES or is_picture(input):
            return ".png"
    return ".mp4"


def _gives_way(place: Path) -> bool:
    """A folder may hold a.heic beside a.png. Such a file keeps its suffix in the output's name, if that is taken."""
    suffix = place.suffix.lower()
    return suffix not in MEDIA or suffix in SUFFIXES - {*CONTAINERS, *WRITTEN, ".bmp", ".ppm", ".pgm"}


def plan_batch(inputs: Sequence[str], out_dir: Path, extension: str | None) -> dict[Path, Path]:
    """The output for each input."""
    if extension:
        kind_of(f"any.{extension.lstrip('.')}", several_frames=False)
    sources: dict[str, Path] = {}
    plan: dict[Path, Path] = {}
    found = [pair for name in inputs for pair in _found(name, out_dir)]
    for input, place in sorted(found, key=lambda pair: _gives_way(pair[1])):
        suffix = place.suffix.lower()
        if extension or suffix not in CONTAINERS | WRITTEN:
            written = f".{extension.lstrip('.')}" if extension else _usual_suffix(input)
            is_taken = sources.get(str(place.with_suffix(written)).casefold(), input) != input
            place = Path(f"{place}{written}") if is_taken and _gives_way(place) else place.with_suffix(written)
        first = sources.setdefault(str(place).casefold(), input)  # as many file systems see it
        if os.path.realpath(first) != os.path.realpath(input):
            raise ParameterError(
                f"{first} and {input} would both be written to {out_dir / place}. Rename one, or run them apart."
            )
        plan[first] = out_dir / place
    if not plan:
        raise MediaError(f"There is no video or picture in {', '.join(inputs)}.")
    for clash in {os.path.realpath(path) for path in plan} & {os.path.realpath(path) for path in plan.values()}:
        raise ParameterError(f"{clash} is an input, so it cannot also be an output. Choose another --out-dir.")
    return plan


@dataclass(frozen=True)
class _File:
    ledger: Ledger
    options: Options

    @property
    def needs(self) -> tuple[Path, ...]:
        return self.ledger.folder, self.ledger.input, *filter(None, [self.options.sound])

    def __call__(self, chain: Chain, renderer: Renderer) -> tuple[str, ...]:
        ledger = self.ledger
        _make_folder(ledger.output.parent)
        return render_file(
            chain, str(ledger.input), str(ledger.output), self.options, ledger, renderer=renderer, one_file=True
        ).notices


def _is_drawn_as_before(input: Path, options: Options) -> bool:
    with suppress(PostFXError), closing(open_source(str(input))) as source:
        return fingerprint.is_drawn_as_before(options, source.info)
    return False  # rendering it will say what is wrong


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from None


def render_batch(
    chain: Chain,
    inputs: Sequence[str],
    out_dir: Path,
    options: Options,
    *,
    extension: str | None,
    overwrite: bool,
    jobs: int | None,
    executor: Executor | None,
    progress: Progress | None,
    on_failure: Callable[[str], None],
) -> Tally:
    plan, log = plan_batch(inputs, out_dir, extension), read_log(out_dir)
    settings = fingerprint.of_settings(chain, options)
    tasks, upgrades = {}, []
    for input, output in plan.items():
        name = output.relative_to(out_dir).as_posix()
        job = fingerprint.of_job(fingerprint.of_batch(settings), [input])
        ledger = Ledger(overwrite, out_dir.absolute(), name, input.absolute(), job, log[name])
        if ledger.is_current():
            continue
        earlier = replace(ledger, fingerprint=fingerprint.of_job(settings, [input]))
        if not (earlier.is_current() and _is_drawn_as_before(input, options)):
            tasks[input] = _File(ledger, options)
        elif earlier.needs_upgrade():
            upgrades.append(ledger)
    for ledger in upgrades:
        ledger.record(ledger.output)
    _make_folder(out_dir)
    tally = Tally(skipped=len(plan) - len(tasks))
    with closing(run_all(chain, tasks, jobs or 1, executor)) as results:
        for input, result in results:
            if isinstance(result, (ShaderError, DriverError)):  # every other file would fail the same way
                raise result
            if isinstance(result, Exception):
                tally.failed += 1
                on_failure(str(result) if input.name in str(result) else f"{input}: {result}")
            else:
                tally.rendered += 1
                for notice in result:
                    logging.getLogger("postfx").warning(notice if input.name in notice else f"{input}: {notice}")
            if progress:
                progress(tally.rendered + tally.failed, len(tasks))
    return tally
