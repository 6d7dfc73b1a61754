"""A model in the form that runs: a folder with its graph, int8 weights, tokenizer and configuration."""

import itertools
import os
import threading
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from search_agent.adapters.encoders.config import Files, ModelConfig, Role, first_line
from search_agent.adapters.encoders.graph import Layers, add_model
from search_agent.adapters.encoders.numpy_session import NumpySession
from search_agent.adapters.encoders.onnx_file import GraphWriter, read_graph
from search_agent.adapters.encoders.tokenizer import Pair, PairTokenizer, tokenizer_json
from search_agent.adapters.encoders.weights import Floats, Weights
from search_agent.adapters.system.threads import usable_cores
from search_agent.ports.errors import ModelUnavailable

BUILDER_VERSION = 2
"""Raise it with any change to what `build_encoder` writes, so that cached models are built again."""

_MAX_THREADS = 8


def build_encoder(files: Files, role: Role, folder: Path, report: Callable[[int, int], None]) -> None:
    """Convert a model's published `files`, reporting the steps done and their total."""
    config = ModelConfig.read(files["config.json"], role)
    weights = Weights(files["model.safetensors"])
    steps = itertools.count()

    def step() -> None:
        report(next(steps), config.num_hidden_layers + 2)

    step()
    (folder / "config.json").write_text(config.model_dump_json(), encoding="utf-8")
    (folder / "tokenizer.json").write_text(tokenizer_json(files), encoding="utf-8")
    step()
    with (folder / "weights.bin").open("wb") as data:
        graph = GraphWriter(data)
        add_model(Layers(graph, weights, config), step)
    (folder / "graph.onnx").write_bytes(graph.serialize())
    step()


class Encoder:
    def __init__(self, name: str, role: Role, folder: Path) -> None:
        self._name = name
        self._folder = folder
        self.config = ModelConfig.read(folder / "config.json", role)
        self.tokenizer = PairTokenizer(folder / "tokenizer.json", max_tokens=self.config.max_tokens)
        self._session = _open_session(folder / "graph.onnx")
        # One run already uses every core; several at once would only multiply the memory.
        self._running = threading.Lock()

    def logits(self, pair: Pair) -> Floats:
        """A row of start and end logits for each token, or a classifier's single row."""
        inputs = {"ids": np.array([pair.ids], np.int64), "segments": np.array([pair.segments], np.int64)}
        try:
            with self._running:
                logits: Floats = self._session.run(None, inputs)[0][0]
        except Exception as error:  # ONNX Runtime's errors have no narrower base.
            raise self._failure(first_line(error)) from error
        if not np.isfinite(logits).all():
            raise self._failure("its output is not a number")
        return logits

    def word_vectors(self, tokens: Sequence[int] | slice) -> Floats:
        """What the model's first layer makes of each token."""
        levels, scales = self._word_table
        return np.asarray(levels[tokens] * scales[tokens])

    @cached_property
    def _word_table(self) -> list[Any]:
        nodes, constants = read_graph(self._folder / "graph.onnx")
        return [constants[node.inputs[0]] for node in nodes if node.inputs[1:] == ["ids"]]

    def _failure(self, reason: str) -> ModelUnavailable:
        return ModelUnavailable(f"The model {self._name} failed ({reason}); choose another model.")


def _open_session(path: Path) -> Any:
    # ONNX Runtime reports to Microsoft unless this is set before it is imported.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    try:
        import onnxruntime
    except ImportError:
        return NumpySession(path)

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4  # Errors are raised; they need not be printed too.
    options.enable_mem_pattern = False  # It plans for one input length.
    # Left to itself, ONNX Runtime pins a thread to each core of the host, whatever this process may use.
    options.intra_op_num_threads = min(usable_cores(), _MAX_THREADS)
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
