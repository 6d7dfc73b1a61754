"""Builds an encoder's ONNX graph from its weights.

The graph takes one sequence, without padding or mask. On a CPU a batch is no faster, and this way no
result can depend on its neighbours.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from search_agent.adapters.encoders.config import ModelConfig
from search_agent.adapters.encoders.onnx_file import FLOAT, GraphWriter
from search_agent.adapters.encoders.weights import Floats, Weights

_ROTATED_TOGETHER = 64
# Seven bits: with eight, the sums saturate on processors without VNNI.
_WEIGHT_LEVELS = 63
_NEVER_ZERO = 1e-12
_EMBEDDING_ROWS_AT_ONCE = 2048

_ATTENTION = "com.microsoft.MultiHeadAttention"


class Layers:
    """Each method adds the layer whose weights are called `name`, and returns the name of its result."""

    def __init__(self, graph: GraphWriter, weights: Weights, config: ModelConfig) -> None:
        self.graph = graph
        self.weights = weights
        self.config = config
        self._scaled: dict[str, tuple[str, str]] = {}

    def word_embedding(self, name: str, ids: str) -> str:
        graph, count = self.graph, self.config.vocab_size
        table = np.empty((count, self.config.hidden_size), np.int8)
        scales = np.empty((count, 1), np.float32)
        for first in range(0, count, _EMBEDDING_ROWS_AT_ONCE):
            rows = slice(first, first + _EMBEDDING_ROWS_AT_ONCE)
            table[rows], scales[rows] = _quantize(self.weights.read(f"{name}.weight", rows))
        vectors = graph.node("Cast", graph.node("Gather", graph.constant(table), ids), to=FLOAT)
        return graph.node("Mul", vectors, graph.node("Gather", graph.constant(scales), ids))

    def linear(self, name: str, value: str) -> str:
        """An int8 product, with a scale for each token and each channel.

        A few outliers would use up a token's scale, so both sides are first turned by one rotation, which
        spreads them and leaves the product as it is. MatMulNBits needs none, and takes nearly twice as long.
        """
        graph, weight = self.graph, self.weights.read(f"{name}.weight")
        outputs, inputs = weight.shape
        rotation = _hadamard(math.gcd(inputs, _ROTATED_TOGETHER))
        if value not in self._scaled:
            blocks = graph.node("Reshape", value, graph.integers([-1, len(rotation)]))
            turned = graph.node("MatMul", blocks, graph.constant(rotation))
            turned = graph.node("Reshape", turned, graph.integers([1, -1, inputs]))
            peaks = graph.node("GlobalMaxPool", graph.node("Abs", turned))
            peaks = graph.node("Add", peaks, graph.constant(np.array([_NEVER_ZERO], np.float32)))
            self._scaled[value] = graph.node("Div", turned, peaks), peaks
        scaled, peaks = self._scaled[value]
        turned_weight = (weight.reshape(-1, len(rotation)) @ rotation).reshape(outputs, inputs)
        levels, scales = _quantize(turned_weight, _WEIGHT_LEVELS)
        product = graph.node(
            "com.microsoft.DynamicQuantizeMatMul",
            scaled,
            graph.constant(np.ascontiguousarray(levels.T)),
            graph.constant(scales.ravel()),
        )
        return graph.node("Add", graph.node("Mul", product, peaks), self._parameter(f"{name}.bias"))

    def exact_linear(self, name: str, value: str) -> str:
        weight = self.graph.constant(self.weights.read(f"{name}.weight").T)
        return self.graph.node(
            "Add", self.graph.node("MatMul", value, weight), self._parameter(f"{name}.bias")
        )

    def norm(self, name: str, value: str) -> str:
        gain, bias = self._parameter(f"{name}.weight"), self._parameter(f"{name}.bias")
        return self.graph.node("LayerNormalization", value, gain, bias, epsilon=self.config.layer_norm_eps)

    def add_and_norm(self, name: str, value: str, residual: str) -> str:
        gain, bias = self._parameter(f"{name}.weight"), self._parameter(f"{name}.bias")
        operator = "com.microsoft.SkipLayerNormalization"
        return self.graph.node(operator, value, residual, gain, bias, epsilon=self.config.layer_norm_eps)

    def _parameter(self, name: str) -> str:
        return self.graph.constant(self.weights.read(name))


def _hadamard(size: int) -> Floats:
    matrix = np.ones((1, 1))
    while len(matrix) < size:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]]) / math.sqrt(2)
    return matrix.astype(np.float32)


def _quantize(values: Floats, levels: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Symmetric int8, with one scale for each vector along the last axis."""
    peaks = np.abs(values).max(axis=-1, keepdims=True)
    scales = np.maximum(peaks / levels, np.finfo(np.float32).tiny)
    return np.rint(values / scales).astype(np.int8), scales


