"""Bounded caches, in memory and on disk. Both drop what was used longest ago."""

import functools
import hashlib
import os
import weakref
import zlib
from collections import OrderedDict
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, Generic, TypeVar, cast

from tryon.errors import InputError
from tryon.files.atomic import draft_beside
from tryon.locations import user_cache_folder

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")
Function = TypeVar("Function", bound=Callable[..., Any])

_BLOCK_BYTES = 4096
_CHECKSUM_BYTES = 4
_TRIMS_PER_FILL = 16


class LruCache(Generic[Key, Value]):
    """Holds values whose weights sum to at most `capacity`, or else the newest `at_least` of them.

    `release` is called on each value that is dropped, replaced or cleared.
    """

    def __init__(
        self,
        capacity: float,
        *,
        weigh: Callable[[Key, Value], float] = lambda key, value: 1,
        release: Callable[[Value], object] = lambda value: None,
        at_least: int = 1,
    ) -> None:
        self._capacity, self._weigh, self._release, self._at_least = capacity, weigh, release, at_least
        self._kept: OrderedDict[Key, tuple[Value, float]] = OrderedDict()
        self._weight = 0.0

    def __len__(self) -> int:
        return len(self._kept)

    def __contains__(self, key: Key) -> bool:
        return key in self._kept

    def get(self, key: Key) -> Value | None:
        """The value, which now counts as the newest, or None."""
        if key not in self._kept:
            return None
        self._kept.move_to_end(key)
        return self._kept[key][0]

    def get_or_make(self, key: Key, make: Callable[[Key], Value]) -> Value:
        if (value := self.get(key)) is None:
            self.put(key, value := make(key))
        return value

    def put(self, key: Key, value: Value) -> None:
        self.discard(key)
        weight = self._weigh(key, value)
        self._kept[key] = value, weight
        self._weight += weight
        while self._weight > self._capacity and len(self._kept) > self._at_least:
            self.discard(next(iter(self._kept)))

    def discard(self, key: Key) -> None:
        if key in self._kept:
            value, weight = self._kept.pop(key)
            self._weight -= weight
            self._release(value)

    def clear(self) -> None:
        for key in reversed(list(self._kept)):
            self.discard(key)


def while_alive(size: int) -> Callable[[Function], Function]:
    """Like `lru_cache`, with `size` results for each first argument, which go when that object does."""

    def decorate(function: Function) -> Function:
        caches: weakref.WeakKeyDictionary[object, Callable[..., object]] = weakref.WeakKeyDictionary()

        @functools.wraps(function)
        def cached(owner: object, *others: Hashable) -> object:
            if (cache := caches.get(owner)) is None:
                held = weakref.ref(owner)
                cache = caches[owner] = functools.lru_cache(size)(lambda *rest: function(held(), *rest))
            return cache(*others)

        return cast(Function, cached)

    return decorate


class DiskCache:
    """Bytes by key, in the folder `name` of the user's cache, within about `max_bytes`.

    Any number of processes may share it. A damaged entry or a full disk only means a miss.
    """

    def __init__(self, name: str, max_bytes: int) -> None:
        self.name, self.max_bytes = name, max_bytes
        self._bytes_until_trim = 0

    def path_for(self, key: bytes) -> Path:
        return user_cache_folder() / self.name / hashlib.sha256(key).hexdigest()[:32]

    def get(self, key: bytes) -> memoryview | None:
        path = self.path_for(key)
        try:
            stored = memoryview(path.read_bytes())
        except OSError:
            return None
        content = stored[_CHECKSUM_BYTES:]
        if stored[:_CHECKSUM_BYTES] != _checksum(content):
            return None
        with suppress(OSError):
            os.utime(path)
        return content

    def put(self, key: bytes, content: bytes) -> None:
        path = self.path_for(key)
        with suppress(OSError, InputError):
            with draft_beside(path) as draft:
                draft.write_bytes(_checksum(content) + content)
                draft.replace(path)
            # Trimming lists the whole folder, so it is not done for every entry.
            self._bytes_until_trim -= len(content) + _BLOCK_BYTES
            if self._bytes_until_trim < 0:
                self._bytes_until_trim = self.max_bytes // _TRIMS_PER_FILL
                self._trim(path.parent)

    def _trim(self, folder: Path) -> None:
        entries = [(entry.stat(), entry) for entry in folder.iterdir()]
        room = self.max_bytes
        for status, entry in sorted(entries, key=lambda pair: -pair[0].st_mtime_ns):
            room -= max(status.st_size, _BLOCK_BYTES)
            if room < 0:
                entry.unlink(missing_ok=True)


def _checksum(content: bytes | memoryview) -> bytes:
    # The leading byte keeps a file of zeros from passing as an empty entry.
    return zlib.crc32(content, zlib.crc32(b"\1")).to_bytes(_CHECKSUM_BYTES)
