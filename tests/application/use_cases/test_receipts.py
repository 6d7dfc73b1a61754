import hashlib
import json

import pytest

from search_agent import InvalidInput, audit
from search_agent.domain.answers import gate
from search_agent.domain.receipts.receipt import sealed
from tests.support.world import BORN_IN_WARSAW, CURIE, World, confirms, finds


async def receipt_of(world, result):
    async with world.agent() as agent:
        return await agent.runs.receipt(result.run_id)


@pytest.fixture
async def receipt():
    world = World(judge=BORN_IN_WARSAW)
    return await receipt_of(world, await world.ask())


def changed(receipt, path, change):
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    holder = receipt
    for step in steps:
        holder = holder[step]
    holder[last] = change(holder[last]) if callable(change) else change
    return receipt


def paris(text):
    return text.replace("Warsaw", "Paris")


def faults(receipt):
    return {(fault.kind, fault.place) for fault in audit(receipt).mismatches}


def test_it_has_the_result_with_the_page_texts_and_model_calls_beside_it(receipt):
    assert (receipt["format_version"], receipt["gate_version"]) == (2, gate.GATE_VERSION)
    assert receipt["result"]["short_answer"] == "Warsaw"
    assert [page["text"] for page in receipt["pages"]] == [CURIE.text]
    assert {call["request"]["step"] for call in receipt["model_calls"]} == {"plan", "judge"}
    assert audit(receipt).counts == {"pages": 1, "calls": 5, "quotes": 1, "statements": 1}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_another_layout_of_the_same_json_passes(receipt, encoding):
    text = json.dumps(receipt, indent=1, sort_keys=True).replace("\n", "\r\n").replace(": 0.0,", ": 0,")
    assert audit(text.encode(encoding)).consistent


@pytest.mark.parametrize(
    ("path", "change", "expected"),
    [
        ("pages.0.text", lambda text: text.replace("1934", "1935"), ("hash", "source s1")),
        ("pages", [], ("source", "source s1")),
        ("result.sources.0.sha256", "0" * 64, ("hash", "source s1")),
        ("result.sources.0.url", "https://nobel.example/", ("source", "source s1")),
        ("result.evidence.0.quote", paris, ("quote", "evidence e1")),
        ("result.evidence.0.start", lambda start: start + 1, ("quote", "evidence e1")),
        ("result.evidence.0.start", lambda start: start - len(CURIE.text), ("quote", "evidence e1")),
        ("result.evidence.0.context", "Proven facts", ("quote", "evidence e1")),
        ("result.evidence.0.link", "https://evil.example/", ("quote", "evidence e1")),
        ("result.evidence.0.source", "s9", ("reference", "evidence e1")),
        ("result.evidence", lambda evidence: evidence * 2, ("reference", "the result")),
        ("result.statements.0.text", paris, ("gate", "statement 1")),
        ("result.statements.0.text", "Marie Curie was born in 1868.", ("gate", "statement 1")),
        ("result.statements.0.block", "quote", ("quote", "statement 1")),
        ("result.statements.0.evidence", [], ("gate", "statement 1")),
        ("result.statements.0.evidence", ["e7"], ("reference", "statement 1")),
        ("result.short_answer", "Paris", ("gate", "the short answer")),
        ("result.claims.0.values.0.value", "Paris", ("gate", "claim 1")),
        ("result.text", paris, ("text", "the answer")),
        ("result.text", lambda text: text.replace("[1]", "[2]"), ("text", "the answer")),
        ("result.text", "", ("text", "statement 1")),
        ("model_calls.0.request.user", "Something else", ("hash", "model call 1")),
        ("model_calls.0.reply.text", "{}", ("hash", "model call 1")),
        ("fetches.0.reply.sha256", "0" * 64, ("hash", "fetch call 1")),
    ],
)
def test_a_change_is_named_even_if_the_receipt_is_sealed_anew(receipt, path, change, expected):
    assert expected in faults(sealed(changed(receipt, path, change)))


