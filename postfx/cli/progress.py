"""The progress bar."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(unit: str, quiet: bool) -> Iterator[Callable[[int, int | None], None] | None]:
    if quiet or not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (BarColumn(), MofNCompleteColumn(), unit, "{task.fields[rate]}", TimeRemainingColumn(), "left")
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task, began = bar.add_task("", total=None, rate=""), time.perf_counter()

        def update(done: int, total: int | None) -> None:
            rate = f"{done / (time.perf_counter() - began):5.1f} {'fps' if unit == 'frames' else 'a second'}"
            bar.update(task, completed=done, total=total and max(total, done), rate=rate)

        yield update
