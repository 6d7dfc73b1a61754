import hashlib
from datetime import date

import pytest

from search_agent.domain.text.phrases import phrase
from search_agent.testing import page
from tests.support.world import (
    BORN_IN_WARSAW,
    CURIE,
    WHERE_BORN,
    World,
    by_question,
    finds,
    finds_all,
    numbers,
)


async def test_a_simple_question_gets_a_cited_answer_in_two_calls():
    world = World(judge=BORN_IN_WARSAW)
    result = await world.ask()

    assert (result.status, result.reason, result.short_answer) == ("answered", None, "Warsaw")
    assert result.text == "Marie Curie was born in Warsaw. [1]"
    [evidence], [source] = result.evidence, result.sources
    assert (
        evidence.quote
        == "She was born in Warsaw on 7 November 1867."
        == CURIE.text[evidence.start : evidence.end]
    )
    assert evidence.link == f"{CURIE.url}#:~:text=She%20was%20born%20in,on%207%20November%201867."
    assert source.sha256 == hashlib.sha256(CURIE.text.encode()).hexdigest()
    assert world.steps == ["plan", "judge"]
    assert (result.usage.llm_calls, result.usage.searches, result.usage.fetches) == (2, 1, 2)


@pytest.mark.parametrize(
    "filler", ["Marie Curie was born to teachers, in house {}. ", "玛丽·居里出生于第{}号楼。"]
)
async def test_long_pages_still_cost_at_most_2000_prompt_tokens(filler):
    pages = [
        page(f"https://site{n}.example/", "".join(map(filler.format, range(n, 400))), "Marie Curie")
        for n in range(8)
    ]
    result = await World([CURIE, *pages], judge=finds_all(BORN_IN_WARSAW, finds("house", "teachers"))).ask()
    assert result.usage.llm_calls == 2
    assert result.usage.prompt_tokens <= 2000


async def test_a_false_premise_is_contradicted_in_fixed_words_and_a_quote():
    judge = finds("1911", "1911", "She did not get it in 1925.", stance="contradicts")
    result = await World(judge=judge).ask("Why did Marie Curie get the Nobel Prize in 1925?")

    assert (result.status, result.short_answer, result.claims[0].verdict) == (
        "answered",
        None,
        "contradicted",
    )
    assert result.text == (
        "The sources contradict what the question assumes:\n\n"
        "> She received the Nobel Prize in Chemistry in 1911. [1]"
    )


@pytest.mark.parametrize(
    ("value", "short", "verdict"), [("yes", "Yes", "supported"), ("no", "No", "contradicted")]
)
async def test_yes_and_no_are_short_answers(value, short, verdict):
    result = await World(judge=finds("Warsaw", value)).ask("Was Marie Curie born in Warsaw?")
    assert (result.short_answer, result.claims[0].verdict) == (short, verdict)
    assert result.text.startswith(f"{short}.\n\n> She was born in Warsaw")


TOWERS = [
    page("https://one.example/", "The Lenz Tower is 310 metres tall.", published=date(2020, 1, 5)),
    page(
        "https://two.example/",
        "Surveyors say the Lenz Tower stands 324 metres tall.",
        published=date(2024, 6, 1),
    ),
]
BOTH_HEIGHTS = finds_all(finds("310", "310 metres"), finds("324", "324 metres"))


async def test_sources_that_differ_are_shown_side_by_side_with_dates():
    result = await World(TOWERS, judge=BOTH_HEIGHTS).ask("How tall is the Lenz Tower?")

    assert (result.status, result.short_answer) == ("disputed", None)
    for words in (
        "310 metres (one.example, 2020-01-05)",
        "324 metres (two.example, 2024-06-01)",
        "> Surveyors say",
    ):
        assert words in result.text


async def test_a_newer_source_supersedes_only_for_the_present():
    result = await World(TOWERS, judge=BOTH_HEIGHTS).ask("How tall is the Lenz Tower currently?")
    assert (result.status, result.short_answer) == ("answered", "324 metres")
    assert "Older sources say otherwise" in result.text


