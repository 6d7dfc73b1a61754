"""The models that the encoder tests use, and what `transformers` computes with them.

The weights of the tiny models come from a seed, so only their shapes are stored. `scripts/record_logits.py`
imports this module and writes the other files in this folder.
"""

import json
import shutil
import unicodedata
import zlib
from functools import cache
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

DATA = Path(__file__).parent

ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "deberta-v2")
ROLES = ("ranker", "reader", "entailment")
PRETRAINED = {
    "cross-encoder/ms-marco-MiniLM-L6-v2": "ranker",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "ranker",
    "deepset/roberta-base-squad2": "reader",
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": "entailment",
}

FERRY = "The ferry Solveig was built in 1987 by Anders Vik. It carries 1,230 passengers and 80 cars."
FILLER = "Gulls follow the boats, and the tide turns twice a day. "
PAIRS = [
    ("Who built the ferry?", FERRY),
    ("How many passengers does the ferry carry?", FERRY),
    ("Who painted the lighthouse?", FERRY),
    (FERRY, "The ferry was built in 1992."),
    (FERRY, "A ferry carries cars."),
    ("Where is the café?", "🙂 Zoë's naïve café stands in São Paulo (Brazil)."),
    ("Кто построил паром?", "Паром построил Андерс Вик. 渡轮建于1987年。"),
    ("When was the ferry built?", FILLER * 14 + FERRY),
]
TEXTS = [
    FERRY,
    "functools.lru_cache(maxsize=128, typed=False) isn't thread_local!",
    "🙂 Zoë's cafe\u0301 in São Paulo costs €4.50 — “cheap”…",
    "Паром построил Андерс Вик. 渡轮建于1987年。",
    "The ﬁrst ½ of ＡＢＣ, İstanbul and Straße",
]

ROWS_KEPT = 24


def sample_rows(logits):
    """Evenly spaced rows, which keep the recording of a reader small."""
    return logits[:: -(-len(logits) // ROWS_KEPT)]


@cache
def recorded(name):
    return json.loads((DATA / f"{name}.json").read_bytes())


def seeded_tensor(name, shape):
    """Large enough for every tensor to move the logits. `RandomState` never changes its stream."""
    values = np.random.RandomState(zlib.crc32(name.encode())).standard_normal(shape)
    if name.endswith("LayerNorm.weight"):
        values = 1 + values / 5
    elif name.endswith("bias"):
        values /= 5
    elif "embeddings" not in name:
        values /= np.sqrt(shape[-1])
    return values.astype(np.float32)


def tiny_weights(architecture, role):
    recording = recorded(architecture)
    shapes = recording["shapes"] | recording[role]["shapes"]
    return {name: seeded_tensor(name, shape) for name, shape in shapes.items()}


def write_tiny_model(folder, architecture, role, **config_changes):
    """Fill `folder` as a publisher would, and return its name for `ModelLibrary`."""
    shutil.copytree(DATA / architecture, folder)
    config = recorded(architecture)[role]["config"] | config_changes
    (folder / "config.json").write_text(json.dumps(config), encoding="utf-8")
    save_file(tiny_weights(architecture, role), folder / "model.safetensors")
    return str(folder)


def spelled(text, words, offsets):
    """Each word as the offsets of its tokens give it. Those omit a dropped or merged accent."""
    spellings = []
    for word in words:
        start, end = offsets[word.first_token][0], offsets[word.end_token - 1][1]
        while end < len(text) and unicodedata.combining(text[end]):
            end += 1
        spellings.append(text[start:end].strip())
    return spellings
