"""A NumPy array as a field of a MessagePack record."""

import msgspec
import numpy as np


class StoredArray(msgspec.Struct, array_like=True):
    kind: str
    shape: tuple[int, ...]
    data: bytes

    @classmethod
    def of(cls, array: np.ndarray) -> "StoredArray":
        return cls(array.dtype.str, array.shape, array.tobytes())

    def to_array(self) -> np.ndarray:
        """A writable copy."""
        return np.frombuffer(self.data, self.kind).reshape(self.shape).copy()