async def test_a_sentence_about_the_losing_value_is_not_used():
    def judge(prompt):
        return BOTH_HEIGHTS(prompt) | {"answer": "The Lenz Tower is 310 metres tall."}

    result = await World(TOWERS, judge=judge).ask("How tall is the Lenz Tower currently?")
    assert result.statements[0].text == "324 metres"


TWO_HOPS = {
    "claims": [{"text": "Who wrote Dune?"}, {"text": "Where was {1} born?", "queries": ["{1} birthplace"]}]
}
HOPS = {
    "Who wrote Dune?": finds("written by", "Frank Herbert", "Frank Herbert wrote Dune."),
    "Where was Frank Herbert born?": finds("Tacoma", "Tacoma", "Frank Herbert was born in Tacoma."),
}


async def test_the_second_hop_is_asked_with_the_first_answer():
    def compose(prompt):
        cited = numbers(prompt, "Herbert")
        return {
            "statements": [{"text": "Frank Herbert, who wrote Dune, was born in Tacoma.", "sentences": cited}]
        }

    world = World(plan=TWO_HOPS, judge=by_question(HOPS), compose=compose)
    result = await world.ask("Where was the author of Dune born?")

    assert (result.status, result.short_answer) == ("answered", "Tacoma")
    assert result.text == "Frank Herbert, who wrote Dune, was born in Tacoma. [1][2]"
    assert "Frank Herbert birthplace" in world.queries


async def test_a_broken_chain_is_partial_and_names_what_is_open():
    world = World(plan=TWO_HOPS, judge=by_question({"Who wrote Dune?": HOPS["Who wrote Dune?"]}))
    result = await world.ask("Where was the author of Dune born?")

    assert (result.status, result.reason, result.short_answer) == ("partial", "insufficient_evidence", None)
    assert "Not established: Where was Frank Herbert born?" in result.text


async def test_a_chain_that_fails_gives_way_to_the_whole_question():
    question = "Where was the author of Dune born?"
    result = await World(plan=TWO_HOPS, judge=by_question({question: finds("Tacoma", "Tacoma")})).ask(
        question
    )
    assert (result.short_answer, [claim.text for claim in result.claims]) == ("Tacoma", [question])


async def test_an_open_claim_with_the_planners_own_values_is_not_repeated():
    plan = {"claims": [WHERE_BORN, "Did Marie Curie meet Tesla in 1899?"]}
    result = await World(plan=plan, judge=by_question({WHERE_BORN: BORN_IN_WARSAW})).ask(
        "Where was Marie Curie born?"
    )
    assert result.status == "partial"
    assert "Tesla" not in result.text and f"Not established: {WHERE_BORN}" in result.text


async def test_claims_that_the_writer_leaves_out_are_still_answered():
    plan = {"claims": [WHERE_BORN, "Who wrote Dune?"]}
    judge = by_question({WHERE_BORN: BORN_IN_WARSAW, **HOPS})
    world = World(plan=plan, judge=judge, compose={"statements": [], "short_answer": "Lisbon"})
    result = await world.ask("Where was Marie Curie born, and who wrote Dune?")

    assert result.short_answer == "Warsaw; Frank Herbert"
    assert [statement.text for statement in result.statements] == [
        "Marie Curie was born in Warsaw.",
        "Frank Herbert wrote Dune.",
    ]
    assert sorted(world.fetcher.urls) == sorted(set(world.fetcher.urls))


async def test_a_synthesis_keeps_only_what_passes_the_gate():
    def synthesis(prompt):
        return {
            "statements": [
                {
                    "text": "Marie Curie was a chemist and physicist.",
                    "sentences": numbers(prompt, "physicist"),
                },
                {"text": "She had 14 cats.", "sentences": []},
            ]
        }

    result = await World(plan={"intent": "synthesis"}, synthesis=synthesis).ask("Tell me about Marie Curie")
    assert (result.status, result.intent) == ("partial", "synthesis")
    assert result.text == "Marie Curie was a chemist and physicist. [1]\n\n" + phrase("left_out", "en")