def test_a_page_rewritten_with_its_hashes_no_longer_matches_its_fetch(receipt):
    text = receipt["pages"][0]["text"] = CURIE.text.replace("1934", "1935")
    receipt["pages"][0]["sha256"] = receipt["result"]["sources"][0]["sha256"] = hashlib.sha256(
        text.encode()
    ).hexdigest()
    assert faults(sealed(receipt)) == {("source", "source s1")}


@pytest.mark.parametrize(
    "path", ["result.query", "result.sources.0.title", "result.usage.llm_calls", "later"]
)
def test_any_other_change_breaks_the_seal(receipt, path):
    assert faults(changed(receipt | {"later": 1}, path, lambda value: value * 2)) == {("hash", "the receipt")}


async def test_a_supported_claim_must_have_its_figures_in_its_quotes():
    world = World(judge=confirms(("born", "Warsaw")))
    receipt = await receipt_of(world, await world.check("Marie Curie was born in 1867."))
    changed(receipt, "result.claims.0.text", "Marie Curie was born in 1868.")
    assert faults(sealed(receipt)) == {("gate", "claim 1")}


async def test_the_verdict_that_a_reader_sees_must_be_the_claims():
    world = World()
    receipt = await receipt_of(world, await world.check("Marie Curie kept bees."))
    changed(receipt, "result.text", lambda text: text.replace("Not established", "Supported"))
    assert faults(sealed(receipt)) == {("text", "claim 1")}


def test_what_only_a_newer_gate_objects_to_is_a_warning(receipt, monkeypatch):
    monkeypatch.setitem(gate.STRICTER_SINCE, "name", receipt["gate_version"] + 1)
    outcome = audit(sealed(changed(receipt, "result.short_answer", "Paris")))
    assert outcome.consistent and "only a gate newer than" in outcome.warnings[0].message
    assert not audit(sealed(changed(receipt, "result.short_answer", "1868"))).consistent


def test_a_receipt_of_a_later_gate_with_more_fields_passes_with_a_note(receipt):
    receipt["result"]["added_later"] = receipt["added_later"] = 1
    outcome = audit(sealed(receipt | {"gate_version": 99}))
    assert outcome.consistent and "upgrade" in outcome.warnings[0].message


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: text[:5], "truncated"),
        (lambda text: "", "is empty"),
        (lambda text: "[1]", "not a receipt"),
        (lambda text: "[" * 100_000, "nested too deeply"),
        (lambda text: json.dumps(json.loads(text)["result"]), "runs export"),
        (lambda text: text.replace('"format_version": 2', '"format_version": 3'), "newer format 3"),
        (lambda text: text.replace('"pages"', '"leaves"'), "damaged at pages"),
        (lambda text: text.replace('"query":', '"query": "Another", "query":'), "a field twice"),
        (lambda text: text.replace("Passy", "\\ud800"), "damaged"),
    ],
)
def test_what_is_not_a_whole_receipt_is_refused(receipt, tmp_path, spoil, why):
    (tmp_path / "receipt.json").write_text(spoil(json.dumps(receipt)))
    with pytest.raises(InvalidInput, match=why):
        audit(tmp_path / "receipt.json")


async def test_it_records_the_checker_and_its_scores(checker):
    checker.score = 0.83
    world = World(judge=BORN_IN_WARSAW)
    receipt = await receipt_of(world, await world.ask())
    check = {"checker": "stand-in", "score": 0.83, "threshold": 0.5}
    assert receipt["result"]["statements"][0]["meaning"] == receipt["result"]["short_answer_meaning"] == check
    assert (audit(receipt).backing, audit(receipt).checkers) == ({"entailed": 1}, ("stand-in",))


async def test_a_value_that_is_repeated_as_the_users_must_be_in_the_question():
    said = "She was not born in 1870, but on 7 November 1867."
    world = World(judge=finds("Warsaw", "1867", said))
    receipt = await receipt_of(world, await world.ask("When was Marie Curie born, if not in 1870?"))
    assert receipt["result"]["statements"][0]["text"] == said
    receipt["result"]["query"] = receipt["result"]["interpreted_query"] = "When was Marie Curie born?"
    assert faults(sealed(receipt)) == {("gate", "statement 1")}
