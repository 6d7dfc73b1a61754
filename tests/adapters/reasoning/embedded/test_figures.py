"""The rules that find a figure by its labels, and that tell it from its neighbours. They need no model."""

from datetime import UTC, date, datetime

import pytest

from search_agent.adapters.extract.formats import extract_page
from search_agent.adapters.reasoning.embedded.answers.abbreviations import definition_of, in_its_words
from search_agent.adapters.reasoning.embedded.answers.cells import looked_up
from search_agent.adapters.reasoning.embedded.answers.figures import figures_in, fits, respective
from search_agent.adapters.reasoning.embedded.answers.labels import sentences_naming
from search_agent.adapters.reasoning.embedded.answers.limits import inability
from search_agent.adapters.reasoning.embedded.answers.whole import (
    list_asked_for,
    section_asked_for,
    wholes_in,
)
from search_agent.domain.questions.claims import Claim
from search_agent.domain.sources.passages import cut_passages
from tests.support.meaning import quoted

REPORT = """# Orin Mills annual report

We employ 910 people, 640 in the U.S. and 270 internationally.

## Yarn segment

(In thousands)

| | 2025 | 2024 | Change |
|---|---|---|---|
| Net sales | $3,100 | $2,900 | 7% |

## Statements of Income

(In thousands, except per share amounts)

| | 2025 | 2024 |
|---|---|---|
| Net sales | $8,400 | $7,700 |
| Total revenues | 8,600 | 7,800 |
| Research and development | 610 | 540 |
| Net earnings | 950 | (120) |
| Diluted earnings per share | $1.90 | $(0.24) |

## Statements of Cash Flows

(In thousands)

| | 2025 | 2024 |
|---|---|---|
| Inventories | $(75) | $30 |
| Purchases of property and equipment | (410) | (385) |

## Guarantor Statements of Income

| | 2025 | 2024 |
|---|---|---|
| Research and development | 20 | 10 |

## Products

Revenue by product was as follows (in thousands):

| | 2025 | 2024 |
|---|---|---|
| Felt | $1,250 | $1,100 |
"""
MANUAL = """# Manual

## Packing

Bring these:

- a torch
- a map

## Starting the pump

Run this:

```sh
if ready; then
    pump start
fi
```

It takes a minute.
"""


def passages_of(text):
    options = {"content_type": None, "fetched_at": datetime(2026, 3, 1, tzinfo=UTC), "max_chars": 10_000}
    return cut_passages(extract_page(text.encode(), url="file:///a.md", **options), 125)


def asking(question):
    return Claim(text=question, language="en", today=date(2026, 3, 1))


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("What was Orin's revenue in 2024?", "$7,800 thousand"),
        ("What are the sales, according to the 10-K?", "$8,400 thousand"),
        ("What were the Yarn segment's sales in FY25?", "$3,100 thousand"),
        ("How much did Orin Mills spend on R&D in 2025?", "$610 thousand"),
        ("What was the net income in 2024?", "-$120 thousand"),
        ("What was diluted EPS in 2025?", "$1.90"),
        ("What was capex in 2024?", "$385 thousand"),
        ("How much revenue did Felt bring in 2024?", "$1,100 thousand"),
        ("What was the revenue in 2023?", None),
        ("What was the revenue in March 2025?", None),
        ("What was Vela's revenue in 2025?", None),
        ("What was the deferred revenue in 2025?", None),
        ("How much inventory was there at the end of 2025?", None),
        ("How much was spent on Felt in 2025?", None),
    ],
)
def test_a_cell_is_found_by_its_labels_though_only_the_opening_was_retrieved(question, figure):
    found = looked_up(asking(question), passages_of(REPORT)[:1])
    assert next((one.value for one in found if one.score >= 0.6), None) == figure


def test_a_sentence_in_other_words_is_found_and_the_question_takes_its_words():
    claim = asking("How many staff does Orin have outside the United States?")
    [(sentence, question)] = sentences_naming(claim, passages_of(REPORT)[-1:])
    assert "270" in sentence.text and question == "How many people does Orin have internationally?"


@pytest.mark.parametrize(
    ("sentence", "question", "fitting"),
    [
        ("In 2025, sales rose to $5 million from $4 million in 2024.", "Sales in 2024?", ["$4 million"]),
        ("In 2025, sales rose to $5 million from $4 million in 2024.", "Sales in 2025?", ["$5 million"]),
        ("In 2025 we sold 90 looms, against 80 a year earlier.", "How many looms in 2024?", ["80"]),
        ("Sales were $5 million in 2025, more than in 2024.", "Sales in 2024?", []),
        ("We made 940 looms, up from 810 in 2024.", "What was the revenue in 2024?", []),
        ("The 2023-24 season drew 700 visitors.", "How many visitors came in 2024?", ["700"]),
        ("Costs increased $2 million or 8% to $27 million.", "What were the expenses?", ["$27 million"]),
        ("Costs rose by $2 million to $27 million.", "By how much did costs rise?", ["$2 million"]),
        ("We have 400 staff, and 35% work abroad.", "How many staff work abroad?", ["400"]),
        ("We have 400 staff, and 35% work abroad.", "How much more do they earn?", []),
    ],
)
def test_a_figure_fits_only_its_own_year_and_kind(sentence, question, fitting):
    quote = quoted(sentence)
    found = [one for one in figures_in(quote) if fits(one, quote, quote, question)]
    assert [sentence[one.start : one.end] for one in found] == fitting


@pytest.mark.parametrize(
    "sentence",
    ["We had 70 and 60 looms in 2025 and 2024, respectively.", "In 2025 and 2024, we had 70 and 60 looms."],
)
def test_a_list_of_years_goes_with_a_list_of_figures(sentence):
    quote = quoted(sentence)
    assert respective(figures_in(quote)[0], quote, "How many looms were there in 2024?").value == 60


def test_a_page_says_what_its_abbreviations_mean():
    first, last = passages_of("Sheep get foot rot disease (FRD) in spring.\n\n# Cure\n\nZinc cures FRD.")
    assert in_its_words("What cures foot rot disease?", last) == "What cures FRD?"
    long, sentence = definition_of("FRD", last)
    assert (long, sentence.text) == ("foot rot disease", first.text)


def test_a_list_is_the_answer_unless_one_item_is_asked_about():
    passages = passages_of(MANUAL)
    assert [one.text for one in list_asked_for("What should I bring?", passages)] == [
        "Bring these:\na torch\na map"
    ]
    assert list_asked_for("Which map should I bring?", passages) == ()
    assert list_asked_for("What snacks should I bring when packing?", passages) == ()


def test_code_comes_whole_with_the_line_that_leads_to_it():
    passages, code = passages_of(MANUAL), "if ready; then\n    pump start\nfi"
    wholes = (whole for passage in passages for whole in wholes_in(passage))
    assert ["Run this:", code] in [[one.text for one in whole] for whole in wholes]
    section = section_asked_for("How do I start the pump?", passages)
    assert [one.text for one in section] == ["Run this:", code, "It takes a minute."]


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("Which is older, the Wend Bridge or the Isk Bridge?", "compare"),
        ("Is the Wend longer than the Isk?", "compare"),
        ("How much more did Orin earn in 2025 than in 2024?", "calculate"),
        ("Who governs the county where Ada Renn was born?", "chain"),
    ],
)
def test_what_the_engine_cannot_do_is_named(question, word):
    assert word in inability(question)


@pytest.mark.parametrize(
    "question", ["When did it open?", "Is it red or green?", "It is the gate of which town?"]
)
def test_a_plain_question_is_within_reach(question):
    assert inability(question) == ""
