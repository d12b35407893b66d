"""Lends pipelines to the threads that analyse a batch of files."""

from collections.abc import Iterator
from contextlib import contextmanager

from tryon.pipeline import Pipeline


class PipelinePool:
    """Starts with one pipeline, and copies it only when every one is lent out."""

    def __init__(self, first: Pipeline) -> None:
        self._first, self._idle = first, [first]

    @contextmanager
    def borrowed(self) -> Iterator[Pipeline]:
        """A pipeline that has forgotten every face, for its `analyse` alone."""
        try:
            pipeline = self._idle.pop()
        except IndexError:
            pipeline = self._first.fresh_copy()
            pipeline.load()
        pipeline.reset()
        try:
            yield pipeline
        finally:
            self._idle.append(pipeline)
