"""Whatever a model replies, the reader gets only what the pages say."""

import asyncio
import re

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from search_agent import to_markdown
from search_agent.domain.answers.gate import Ground, objections
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.inert import unescape_markdown
from search_agent.testing import page
from tests.support.world import CURIE, DUNE, HERBERT, World, finds

PAGES = [
    CURIE,
    DUNE,
    HERBERT,
    page("https://ru.example/", "Marie Curie 🧪 родилась в Варшаве. Она получила 2 премии.", "Кюри"),
    page("https://zh.example/", "Marie Curie 于1867年出生在华沙。她发现了镭。", "居里"),
]
INVENTED = [
    "4,817",
    "52.9%",
    "3 March 1702",
    "Zorblat",
    "Quenby Marsh",
    "https://made.up/x",
    "www.made.up",
    "[77]",
]
TRUE = [
    "Marie Curie",
    "Warsaw",
    "1867",
    "1911",
    "Passy",
    "Frank Herbert",
    "was born in",
    "received the prize",
    "and",
]

words = st.lists(st.sampled_from(TRUE * 3 + INVENTED), max_size=5).map(" ".join)
sentence = words.map(lambda said: f"She {said}.") | words
cited = st.lists(st.integers(1, 5), min_size=1, max_size=3) | st.lists(st.integers(-1, 12), max_size=3)
any_json = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | words | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["text", "value", "sentences"]), inner)
    ),
    max_leaves=5,
)


def reply(**fields):
    wild = st.fixed_dictionaries({name: value | any_json for name, value in fields.items()})
    return st.one_of(
        *[st.fixed_dictionaries(fields)] * 2, st.fixed_dictionaries(fields), wild, st.text(max_size=20)
    )


finding = st.fixed_dictionaries(
    {
        "sentences": cited,
        "stance": st.sampled_from(["supports", "supports", "contradicts"]),
        "value": st.sampled_from([*TRUE, "yes", "no"]) | words,
        "score": st.floats(0.4, 1),
    }
)
statements = st.lists(st.fixed_dictionaries({"text": sentence, "sentences": cited}), max_size=3)
survey = reply(statements=statements, false_premise=st.just([]) | cited)
scripts = st.fixed_dictionaries(
    {
        "plan": reply(
            intent=st.sampled_from(["factual", "factual", "synthesis", "news_digest"]),
            queries=st.lists(words, max_size=2),
            claims=st.lists(words.map(lambda said: f"Marie Curie {said}?"), max_size=3),
        ),
        "judge": reply(findings=st.lists(finding, min_size=1, max_size=3), answer=sentence, rationale=words),
        "compose": reply(statements=statements, short_answer=words),
        "synthesis": survey,
        "news_digest": survey,
        "rewrite": reply(text=sentence),
    }
)
SHARED_HOME = settings(suppress_health_check=list(HealthCheck))


@SHARED_HOME
@given(scripts, st.sampled_from(["Where was Marie Curie born?", "Was Marie Curie born in Warsaw?"]))
def test_no_reply_puts_anything_unbacked_before_the_reader(steps, question):
    english = question.startswith("Where")
    result = asyncio.run(World(PAGES[:3] if english else PAGES, **steps).ask(question, no_cache=True))

    texts = {known.url: known.text for known in PAGES}
    sources = {source.id: source for source in result.sources}
    evidence = {item.id: item for item in result.evidence}
    for item in evidence.values():
        assert item.quote == texts[sources[item.source].url][item.start : item.end]
    for statement in result.statements:
        items = [evidence[name] for name in statement.evidence]
        grounds = [
            Ground(
                quote=item.quote,
                title=sources[item.source].title,
                context=item.context,
                published=None,
                language=detect_language(texts[sources[item.source].url]),
            )
            for item in items
        ]
        is_quote = statement.block == "quote" and statement.text.split() == items[0].quote.split()
        assert is_quote or not objections(statement.text, detect_language(statement.text), grounds)

    shown = unescape_markdown(f"{to_markdown(result)} {result.short_answer}")
    # Names cannot be compared across languages.
    checked = INVENTED if english else [value for value in INVENTED if not value[0].isupper()]
    assert not [value for value in checked if value in shown]
    assert {f"s{number}" for number in re.findall(r"(?<!\\)\[(\d+)\]", result.text)} <= sources.keys()
    assert bool(result.statements) == (result.status not in ("abstained", "failed"))


FORMS = {
    "en": ("How many people live in Lenz?", "The town of Lenz is home to {} people.", ","),
    "ru": ("Сколько человек живёт в городе Lenz?", "В городе Ленц живёт {} человек.", " "),
    "pt": ("Quantas pessoas vivem em Lenz?", "Na cidade de Lenz vivem {} pessoas.", "."),
    "es": ("¿Cuántas personas viven en Lenz?", "En la ciudad de Lenz viven {} personas.", "."),
    "zh": ("Lenz有多少人口？", "伦茨有{}名居民。", ""),
}


@settings(SHARED_HOME, max_examples=60)
@given(st.integers(2101, 99_999_999), st.sampled_from(list(FORMS)))
def test_a_faithful_paraphrase_or_translation_reaches_the_reader(count, language):
    question, form, separator = FORMS[language]
    written = f"{count:,}".replace(",", separator)
    source = page("https://lenz.example/", f"At the last census, {count:,} people were living in Lenz.")
    world = World([source], judge=finds("census", written, form.format(written)))
    result = asyncio.run(world.ask(question, no_cache=True))

    assert [statement.text for statement in result.statements] == [form.format(written)]
    assert (result.short_answer, result.warnings) == (written, ())
