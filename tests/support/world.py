"""The whole application over a fake web and a scripted model."""

import re
from datetime import date

from search_agent import SearchAgent, audit
from search_agent.testing import FakeFetcher, FakeModel, FakePlugin, FakeSearch, page

CURIE = page(
    "https://lives.example/curie",
    "Marie Curie was a physicist and chemist. She was born in Warsaw on 7 November 1867.\n"
    "She received the Nobel Prize in Chemistry in 1911. She died in Passy in 1934.",
    title="Marie Curie",
)
DUNE = page("https://books.example/dune", "The novel Dune was written by Frank Herbert.", title="Dune")
HERBERT = page(
    "https://people.example/fh", "Frank Herbert was born in Tacoma in 1920.", title="Frank Herbert"
)
TODAY = date(2025, 3, 12)
WHERE_BORN = "Where was Marie Curie born?"


def numbers(prompt, words):
    """The numbers of the prompt's sentences that hold these words."""
    return [int(n) for n, text in re.findall(r"^\[(\d+)\] (.*)", prompt.user, re.MULTILINE) if words in text]


def asked(prompt):
    return re.split(r"(?:Question|Claim): ", prompt.user)[-1]


def finds(words, value, answer="", stance="supports", score=0.9):
    """A judge that points at each sentence with these words."""

    def judge(prompt):
        found = [
            {"sentences": [n], "stance": stance, "value": value, "score": score}
            for n in numbers(prompt, words)
        ]
        return {"findings": found, "answer": answer if found else ""}

    return judge


def finds_all(*judges):
    return lambda prompt: {"findings": [found for judge in judges for found in judge(prompt)["findings"]]}


def by_question(judges):
    return lambda prompt: judges.get(asked(prompt), lambda _: {"findings": []})(prompt)


def script(**steps):
    """Each step's reply, or a function from the prompt to it."""
    steps = {"plan": {"intent": "factual"}, "judge": {"findings": []}, "rewrite": {"text": ""}} | steps
    # With no claims from the model, the rules' stand.
    steps = {"split": {"claims": []}, "evaluate": {"sections": []}, "summary": {"statements": []}} | steps
    return lambda prompt: steps[prompt.step](prompt) if callable(steps[prompt.step]) else steps[prompt.step]


BORN_IN_WARSAW = finds("Warsaw", "Warsaw", "Marie Curie was born in Warsaw.")


def confirms(*pairs):
    """A judge of assertions. Each pair is words of the claim, and words of the sentences that say so."""
    return _verifies(pairs, "yes")


def denies(*pairs):
    return _verifies(pairs, "no")


def _verifies(pairs, value):
    return lambda prompt: finds_all(*(finds(said, value) for words, said in pairs if words in asked(prompt)))(
        prompt
    )


async def audited(agent, result):
    """Whatever a test makes a run do, its receipt must pass."""
    if result.saved:
        assert audit(await agent.runs.receipt(result.run_id)).mismatches == ()
    return result


class World:
    def __init__(
        self, pages=(CURIE, DUNE, HERBERT), *, settings=None, context_tokens=8192, runner=None, **steps
    ):
        self.runner = runner
        self.search = FakeSearch(pages)
        self.fetcher = FakeFetcher(pages)
        self.model = FakeModel(script(**steps), context_tokens)
        self.settings = {"PASSAGE_RANKER": "bm25", **(settings or {})}
        self.events = []
        self.effort = "normal" if steps.keys() & {"investigate", "gather"} else "quick"

    def agent(self, **more):
        plugin = FakePlugin(search=self.search, fetcher=self.fetcher, model=self.model, runner=self.runner)
        return SearchAgent(plugins=[plugin], settings=plugin.settings | self.settings, **more)

    async def ask(self, question=WHERE_BORN, **options):
        async with self.agent() as agent:
            return await audited(agent, await agent.ask(question, **self._options(options)))

    async def research(self, question, **options):
        async with self.agent() as agent:
            return await audited(agent, await agent.research(question, **self._options(options)))

    async def check(self, text=None, **options):
        async with self.agent() as agent:
            return await audited(agent, await agent.check(text, **self._options(options)))

    async def resume(self, run_id, **options):
        async with self.agent() as agent:
            return await audited(agent, await agent.resume(run_id, on_event=self.events.append, **options))

    def _options(self, options):
        return {"today": TODAY, "on_event": self.events.append, "effort": self.effort} | options

    @property
    def steps(self):
        return [prompt.step for prompt in self.model.prompts]

    @property
    def queries(self):
        return [query.text for query in self.search.queries]

    def events_of(self, kind):
        return [event for event in self.events if event.type == kind]
