"""Spreads work that releases the GIL over every core."""

import functools
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import cv2

Item = TypeVar("Item")
Result = TypeVar("Result")


def core_count() -> int:
    """The cores that this process may use, within a container's limit."""
    return cv2.getNumberOfCPUs()


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results in order. Whatever has not started is dropped on an error or Ctrl-C."""
    return _pool().map(work, items)


def over_ranges(work: Callable[[int, int], object], count: int, chunk: int) -> None:
    """Call `work(start, stop)` on chunks that together cover `range(count)`."""
    if count <= chunk:
        work(0, count)
    else:
        list(in_parallel(lambda start: work(start, min(start + chunk, count)), range(0, count, chunk)))


@functools.cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(core_count(), thread_name_prefix="train")
