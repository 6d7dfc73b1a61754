"""The options of one run, as the library and the command line take them."""

import os
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any, TypedDict, TypeVar

from pydantic import ValidationError

from search_agent.application.use_cases.request import Options
from search_agent.domain.answers.result import Result
from search_agent.domain.questions.claims import Turn
from search_agent.domain.runs.effort import Effort
from search_agent.domain.text.dates import given_day
from search_agent.ports.errors import InvalidInput

PathLike = str | os.PathLike[str]

_FLAGS = {"urls": "url", "sites": "site", "exclude_sites": "exclude-site"}


class RunOptions(TypedDict, total=False):
    """Each is the command line's option of that name. None is the same as leaving it out."""

    backend: str | Sequence[str] | None
    profile: str | None
    docs: PathLike | Sequence[PathLike] | None
    urls: str | Sequence[str] | None
    sites: str | Sequence[str] | None
    exclude_sites: str | Sequence[str] | None
    since: date | str | None
    today: date | str | None
    lang: str | None
    effort: Effort | None
    max_searches: int | None
    max_tokens: int | None
    max_seconds: float | None
    max_cost: float | None
    no_cache: bool | None
    no_save: bool | None
    meaning_check: bool | None
    second_opinion: bool | None
    """Another name for `meaning_check`."""
    history: Sequence[Result | Turn] | None
    """Earlier results, oldest first, that a follow-up question leans on."""


class CheckOptions(RunOptions, total=False):
    cited: bool | None
    cited_folder: PathLike | None
    """Within which a file's relative links are followed, in place of its own folder."""
    text_date: date | str | None


class ResearchOptions(RunOptions, total=False):
    outline: Sequence[str] | None
    """Sub-questions in place of a planner's."""
    max_rounds: int | None
    max_subquestions: int | None
    relevance_threshold: float | None
    plan_retries: int | None


class ResumeOptions(TypedDict, total=False):
    """What may differ when a run goes on. The limits are on what it spends from now."""

    backend: str | Sequence[str] | None
    max_searches: int | None
    max_tokens: int | None
    max_seconds: float | None
    max_cost: float | None


Checked = TypeVar("Checked", bound=Options)


def check_options(options: Mapping[str, Any], today: date) -> Options:
    return validated(Options, options, today)


def validated(kind: type[Checked], options: Mapping[str, Any], today: date) -> Checked:
    """Raises `InvalidInput` with the name of the wrong option's flag."""
    values: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    # Runs are stored with the other name.
    if "meaning_check" in values:
        values["second_opinion"] = values.pop("meaning_check")
    values["today"] = _day("today", values.get("today", today), today)
    values["since"] = _day("since", values.get("since"), values["today"])
    values["text_date"] = _day("text-date", values.get("text_date"), values["today"])
    try:
        return kind(**values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        if problem["type"] == "extra_forbidden":
            raise InvalidInput(f"There is no option {name!r}.") from None
        flag = _FLAGS.get(name, name.replace("_", "-"))
        raise InvalidInput(f"--{flag} is wrong: {problem['msg'].removeprefix('Value error, ')}.") from None


def _day(name: str, value: Any, today: date) -> Any:
    if not isinstance(value, str):
        return value
    try:
        return given_day(value, today)
    except ValueError as error:
        raise InvalidInput(f"--{name} is wrong: {error}.") from None
