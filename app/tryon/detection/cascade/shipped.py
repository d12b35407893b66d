"""Opens the shipped cascades from a cache, since parsing their XML would be a tenth of every start."""

import functools
from pathlib import Path

import msgspec

from tryon.caching import DiskCache
from tryon.detection.cascade.files import MAX_BYTES, open_scanner
from tryon.detection.scan import kernels, scanner
from tryon.detection.scan.scanner import PackedScanner, WindowScanner
from tryon.files.checks import require_file
from tryon.files.stored_array import StoredArray

_DISK = DiskCache("cascades", 4 << 20)


class _Stored(msgspec.Struct):
    window: tuple[int, int, float | None]
    arrays: list[StoredArray]
    counts: bool


@functools.cache
def open_shipped(path: Path) -> WindowScanner:
    """Scans as `open_scanner(path)` does. A change to the file, or to how it is packed, renews the entry."""
    require_file(path, "a cascade", MAX_BYTES)
    key = b"".join(Path(str(file)).read_bytes() for file in (path, scanner.__file__, kernels.__file__))
    if content := _DISK.get(key):
        stored = msgspec.msgpack.decode(content, type=_Stored)
        arrays = [array.to_array() for array in stored.arrays]
        return PackedScanner(kernels.PackedCascade._make([*arrays, stored.counts]), *stored.window)
    opened = open_scanner(path)
    if isinstance(opened, PackedScanner):
        table = [StoredArray.of(array) for array in opened.packed[:-1]]
        window = opened.width, opened.height, opened.spans
        _DISK.put(key, msgspec.msgpack.encode(_Stored(window, table, opened.packed.counts)))
    return opened
