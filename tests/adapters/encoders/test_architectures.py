"""Tiny seeded models of each architecture, compared with what `transformers` computes."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors.numpy import save_file

from search_agent.adapters.encoders.config import files_in
from search_agent.adapters.encoders.encoder import Encoder, build_encoder
from search_agent.adapters.encoders.heads import CrossEncoder, EntailmentModel, SpanReader
from search_agent.adapters.encoders.tokenizer import PairTokenizer, tokenizer_json
from search_agent.adapters.encoders.words import encode_words
from tests.data.encoders import models
from tests.data.encoders.models import ARCHITECTURES, FERRY, FILLER, PAIRS, ROLES, TEXTS, recorded

INT8_ERROR = 0.08
AWKWARD_PIECES = [
    *("ferry", "1,230", ".", "(", " ", " ", "\n", "\t", "\xa0", "\u3000", "\u200b", "\u200d", "\xad", "\x00"),
    *(
        "\x1b",
        "\x1f",
        "\x85",
        "\ud800",
        "\ufeff",
        "é",
        "\u0301",
        "ﬁ",
        "İ",
        "🙂",
        "渡",
        "Вик",
        "▁",
        "[SEP]",
        "</s>",
    ),
]
awkward_texts = st.lists(st.sampled_from(AWKWARD_PIECES) | st.characters(), max_size=40).map("".join)
each_architecture = pytest.mark.parametrize("architecture", ARCHITECTURES)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    @cache
    def load(architecture, role):
        source, built = tmp_path_factory.mktemp("source") / "model", tmp_path_factory.mktemp("built")
        models.write_tiny_model(source, architecture, role)
        build_encoder(files_in(source), role, built, lambda done, total: None)
        return Encoder(architecture, role, built)

    return load


@each_architecture
@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("only_numpy", [False, True])
def test_ids_and_logits_are_those_of_transformers(tiny, architecture, role, only_numpy, monkeypatch):
    if only_numpy:
        monkeypatch.setitem(sys.modules, "onnxruntime", None)
    encoder = tiny.__wrapped__(architecture, role)
    for texts, case in zip(PAIRS, recorded(architecture)[role]["cases"], strict=True):
        pair = encoder.tokenizer.pair(*texts)
        assert pair.ids == case["ids"]
        np.testing.assert_allclose(models.sample_rows(encoder.logits(pair)), case["logits"], atol=INT8_ERROR)


@pytest.mark.parametrize("architecture", ["bert", "xlm-roberta"])
def test_a_model_without_a_head_gives_the_layer_that_a_head_would_read(architecture, tmp_path):
    source = tmp_path / "source"
    models.write_tiny_model(source, architecture, "reader", architectures=["BareModel"])
    weights = {
        name.partition(".")[2]: one for name, one in models.tiny_weights(architecture, "reader").items()
    }
    save_file(weights, source / "model.safetensors")
    build_encoder(files_in(source), "embedder", tmp_path, lambda done, total: None)
    encoder = Encoder("bare", "embedder", tmp_path)
    logits = encoder.logits(encoder.tokenizer.pair(*PAIRS[0])) @ weights["weight"].T + weights["bias"]
    expected = recorded(architecture)["reader"]["cases"][0]["logits"]
    np.testing.assert_allclose(models.sample_rows(logits), expected, atol=INT8_ERROR)
    table = weights["embeddings.word_embeddings.weight"]
    np.testing.assert_allclose(encoder.word_vectors([7, 3]), table[[7, 3]], atol=0.02)


@each_architecture
def test_words_have_the_offsets_that_transformers_gives_their_tokens(tiny, architecture):
    for text, tokens in zip(TEXTS, recorded(architecture)["tokens"], strict=True):
        ids, words = encode_words(text, tiny(architecture, "reader").tokenizer.encode)
        assert ids == tokens["ids"]
        assert [text[word.start : word.end] for word in words] == models.spelled(
            text, words, tokens["offsets"]
        )


@each_architecture
@given(text=awkward_texts)
def test_words_are_in_order_and_share_no_character_or_token(tiny, architecture, text):
    ids, words = encode_words(text, tiny(architecture, "reader").tokenizer.encode)
    for word in words:
        assert 0 <= word.start < word.end <= len(text)
        assert 0 <= word.first_token < word.end_token <= len(ids)
        assert not text[word.start].isspace()
        assert not text[word.end - 1].isspace()
    for word, following in pairwise(words):
        assert word.end <= following.start
        assert word.end_token == following.first_token


def test_a_number_is_one_word_and_punctuation_another(tiny):
    text = "(maxsize=1,230.5)\n3.11."
    _, words = encode_words(text, tiny("bert", "reader").tokenizer.encode)
    assert [text[word.start : word.end] for word in words] == [
        "(",
        "maxsize",
        "=",
        "1,230.5",
        ")",
        "3.11",
        ".",
    ]


@each_architecture
def test_text_cannot_spell_a_special_token(tiny, architecture):
    tokenizer = tiny(architecture, "ranker").tokenizer
    special = set(tokenizer.pair("", "").ids)
    assert special.isdisjoint(tokenizer.encode("[CLS] a[SEP]b [SEP] <s> a</s>b </s>"))


def test_a_plain_word_list_serves_as_a_tokenizer(tmp_path):
    vocabulary = json.loads((models.DATA / "bert/tokenizer.json").read_bytes())["model"]["vocab"]
    files = {name: tmp_path / name for name in ("vocab.txt", "tokenizer_config.json")}
    files["vocab.txt"].write_text("\n".join(sorted(vocabulary, key=vocabulary.get)) + "\n", encoding="utf-8")
    files["tokenizer_config.json"].write_text('{"do_lower_case": true}')
    (tmp_path / "tokenizer.json").write_text(tokenizer_json(files), encoding="utf-8")
    tokenizer = PairTokenizer(tmp_path / "tokenizer.json", max_tokens=128)
    expected = [case["ids"] for case in recorded("bert")["ranker"]["cases"]]
    assert [tokenizer.pair(*texts).ids for texts in PAIRS] == expected


@each_architecture
def test_a_score_depends_on_neither_its_batch_nor_other_threads(tiny, architecture):
    ranker = CrossEncoder(tiny(architecture, "ranker"))
    texts = [*TEXTS, "", FILLER * 40]
    alone = [ranker.score("ferry", [text])[0] for text in texts]
    with ThreadPoolExecutor(4) as pool:
        batches = list(pool.map(lambda _: ranker.score("ferry", texts), range(8)))
    assert batches == [alone] * 8
    assert ranker.score("ferry", []) == []


@each_architecture
def test_entailment_follows_the_order_of_the_models_labels(tiny, architecture):
    judged = EntailmentModel(tiny(architecture, "entailment")).judge(*PAIRS[3])
    odds = np.exp(recorded(architecture)["entailment"]["cases"][3]["logits"][0])
    probabilities = [judged.contradiction, judged.entailment, judged.neutral]
    assert probabilities == pytest.approx(odds / odds.sum(), abs=0.02)
    assert sum(probabilities) == pytest.approx(1)


@each_architecture
@pytest.mark.parametrize("text", ["", " \n", "\ud800", FILLER * 60, "x" * 3000, "渡轮" * 400], ids=len)
def test_empty_and_over_long_texts_are_no_error(tiny, architecture, text):
    assert np.isfinite(CrossEncoder(tiny(architecture, "ranker")).score(text, [text, FERRY])).all()
    assert 0 <= EntailmentModel(tiny(architecture, "entailment")).judge(text, text).neutral <= 1
    reader = SpanReader(tiny(architecture, "reader"))
    assert reader.read(text, FERRY)
    assert all(span.end <= len(text) for span in reader.read("Who?", text))


def test_a_long_premise_leaves_the_hypothesis_whole(tiny):
    tokenizer = tiny("deberta-v2", "entailment").tokenizer
    pair = tokenizer.pair(FILLER * 60, "A ferry carries cars.")
    assert len(pair.ids) == 128
    assert pair.ids[pair.second_at : -1] == tokenizer.encode("A ferry carries cars.")


@each_architecture
@settings(max_examples=40)
@given(passage=awkward_texts, start_at=st.integers(0, 20), top=st.integers(0, 4))
def test_spans_are_best_first_apart_and_after_the_context(tiny, architecture, passage, start_at, top):
    spans = SpanReader(tiny(architecture, "reader")).read("Who?", passage, top, start_at)
    assert len(spans) <= top
    assert all(start_at <= span.start < span.end <= len(passage) for span in spans)
    assert all(better.margin >= worse.margin for better, worse in pairwise(spans))
    assert all(
        left.end <= right.start for left, right in pairwise(sorted(spans, key=lambda span: span.start))
    )
    assert sum(span.probability for span in spans) <= 1 + 1e-9


def test_a_margin_and_a_probability_are_measured_against_no_answer(tiny):
    encoder = tiny("bert", "reader")
    pair = encoder.tokenizer.pair("Who?", "ferry")
    logits = encoder.logits(pair)
    margin = logits[pair.second_at : -1].max(axis=0).sum() - logits[0].sum()
    (span,) = SpanReader(encoder).read("Who?", "\n ferry ")
    assert (span.start, span.end) == (2, 7)
    assert span.margin == pytest.approx(margin, abs=1e-5)
    assert span.probability == pytest.approx(1 / (1 + np.exp(-margin)), abs=1e-5)


@each_architecture
def test_every_word_of_a_long_passage_can_be_the_answer(tiny, architecture):
    passage = "ferry cars boats " * 150
    spans = SpanReader(tiny(architecture, "reader"), max_answer_words=1).read("Who?", passage, top=999)
    in_order = sorted(spans, key=lambda span: span.start)
    assert [passage[span.start : span.end] for span in in_order] == passage.split()
