"""Reads back the part of ONNX that `onnx_file` writes."""

import struct
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from search_agent.adapters.encoders.onnx_file import ELEMENT_TYPES, Attribute

_TYPE_NAMES = {number: name for name, number in ELEMENT_TYPES.items()}


class Node(NamedTuple):
    kind: str
    inputs: list[str]
    """An optional input that is left out has an empty name."""
    result: str
    attributes: dict[str, Attribute]


def read_graph(path: Path) -> tuple[list[Node], dict[str, NDArray[Any]]]:
    """The nodes, each after those that it reads, and the constants by name."""
    graph = _message(_message(path.read_bytes())[7][0])
    tensors = map(_message, graph[5])
    return list(map(_node, graph[1])), {one[8][0].decode(): _array(one, path.parent) for one in tensors}


def _node(encoded: bytes) -> Node:
    node = _message(encoded)
    attributes = {one[1][0].decode(): one[8] or (one[2] or one[3])[0] for one in map(_message, node[5])}
    return Node(node[4][0].decode(), [name.decode() for name in node[1]], node[2][0].decode(), attributes)


def _array(tensor: dict[int, list[Any]], folder: Path) -> NDArray[Any]:
    kind, shape = _TYPE_NAMES[tensor[2][0]], tuple(tensor[1])
    if tensor[9]:
        return np.frombuffer(tensor[9][0], kind).reshape(shape)
    place = {entry[1][0].decode(): entry[2][0].decode() for entry in map(_message, tensor[13])}
    return np.asarray(np.memmap(folder / place["location"], kind, "r", int(place["offset"]), shape))


def _message(encoded: bytes) -> dict[int, list[Any]]:
    """The values of each field, by its number."""
    fields: dict[int, list[Any]] = defaultdict(list)
    at = 0
    while at < len(encoded):
        key, at = _varint(encoded, at)
        number, wire_type = divmod(key, 8)
        if wire_type == 5:
            value, at = struct.unpack_from("<f", encoded, at)[0], at + 4
        elif wire_type == 2:
            length, at = _varint(encoded, at)
            value, at = encoded[at : at + length], at + length
        else:
            value, at = _varint(encoded, at)
        fields[number].append(value)
    return fields


def _varint(encoded: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while encoded[at] & 0x80:
        value, shift, at = value | (encoded[at] & 0x7F) << shift, shift + 7, at + 1
    return value | encoded[at] << shift, at + 1
