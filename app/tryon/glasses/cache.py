"""Keeps aligned, simplified glasses on disk, so that a model or a photo is worked on only once.

An entry's key holds the content of the source, the sidecar's overrides and the code that made it, and
the entry lists the other files that were looked for. Any fault in the cache only means loading afresh.
"""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tryon.caching import DiskCache
from tryon.files.stored_array import StoredArray
from tryon.glasses.code_digest import loading_code_digest
from tryon.glasses.model import Glasses
from tryon.glasses.sidecar import Sidecar
from tryon.mesh.read.folder import ModelFolder
from tryon.mesh.read.limits import MAX_FILE_BYTES

_DISK = DiskCache("glasses", 2 << 30)


class _Stored(msgspec.Struct):
    lookups: list[tuple[str, str, str | None]]
    """Each reference, the sub-folder that it came from, and the digest of what it led to."""
    arrays: list[StoredArray]
    glasses: msgspec.Raw
    """With a number in `arrays` for each array, so that a shared texture is stored once."""


def cache_key(source: Path, sidecar: Sidecar, *others: Path | None) -> bytes:
    """`others` are further files that the pair is made from, which `source` doesn't refer to."""
    # Labels are put on after loading, so a new price or colourway costs nothing.
    unlabelled = msgspec.structs.replace(
        sidecar, name=None, shape=None, product_code=None, price=None, colourways={}, sizes={}
    )
    contents = [_digest(path) for path in (source, *others)]
    return msgspec.json.encode([loading_code_digest(), ascii(source.name), contents, unlabelled])


def read_cached(key: bytes, source: Path) -> Glasses | None:
    """None unless an entry is there, and every file that `source` refers to is as it was."""
    if (content := _DISK.get(key)) is None:
        return None
    with suppress(OSError, msgspec.DecodeError):
        stored = msgspec.msgpack.decode(content, type=_Stored)
        folder = ModelFolder(source)
        if any(_digest(folder.find(name, within)) != digest for name, within, digest in stored.lookups):
            return None
        arrays = [array.to_array() for array in stored.arrays]
        return msgspec.msgpack.decode(stored.glasses, type=Glasses, dec_hook=lambda _, number: arrays[number])
    return None


def write_cached(key: bytes, glasses: Glasses, folder: ModelFolder) -> None:
    arrays: dict[int, tuple[int, np.ndarray]] = {}

    def numbered(value: Any) -> Any:
        if isinstance(value, np.generic):
            return value.item()
        return arrays.setdefault(id(value), (len(arrays), value))[0]

    with suppress(OSError, UnicodeError):
        if folder.changed_since_read():
            return
        raw = msgspec.Raw(msgspec.msgpack.encode(glasses, enc_hook=numbered))
        lookups = [(name, within, _digest(path)) for (name, within), path in folder.lookups.items()]
        table = [StoredArray.of(array) for _, array in arrays.values()]
        _DISK.put(key, msgspec.msgpack.encode(_Stored(lookups, table, raw)))


def _digest(path: Path | None) -> str | None:
    if path is None:
        return None
    if path.stat().st_size > MAX_FILE_BYTES:
        return "too large to read"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
