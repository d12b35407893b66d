"""Tells a cut-off video from a whole one, by the bytes that its container says it has."""

from pathlib import Path
from typing import BinaryIO

import av.container

_HEAD_BYTES = 1 << 16
_MAX_AVI_CHUNKS = 10_000
_MATROSKA_SEGMENT = bytes.fromhex("18538067")
_ASF_FILE_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_ASF_BROADCAST = 1


def is_cut_off(container: av.container.InputContainer, path: Path) -> bool:
    """Stated durations would not do: a whole video may hold its last picture for any time.

    Streams, such as MTS, MPEG, Ogg and a browser's live WebM, state no size and may end anywhere.
    """
    ends = [
        entries[-1].pos + entries[-1].size
        for stream in container.streams
        if stream.type in ("video", "audio") and len(entries := stream.index_entries)
    ]
    if stated_size := _STATED_SIZES.get(container.format.name):
        with path.open("rb") as file:
            ends.append(stated_size(file))
    return max(ends, default=0) > path.stat().st_size


def _matroska_size(file: BinaryIO) -> int:
    head = file.read(_HEAD_BYTES)
    before, segment, rest = head.partition(_MATROSKA_SEGMENT)
    if not rest:
        return 0
    # The place of the first set bit gives the number's length. All ones mean "unknown".
    length = 9 - rest[0].bit_length()
    unknown = (1 << 7 * length) - 1
    size = int.from_bytes(rest[:length]) & unknown
    return 0 if size == unknown else len(before) + len(segment) + length + size


def _avi_size(file: BinaryIO) -> int:
    """Past a gigabyte, further RIFF chunks follow the first."""
    end = 0
    for _ in range(_MAX_AVI_CHUNKS):
        file.seek(end + end % 2)
        header = file.read(8)
        if not header.startswith(b"RIFF") or header[4:] == b"\xff" * 4:
            break
        end = file.tell() + int.from_bytes(header[4:], "little")
    return end


def _asf_size(file: BinaryIO) -> int:
    properties = file.read(_HEAD_BYTES).partition(_ASF_FILE_PROPERTIES)[2]
    size, flags = (int.from_bytes(field, "little") for field in (properties[24:32], properties[72:76]))
    return 0 if flags & _ASF_BROADCAST else size


_STATED_SIZES = {"matroska,webm": _matroska_size, "avi": _avi_size, "asf": _asf_size}
