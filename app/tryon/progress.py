"""Progress for long work, on standard error."""

import logging
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

log = logging.getLogger(__name__)

Item = TypeVar("Item")

_SECONDS_BETWEEN_LINES = 15


def progress_bar() -> Progress:
    """A bar with the time left, shown on a terminal only, which clears itself when done."""
    console = Console(stderr=True)
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )


def with_progress(items: Iterable[Item], label: str, total: int | None) -> Iterator[Item]:
    """Yield `items` under a bar, or, where there is no terminal, with a line now and then."""
    with progress_bar() as bar:
        task = bar.add_task(label, total=total)
        start = reported = time.monotonic()
        for done, item in enumerate(items, 1):
            yield item
            bar.advance(task)
            now = time.monotonic()
            if bar.disable and now - reported > _SECONDS_BETWEEN_LINES:
                reported = now
                left = f" of {total}, {max(total / done - 1, 0) * (now - start):.0f} s left" if total else ""
                log.info("%s: %d%s", label, done, left)