async def test_a_news_digest_has_one_dated_item_for_each_publisher():
    pages = [
        page("https://a.example/1", "The harbour strike began.", published=date(2025, 3, 10)),
        page(
            "https://a.example/2",
            "A harbour strike is feared by some traders in town.",
            published=date(2025, 3, 9),
        ),
        page("https://b.example/1", "The harbour strike ended.", published=date(2025, 3, 11)),
    ]

    def digest(prompt):
        return {
            "statements": [
                {"text": f"The strike {w}.", "sentences": numbers(prompt, w)} for w in ("ended", "began")
            ]
        }

    world = World(pages, plan={"intent": "news_digest", "freshness": "week"}, news_digest=digest)
    result = await world.ask("harbour strike news")

    assert (
        result.text
        == "- The strike ended. (b.example, 2025-03-11) [1]\n- The strike began. (a.example, 2025-03-10) [2]"
    )
    assert world.model.prompts[-1].user.count("a.example") == 1
    assert any(query.news and query.freshness == "week" for query in world.search.queries)


@pytest.mark.parametrize(
    ("question", "language", "sentence"),
    [
        ("Где родилась Мария Кюри?", "Russian", "Мария Кюри родилась в Варшаве 7 ноября 1867 года."),
        (
            "Onde nasceu Marie Curie?",
            "Portuguese",
            "Marie Curie nasceu em Varsóvia em 7 de novembro de 1867.",
        ),
        ("¿Dónde nació Marie Curie?", "Spanish", "Marie Curie nació en Varsovia el 7 de noviembre de 1867."),
        ("居里夫人出生在哪里？", "Chinese", "居里夫人于1867年11月7日出生在华沙。"),
    ],
)
async def test_an_english_page_answers_a_question_in_another_language(question, language, sentence):
    city = next(name for name in ("Варшаве", "Varsóvia", "Varsovia", "华沙") if name in sentence)
    world = World(plan={"queries": ["Marie Curie born"]}, judge=finds("Warsaw", city, sentence))
    result = await world.ask(question)

    assert (result.text, result.short_answer) == (f"{sentence} [1]", city)
    assert f"one sentence in {language}" in world.model.prompts[-1].system


@pytest.mark.parametrize(
    ("question", "options", "text"),
    [
        ("Где похоронен Гомер?", {}, "Поиск ничего не нашёл."),
        ("Onde fica a Atlântida?", {}, "A busca não encontrou nada."),
        ("亚特兰蒂斯在哪里？", {}, "搜索没有找到任何结果。"),
        ("Where is Atlantis?", {"lang": "es"}, "La búsqueda no encontró nada."),
    ],
)
async def test_fixed_phrases_follow_the_language(question, options, text):
    assert (await World().ask(question, **options)).text == text


async def test_a_follow_up_is_researched_as_the_planner_restates_it():
    world = World(judge=BORN_IN_WARSAW)
    first = await world.ask()
    world = World(plan={"question": "When did Marie Curie die?"}, judge=finds("died", "1934"))
    result = await world.ask("and when did she die?", history=[first])

    assert (result.short_answer, result.interpreted_query) == ("1934", "When did Marie Curie die?")
    assert WHERE_BORN in world.model.prompts[0].user
    assert "and when did she die?" not in world.queries


async def test_relative_dates_come_from_the_clock():
    world = World()
    await world.ask("Who won the Nobel Prize last year?")
    assert "2024" in world.queries[0]
    assert all("2025-03-12" in prompt.user for prompt in world.model.prompts)


async def test_a_day_takes_its_year_from_the_sentence_before():
    source = page("https://a.example/", "The fleet sailed on 5 April 1754. It reached Vell on 16 April.")
    said = "The fleet reached Vell on 16 April 1754."
    survey = {"statements": [{"text": said, "sentences": [1, 2]}]}
    result = await World([source], plan={"intent": "synthesis"}, synthesis=survey).ask("Describe the fleet")
    assert [statement.text for statement in result.statements] == [said]
