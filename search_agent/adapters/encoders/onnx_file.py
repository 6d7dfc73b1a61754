"""Writes ONNX files. The format is protobuf; the field numbers are those of `onnx.proto`."""

import struct
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

Attribute = int | float | Sequence[int]
Shape = Sequence[int | str]

_IR_VERSION = 8
_OPERATOR_SETS = {"": 17, "com.microsoft": 1}
ELEMENT_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}
FLOAT = ELEMENT_TYPES["float32"]

# A tensor can be mapped into memory only from a page boundary, and Windows has the largest: 64 KiB.
_ALIGNMENT = 1 << 16


class GraphWriter:
    """Collects a graph's nodes. Large tensors go straight to `data`, a file named `data_name` beside it."""

    def __init__(self, data: BinaryIO, data_name: str) -> None:
        self._data = data
        self._data_name = data_name
        self._parts: list[bytes] = []

    def input(self, name: str, shape: Shape) -> str:
        self._parts.append(_field(11, _value_info(name, "int64", shape)))
        return name

    def output(self, name: str, value: str, shape: Shape) -> None:
        self._parts.append(_field(1, _field(1, value) + _field(2, name) + _field(4, "Identity")))
        self._parts.append(_field(12, _value_info(name, "float32", shape)))

    def constant(self, array: NDArray[Any]) -> str:
        name = self._new_name("constant")
        tensor = _fields(1, array.shape) + _field(2, ELEMENT_TYPES[array.dtype.name]) + _field(8, name)
        tensor += _field(9, array.tobytes()) if array.nbytes < _ALIGNMENT else self._store(array)
        self._parts.append(_field(5, tensor))
        return name

    def integers(self, values: int | Sequence[int]) -> str:
        return self.constant(np.array(values, dtype=np.int64))

    def node(self, operator: str, *inputs: str, **attributes: Attribute) -> str:
        """Add an operator, such as `Add` or `com.microsoft.Gelu`, and return the name of its result."""
        domain, _, kind = operator.rpartition(".")
        result = self._new_name(kind)
        node = _fields(1, inputs) + _field(2, result) + _field(3, result) + _field(4, kind)
        node += _fields(5, [_attribute(name, value) for name, value in attributes.items()])
        self._parts.append(_field(1, node + _field(7, domain)))
        return result

    def serialize(self) -> bytes:
        graph = _field(2, "encoder") + b"".join(self._parts)
        operator_sets = [_field(1, domain) + _field(2, version) for domain, version in _OPERATOR_SETS.items()]
        return _field(1, _IR_VERSION) + _field(7, graph) + _fields(8, operator_sets)

    def _new_name(self, kind: str) -> str:
        return f"{kind}_{len(self._parts)}"

    def _store(self, array: NDArray[Any]) -> bytes:
        self._data.write(bytes(-self._data.tell() % _ALIGNMENT))
        place = {"location": self._data_name, "offset": self._data.tell(), "length": array.nbytes}
        self._data.write(np.ascontiguousarray(array).data)
        return _external_data(place)


def _external_data(place: Mapping[str, object]) -> bytes:
    entries = [_field(1, key) + _field(2, str(value)) for key, value in place.items()]
    return _fields(13, entries) + _field(14, 1)


def _value_info(name: str, element_type: str, shape: Shape) -> bytes:
    dimensions = [_field(2 if isinstance(size, str) else 1, size) for size in shape]
    tensor_type = _field(1, ELEMENT_TYPES[element_type]) + _field(2, _fields(1, dimensions))
    return _field(1, name) + _field(2, _field(1, tensor_type))


def _attribute(name: str, value: Attribute) -> bytes:
    if isinstance(value, float):
        return _field(1, name) + _field(2, value) + _field(20, 1)
    if isinstance(value, int):
        return _field(1, name) + _field(3, value) + _field(20, 2)
    return _field(1, name) + _fields(8, value) + _field(20, 7)


def _fields(number: int, values: Sequence[int | str | bytes]) -> bytes:
    return b"".join(_field(number, value) for value in values)


def _field(number: int, value: int | float | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    payload = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(payload)) + payload


def _varint(value: int) -> bytes:
    value %= 1 << 64
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*encoded, value])
