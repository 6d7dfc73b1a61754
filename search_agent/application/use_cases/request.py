"""What a caller asks, checked before anything is spent on it."""

import json
import os
from datetime import date
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from search_agent.domain.answers.result import Result
from search_agent.domain.checking.documents import Document, Sentence
from search_agent.domain.questions.claims import Question, Turn
from search_agent.domain.research.outline import LONGEST_QUESTION
from search_agent.domain.runs.budget import Budget
from search_agent.domain.runs.effort import Effort
from search_agent.domain.runs.stored import SavedRequest, Task
from search_agent.domain.sources.urls import canonical, find_links, is_web_url, without_links
from search_agent.domain.text.detection import detect_language
from search_agent.domain.text.given_dates import resolve_users_dates
from search_agent.domain.text.inert import one_line, printable
from search_agent.domain.tuning import MOST_SUBQUESTIONS, Retries, Rounds, Share, Subquestions, Tuning
from search_agent.domain.typed_values import Domains, Language, Names
from search_agent.ports.errors import InvalidInput

_ABOUT_THE_LINK = "Summarise this page."


def _several(value: Any) -> Any:
    return [value] if isinstance(value, str | os.PathLike) else value


def _questions(lines: tuple[str, ...]) -> tuple[str, ...]:
    questions = tuple(dict.fromkeys(filter(None, (one_line(without_links(line)) for line in lines))))
    if len(questions) > MOST_SUBQUESTIONS:
        raise ValueError(f"it has {len(questions):,} sub-questions, and the limit is {MOST_SUBQUESTIONS}")
    if long := next((text for text in questions if len(text) > LONGEST_QUESTION), None):
        raise ValueError(f"“{long[:40]}…” has more than {LONGEST_QUESTION} characters")
    return questions


def _anchored(path: Path) -> Path:
    """The run may be resumed from another folder."""
    return path if str(path).startswith("~") else path.absolute()


def turn_of(result: Result) -> Turn:
    said = result.short_answer or " ".join(statement.text for statement in result.statements)
    return Turn(question=result.interpreted_query or result.query, answer=said, run_id=result.run_id)


def _turn(value: Any) -> Any:
    return turn_of(value) if isinstance(value, Result) else value


class Options(Budget):
    """The options of a run, read as people type them."""

    backend: Names = ()
    profile: str | None = None
    docs: Annotated[tuple[Annotated[Path, AfterValidator(_anchored)], ...], BeforeValidator(_several)] = ()
    urls: Annotated[tuple[str, ...], BeforeValidator(_several)] = ()
    sites: Domains = ()
    exclude_sites: Domains = ()
    since: date | None = None
    today: date
    lang: Language | None = None
    effort: Effort = "normal"
    no_cache: bool = False
    no_save: bool = False
    second_opinion: bool | None = None
    cited: bool = False
    cited_folder: Annotated[Path, AfterValidator(_anchored)] | None = None
    text_date: date | None = None
    outline: Annotated[tuple[str, ...], BeforeValidator(_several), AfterValidator(_questions)] = ()
    max_rounds: Rounds | None = None
    max_subquestions: Subquestions | None = None
    relevance_threshold: Share | None = None
    plan_retries: Retries | None = None
    history: tuple[Annotated[Turn, BeforeValidator(_turn)], ...] = ()


class Request(Options):
    """All that a caller asks of one run. It holds no key, so it can be stored and given again."""

    task: Task
    query: str
    document: Document | None = None
    """For `check`: how `query` was read."""
    model_flags: dict[str, Any] = Field(default_factory=dict)

    def saved(self) -> SavedRequest:
        options = self.model_dump(exclude_defaults=True, include=Options.model_fields.keys() - {"today"})
        return SavedRequest(
            task=self.task,
            text=self.query,
            document=self.document.model_dump(mode="json", exclude={"text"}) if self.document else None,
            today=self.today,
            options=json.loads(json.dumps(options, default=str)),
            agent=self.model_flags,
        )

    @property
    def links(self) -> list[str]:
        """The pages to read for every claim. A text's own links are read only where they are cited."""
        own = () if self.task == "check" else find_links(self.query)
        return list({canonical(url): url for url in (*self.urls, *own)}.values())

    def check(self, tuning: Tuning) -> None:
        if self.task != "check" and len(self.query) > tuning.question_max_chars:
            raise InvalidInput(
                f"The question has {len(self.query):,} characters; "
                f"the limit is {tuning.question_max_chars:,}."
            )
        if not any(map(str.isalnum, without_links(self.query) if self.task == "judge" else self.query)):
            raise InvalidInput("The question is empty.")
        for url in self.urls:
            if not is_web_url(url):
                raise InvalidInput(
                    f"--url takes an http or https address, not {url!r}; for a file use --docs."
                )
        if len(self.links) > tuning.max_links:
            raise InvalidInput(f"There are {len(self.links)} links to read; the limit is {tuning.max_links}.")

    def as_one_sentence(self) -> Document:
        sentence = Sentence(text=printable(without_links(self.query)), start=0, end=len(self.query))
        return Document(text=self.query, language=detect_language(sentence.text), sentences=(sentence,))

    def question(self, tuning: Tuning) -> tuple[Question, bool]:
        """The question for the planner, and whether it has a relative date that the rules left."""
        text = printable(without_links(self.query))
        if not any(map(str.isalnum, text)):
            text = _ABOUT_THE_LINK
        history = self.history[-tuning.history_turns :]
        language = detect_language(text, default=detect_language(history[-1].question) if history else "en")
        resolved = resolve_users_dates(text, self.today, language)
        question = Question(
            text=resolved.text,
            language=language,
            answer_language=self.lang or language,
            today=self.today,
            periods=resolved.periods,
            freshness=resolved.freshness,
            about_present=resolved.about_present,
            history=history,
        )
        return question, bool(resolved.unresolved)
