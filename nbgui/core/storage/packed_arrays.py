"""Writes and reads `arrays.bin`, which holds the arrays that a model's JSON points at. See docs/model-format.md."""

import math
from io import BytesIO
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from nbgui.core.data.limits import MAX_CLASSES
from nbgui.core.features.sparse_counts import Cells

Pointer: TypeAlias = dict[str, Any]

_TYPES = {"uint8": "<u1", "uint16": "<u2", "uint32": "<u4", "float64": "<f8"}
_FLOAT = np.dtype("<f8")
_PLACES = ("classes", "starts")
_FEWEST_NARROWED = 1000  # numbers; in a shorter array, looking would cost more than it saves


class ArrayWriter:
    def __init__(self) -> None:
        self.content = BytesIO()
        self._written: dict[int, tuple[object, Pointer]] = {}

    def pack(self, array: Any) -> Pointer:
        """Append an array of numbers or strings, and return its pointer. A long one that recurs is written once."""
        if isinstance(array, np.ndarray) and array.size < _FEWEST_NARROWED:
            return self._floats(array)
        if id(array) not in self._written:
            self._written[id(array)] = (array, self._pack_new(array))
        return self._written[id(array)][1]

    def _pack_new(self, array: Any) -> Pointer:
        if isinstance(array, np.ndarray):
            return self._narrowed(array)
        if isinstance(array, pa.StringArray):
            return self._strings(array)
        parts = {"starts": array.indptr, "classes": array.indices, "counts": array.data}
        return {"shape": array.shape} | {name: self._narrowed(part) for name, part in parts.items()}

    def _floats(self, array: NDArray[Any]) -> Pointer:
        pointer = {"at": self.content.tell(), "shape": array.shape}
        self.content.write((array if array.dtype is _FLOAT else array.astype(_FLOAT)).tobytes())
        return pointer

    def _narrowed(self, array: NDArray[Any]) -> Pointer:
        """Write whole numbers in the smallest type that holds them, which leaves far less to compress."""
        if not 0 <= array.min(initial=0) <= (most := array.max(initial=0)) < 2**32:
            return self._floats(array)
        name = np.min_scalar_type(int(most)).name
        whole = array.astype(_TYPES[name])
        if not np.array_equal(whole, array):
            return self._floats(array)
        pointer = {"at": self.content.tell(), "shape": array.shape, "type": name}
        self.content.write(whole.tobytes())
        return pointer

    def _strings(self, array: pa.StringArray) -> Pointer:
        pointer = {"at": self.content.tell(), "strings": len(array)}
        _, offset_buffer, text = array.buffers()
        offsets = np.frombuffer(offset_buffer, np.int32)[array.offset : array.offset + len(array) + 1]
        self.content.write((offsets - offsets[0]).astype("<i4").tobytes())
        self.content.write(text[offsets[0] : offsets[-1]] if len(array) else b"")
        return pointer


class ArrayReader:
    def __init__(self, content: bytes) -> None:
        self._content = content

    def unpack(self, kind: Any, pointer: Any) -> Any:
        """Read the array of this type at a pointer. Raises `ValueError`, among others, if the two do not fit."""
        if kind is pa.StringArray:
            return self._strings(pointer)
        if kind is Cells and "starts" in pointer:
            return self._sparse(pointer)
        return self._floats(pointer)

    def _numbers(self, pointer: Pointer) -> NDArray[Any]:
        shape = pointer["shape"]
        if not all(isinstance(size, int) and size >= 0 for size in shape):
            raise ValueError("not a shape")
        stored = _TYPES[pointer.get("type", "float64")]
        return np.frombuffer(self._content, stored, math.prod(shape), pointer["at"]).reshape(shape)

    def _floats(self, pointer: Pointer) -> NDArray[np.float64]:
        values = self._numbers(pointer).astype(np.float64)
        if not np.isfinite(values).all():
            raise ValueError("a number is not finite")
        return values

    def _sparse(self, pointer: Pointer) -> Cells:
        from scipy.sparse import csc_array

        classes, labels = pointer["shape"]
        if classes > MAX_CLASSES:
            raise ValueError("too many classes")
        rows, starts = (self._numbers(pointer[name]).astype(np.int32, casting="same_kind") for name in _PLACES)
        cells = csc_array((self._floats(pointer["counts"]), rows, starts), shape=(classes, labels))
        if (np.diff(starts) < 0).any():  # SciPy checks this only where something is stored
            raise ValueError("starts must rise")
        cells.check_format()
        cells.sum_duplicates()
        return cells

    def _strings(self, pointer: Pointer) -> pa.StringArray:
        if pointer["strings"] < 0:
            raise ValueError("not a length")
        offsets = np.frombuffer(self._content, "<i4", pointer["strings"] + 1, pointer["at"]).astype(np.int32)
        text = pa.py_buffer(self._content)[pointer["at"] + offsets.nbytes :]
        labels = pa.StringArray.from_buffers(pointer["strings"], pa.py_buffer(offsets), text)
        labels.validate(full=True)
        return labels
