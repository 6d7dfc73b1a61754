"""Whatever is done to a receipt, the audit gives a report or a refusal. TEST_FUZZ_EXAMPLES digs deeper."""

import copy
import json
import os
import random
from contextlib import suppress
from pathlib import Path

import pytest

from search_agent import InvalidInput, audit
from search_agent.domain.receipts.receipt import FORMAT_VERSION, sealed

SAMPLES = sorted((Path(__file__).parents[2] / "data" / "runs").glob(f"receipt-{FORMAT_VERSION}-*.json"))
ROUNDS = 15 * int(os.environ.get("TEST_FUZZ_EXAMPLES", "10"))
ODD_VALUES = [
    *(None, True, 0, -1, 10**30, 1e308, float("nan"), [], {}, [[]], [None], {"url": []}, ["e1", "e999"]),
    *("", " ", "\0", "\ud800", "{0}{x}", "e1", "s1", "c1", "s" + "9" * 5000, "zz", "9" * 400, "[1]", "| a |"),
    *("http://[", "http://a:b/", "file:///", "0001-01-01", "9999-12-31", "computed", "cell", "converted"),
]


def places(value):
    """Each container, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mutate(receipt, chance):
    # By name first, or the many quotes would crowd out the rare fields.
    by_name = {}
    for holder, key in places(receipt):
        by_name.setdefault(key if isinstance(key, str) else type(holder[key]), []).append((holder, key))
    holder, key = chance.choice(alike := chance.choice(list(by_name.values())))
    other, other_key = chance.choice(alike)
    match chance.randrange(5), holder[key]:
        case 0, _:
            del holder[key]
        case 1, _:
            holder[key] = copy.deepcopy(other[other_key])
        case 2, str(value) | list(value):
            holder[key] = value[chance.randrange(len(value) + 1) :] + value[: chance.choice((0, len(value)))]
        case _:
            holder[key] = copy.deepcopy(chance.choice(ODD_VALUES))


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_change_never_passes_and_a_new_seal_breaks_nothing(sample):
    original = json.loads(text := sample.read_text("utf-8"))
    for seed in range(ROUNDS):
        receipt, chance = json.loads(text), random.Random(seed)
        for _ in range(chance.choice((1, 1, 3))):
            mutate(receipt, chance)
        try:
            with suppress(InvalidInput):
                assert audit(receipt).consistent <= (receipt == original)
                audit(sealed(receipt)).model_dump_json()
        except Exception as error:
            error.add_note(f"Seed {seed}")
            raise