class PlainAttention:
    """BERT's self-attention."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers

    def attend(self, name: str, askers: str, tokens: str) -> str:
        """What each of `askers`, the leading tokens or all of them, gathers from `tokens`."""
        layers = self._layers
        query = layers.linear(f"{name}.query", askers)
        key = layers.linear(f"{name}.key", tokens)
        value = layers.linear(f"{name}.value", tokens)
        return layers.graph.node(_ATTENTION, query, key, value, num_heads=layers.config.num_attention_heads)


class RelativeAttention:
    """DeBERTa-v3's: token i scores j by q(i)·k(j) + q(i)·k(d) + k(j)·q(d), where d embeds i - j."""

    def __init__(self, layers: Layers, positions: str) -> None:
        self._layers = layers
        graph, config = layers.graph, layers.config
        self._heads = config.num_attention_heads
        self._scale = 1 / math.sqrt(3 * config.hidden_size / self._heads)
        self._distance_vectors = _distance_vectors(layers.weights, config)

        distances = graph.node("Sub", graph.node("Unsqueeze", positions, graph.integers([1])), positions)
        table_rows = graph.node("Add", distances, graph.integers(config.max_tokens - 1))
        buckets = graph.node("Gather", graph.constant(_distance_buckets(config)), table_rows)

        # A short text reaches only the middle buckets, so the products with the others are left out.
        lowest, highest = (graph.node(extreme, buckets, keepdims=0) for extreme in ("ReduceMin", "ReduceMax"))
        one = graph.integers(1)
        self._reached = graph.node("Range", lowest, graph.node("Add", highest, one), one)
        self._buckets = graph.node(
            "Expand", graph.node("Sub", buckets, lowest), graph.integers([1, self._heads, 1, 1])
        )

    def attend(self, name: str, askers: str, tokens: str) -> str:
        """What each of `askers`, the leading tokens or all of them, gathers from `tokens`."""
        layers, graph = self._layers, self._layers.graph
        query = layers.linear(f"{name}.query_proj", askers)
        key = layers.linear(f"{name}.key_proj", tokens)
        value = layers.linear(f"{name}.value_proj", tokens)

        buckets = self._buckets if askers == tokens else self._rows_for(askers)
        by_query = graph.node("MatMul", self._split(query), self._projected(f"{name}.key_proj"))
        by_key = graph.node("MatMul", self._split(key), self._projected(f"{name}.query_proj"))
        bias = graph.node(
            "Add",
            graph.node("GatherElements", by_query, buckets, axis=3),
            graph.node("GatherElements", graph.node("Transpose", by_key, perm=[0, 1, 3, 2]), buckets, axis=2),
        )
        no_input_bias = no_mask = ""
        return graph.node(
            _ATTENTION,
            query,
            key,
            value,
            no_input_bias,
            no_mask,
            bias,
            num_heads=self._heads,
            scale=self._scale,
        )

    def _rows_for(self, askers: str) -> str:
        graph = self._layers.graph
        count = graph.node("Shape", askers, start=1, end=2)
        return graph.node("Slice", self._buckets, graph.integers([0]), count, graph.integers([2]))

    def _split(self, value: str) -> str:
        """From [1, token, hidden] to [1, head, token, feature]."""
        graph = self._layers.graph
        by_head = graph.node("Reshape", value, graph.integers([0, 0, self._heads, -1]))
        return graph.node("Transpose", by_head, perm=[0, 2, 1, 3])

    def _projected(self, name: str) -> str:
        """The distances as queries or keys, [head, feature, bucket]. No input changes them."""
        graph, weights = self._layers.graph, self._layers.weights
        vectors = self._distance_vectors @ weights.read(f"{name}.weight").T + weights.read(f"{name}.bias")
        by_head = (vectors * self._scale).reshape(len(vectors), self._heads, -1).transpose(1, 2, 0)
        return graph.node("Gather", graph.constant(by_head), self._reached, axis=2)


