"""Checks on files to be read, and writing that never leaves half a file."""

import itertools
import os
import secrets
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tryon.errors import InputError


def require_file(path: Path, kind: str, max_bytes: int | None = None) -> None:
    """Refuse `path` unless it is a readable file of a usable size. `kind` reads like "a photo"."""
    try:
        status = path.stat()
    except OSError as error:
        missing = isinstance(error, FileNotFoundError | NotADirectoryError)
        cause = "no such file" if missing else f"it cannot be reached ({error.strerror})"
        raise InputError(path, cause, f"Check the path to {kind}.") from error
    except ValueError as error:
        raise InputError(path, "no file can have this name", f"Check the path to {kind}.") from error
    if not stat.S_ISREG(status.st_mode):
        raise InputError(path, "this is not a file", f"Give the path to {kind}.")
    if not os.access(path, os.R_OK):
        raise InputError(path, "the file may not be read", "Change its permissions.")
    size = status.st_size
    if size == 0:
        raise InputError(path, "the file is empty", f"Give {kind}, or copy this one again.")
    if max_bytes is not None and size > max_bytes:
        raise InputError(path, f"the file is over the limit of {max_bytes >> 20} MB", "Use a smaller one.")


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Refuse any output that is one of the inputs, under whatever name."""

    def identity(path: Path) -> tuple[int, int] | None:
        try:
            status = path.stat()
        except OSError:  # Whatever reads or writes it will say why.
            return None
        return status.st_dev, status.st_ino

    taken = set(map(identity, inputs)) - {None}
    for output in outputs:
        if identity(output) in taken:
            raise InputError(output, "this would overwrite an input", "Choose another output name.")


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` only once it is whole."""
    with draft_beside(path) as draft:
        if path.exists() and not path.is_file():
            raise InputError(path, "this is not an ordinary file", "Give a file name to write to.")
        yield draft
        _flush(draft)
        with suppress(OSError):  # A private file stays private.
            shutil.copymode(path, draft)
        draft.replace(path)


def write_atomically(path: Path, content: bytes) -> None:
    with atomic_path(path) as draft:
        draft.write_bytes(content)


def write_new(path: Path, write: Callable[[Path], object]) -> Path:
    """Have `write` fill a draft, and give that the first free name from `path` on, which is returned."""
    with draft_beside(path) as draft:
        write(draft)
        return publish(draft, path)


def publish(draft: Path, path: Path) -> Path:
    """The name is claimed only once the file is whole, so that two saves at once replace nothing."""
    while True:
        with suppress(FileExistsError):
            (name := unused_path(path)).touch(exist_ok=False)
            return draft.replace(name)


def unused_path(path: Path) -> Path:
    """Return `path`, or the first of "name-2", "name-3"... that names nothing yet."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    return next(name for name in itertools.chain([path], numbered) if not os.path.lexists(name))


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """A hidden name that is gone after the block. A failure to write it is reported as that of `path`."""
    # The suffix stays, because writers choose their format by it.
    draft = path.with_name(f".draft-{secrets.token_hex(6)}{path.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield draft
    except InputError as error:
        if error.source != draft:
            raise
        raise InputError(path, error.cause, error.remedy) from error
    except OSError as error:
        cause = f"cannot be written ({error.strerror or error})"
        raise InputError(path, cause, "Choose a folder that is writable and has room.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
