"""The words after a command."""

import os
from collections.abc import Sequence

from search_agent.ports.errors import InvalidInput


def question_in(words: Sequence[str] | None, query: str | None) -> str | None:
    if words and query is not None:
        raise InvalidInput("Give the question once: after the command, or with -q.")
    refuse_stray_files(words or ())
    return " ".join(words) if words else query


def refuse_stray_files(words: Sequence[str]) -> None:
    """`--docs *.md "…"` gives the flag one file, and leaves the others beside the quoted text."""
    if any(" " in word and not os.path.exists(word) for word in words):  # noqa: PTH110 - a long text is no error
        for word in filter(os.path.exists, words):
            raise InvalidInput(
                f"{word} is a path, not part of the text; repeat --docs for each, or name their folder."
            )