def _distance_vectors(weights: Weights, config: ModelConfig) -> Floats:
    vectors = weights.read("deberta.encoder.rel_embeddings.weight")
    centred = vectors - vectors.mean(axis=1, keepdims=True)
    normal: Floats = centred / np.sqrt(centred.var(axis=1, keepdims=True) + config.layer_norm_eps)
    gain, bias = (weights.read(f"deberta.encoder.LayerNorm.{part}") for part in ("weight", "bias"))
    return normal * gain + bias


def _distance_buckets(config: ModelConfig) -> NDArray[np.int64]:
    """The bucket of each distance from 1 - max_tokens up: exact when near, logarithmic when far."""
    distances = np.arange(1 - config.max_tokens, config.max_tokens)
    near = config.position_buckets // 2
    far = (
        config.max_relative_positions if config.max_relative_positions > 0 else config.max_position_embeddings
    )
    sizes = np.abs(distances)
    squeezed = near + np.ceil(
        np.log(np.maximum(sizes, near) / near) / math.log((far - 1) / near) * (near - 1)
    )
    buckets = np.where(sizes <= near, distances, np.sign(distances) * squeezed) + config.position_buckets
    return np.asarray(buckets.clip(0, 2 * config.position_buckets - 1), dtype=np.int64)


def add_model(layers: Layers, on_layer_done: Callable[[], None]) -> None:
    """From `ids` and `segments`, both [1, token], to `logits`: [1, token, 2] or [1, 1, label].

    A model without a head gives its last layer, [1, token, hidden].
    """
    graph, config = layers.graph, layers.config
    ids = graph.input("ids", [1, "tokens"])
    segments = graph.input("segments", [1, "tokens"])
    length = graph.node("Gather", graph.node("Shape", ids), graph.integers(1))
    positions = graph.node("Range", graph.integers(0), length, graph.integers(1))
    attention = RelativeAttention(layers, positions) if config.family == "deberta" else PlainAttention(layers)

    hidden = _embeddings(layers, ids, segments, positions)
    for index in range(config.num_hidden_layers):
        # A classifier reads only the first token, so its last layer need not compute the others.
        needs_all = config.finds_spans or config.is_bare or index < config.num_hidden_layers - 1
        askers = hidden if needs_all else graph.node("Gather", hidden, graph.integers([0]), axis=1)
        name = f"{config.prefix}encoder.layer.{index}"
        hidden = _feed_forward(
            layers, name, attention.attend(f"{name}.attention.self", askers, hidden), askers
        )
        on_layer_done()
    graph.output("logits", _head(layers, hidden), [1, "rows", "labels"])


def _embeddings(layers: Layers, ids: str, segments: str, positions: str) -> str:
    graph, config = layers.graph, layers.config
    name = f"{config.prefix}embeddings"
    total = layers.word_embedding(f"{name}.word_embeddings", ids)
    if config.position_biased_input:
        table = layers.weights.read(f"{name}.position_embeddings.weight", slice(config.first_position, None))
        total = graph.node("Add", total, graph.node("Gather", graph.constant(table), positions))
    if config.type_vocab_size > 0:
        table = layers.weights.read(f"{name}.token_type_embeddings.weight")
        known_segments = graph.node("Min", segments, graph.integers(len(table) - 1))
        total = graph.node("Add", total, graph.node("Gather", graph.constant(table), known_segments))
    return layers.norm(f"{name}.LayerNorm", total)


def _feed_forward(layers: Layers, name: str, gathered: str, residual: str) -> str:
    mixed = layers.linear(f"{name}.attention.output.dense", gathered)
    hidden = layers.add_and_norm(f"{name}.attention.output.LayerNorm", mixed, residual)
    widened = layers.graph.node("com.microsoft.Gelu", layers.linear(f"{name}.intermediate.dense", hidden))
    return layers.add_and_norm(
        f"{name}.output.LayerNorm", layers.linear(f"{name}.output.dense", widened), hidden
    )


def _head(layers: Layers, hidden: str) -> str:
    if layers.config.is_bare:
        return hidden
    if layers.config.finds_spans:
        return layers.exact_linear("qa_outputs", hidden)
    pooler, activation, classifier = {
        "bert": ("bert.pooler.dense", "Tanh", "classifier"),
        "roberta": ("classifier.dense", "Tanh", "classifier.out_proj"),
        "deberta": ("pooler.dense", "com.microsoft.Gelu", "classifier"),
    }[layers.config.family]
    return layers.exact_linear(classifier, layers.graph.node(activation, layers.exact_linear(pooler, hidden)))
