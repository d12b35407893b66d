"""Learns from each batch several times, since on a CPU making one costs as much as learning from it."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import TypeVar

Batch = TypeVar("Batch")

_BATCHES_BETWEEN_USES = 24


def replayed(draw: Callable[[], Batch], vary: Callable[[Batch], Batch], uses: int) -> Iterator[Batch]:
    """Endless batches. Each comes up to `uses` times, far apart, and goes through `vary` in between."""
    waiting: list[deque[Batch]] = [deque() for _ in range(uses - 1)]
    while True:
        yield (batch := draw())
        for queue in waiting:
            queue.append(batch)
            if len(queue) <= _BATCHES_BETWEEN_USES:
                break
            yield (batch := vary(queue.popleft()))
