"""What a model is shown: the request, and passages as numbered sentences, as many as fit."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from search_agent.domain.questions.claims import Question, Turn
from search_agent.domain.sources.passages import Quote, by_page
from search_agent.domain.sources.urls import publisher_label
from search_agent.domain.text.detection import language_name
from search_agent.domain.text.inert import one_line, printable
from search_agent.domain.text.terms import coverage, terms
from search_agent.domain.text.tokens import estimate_tokens

# A page's own footnote marks would read as our sentence numbers.
_FOOTNOTE_MARK = re.compile(r"\[(\d{1,4})\]")
_MAX_LABEL_CHARS = 110
_CONTEXT_CHARS = 300
_NEARLY_ALL = 0.75

Place = tuple[str, int, int]


@dataclass(frozen=True)
class NumberedPassages:
    text: str
    sentences: Sequence[Quote]

    def cited(self, numbers: Sequence[int]) -> tuple[Quote, ...]:
        """Nothing, if any number is invented: a citation that is partly made up is not trusted at all."""
        if not all(1 <= number <= len(self.sentences) for number in numbers):
            return ()
        quotes = [self.sentences[number - 1] for number in dict.fromkeys(numbers)]
        return tuple(quote for quote in quotes if not any(_heads(quote, other) for other in quotes))

    def closest_to(self, statement: str) -> tuple[Quote, ...]:
        """The sentence that has nearly all of its words, if there is one."""

        def share(quote: Quote) -> float:
            return coverage(
                terms(statement, quote.language), set(terms(f"{quote.label} {quote.text}", quote.language))
            )

        sentences = (one for one in self.sentences if one.text not in one.label)
        return (
            (best,)
            if (best := max(sentences, key=share, default=None)) and share(best) >= _NEARLY_ALL
            else ()
        )


class PassageMessage:
    """Writes a question and its passages into the room that there is, and remembers what was `shown`."""

    def __init__(
        self, passages: Sequence[Sequence[Quote]], question: str, today: date, label: str = "Question"
    ) -> None:
        """Each passage is given as those of its sentences that are worth showing."""
        self._passages = passages
        self._closing = f"\n\nToday: {today}\n{label}: {question}"
        self.shown = numbered(())

    def __call__(self, tokens: int) -> str:
        self.shown = fitted(self._passages, tokens - estimate_tokens(self._closing))
        return self.shown.text + self._closing if self.shown.sentences else ""


def numbered(quotes: Iterable[Quote], contexts: Mapping[Place, str] | None = None) -> NumberedPassages:
    """`contexts` are those of the quotes, where they are known already."""
    lines: list[str] = []
    sentences: list[Quote] = []
    for on_page in by_page({quote.place: quote for quote in quotes}.values()):
        page = on_page[0].page
        origin = ", ".join(filter(None, (publisher_label(page.url), str(page.published or ""))))
        lines.append(f"Source: {plain(page.title)[:_MAX_LABEL_CHARS]} ({plain(origin)})")
        context = page.title
        for sentence in sorted(on_page, key=lambda quote: quote.start):
            previous, context = context, contexts[sentence.place] if contexts else sentence.context
            if context not in ("", previous):
                lines.append(f"Under: {plain(context)}")
            sentences.append(sentence)
            # In code, spacing and brackets have a meaning.
            lines.append(f"[{len(sentences)}] {(_code_line if sentence.is_code else plain)(sentence.text)}")
    return NumberedPassages("\n".join(lines), sentences)


def _heads(line: Quote, quote: Quote) -> bool:
    """A quote brings its own title, heading and table header along."""
    above = quote.page.title, quote.page.heading_at(quote.start), quote.page.table_header_at(quote.start)
    return line.page.key == quote.page.key and line.text in above and quote.text not in above


def fitted(passages: Sequence[Sequence[Quote]], tokens: int) -> NumberedPassages:
    """The best passages that fit. In very little room the best is cut, and no shorter one takes its place."""
    shown = list(passages[0]) if passages else []
    contexts = {one.place: one.context for sentences in passages for one in sentences}
    while shown and estimate_tokens(numbered(shown, contexts).text) > tokens:
        shown.pop()
    for sentences in passages[1:] if shown else ():
        if estimate_tokens(numbered([*shown, *sentences], contexts).text) <= tokens:
            shown += sentences
    return numbered(shown)


def plain(text: str) -> str:
    return _FOOTNOTE_MARK.sub(r"(\1)", one_line(text))


def _code_line(text: str) -> str:
    return printable(text).replace("\n", "\n    ")


def request_lines(question: Question, label: str = "Request", history: Sequence[Turn] = ()) -> str:
    lines = [f"Today: {question.today}"]
    for turn in history:
        lines += [f"Earlier question: {_brief(turn.question)}", f"Its answer: {_brief(turn.answer)}"]
    lines += [f"Page that the user gave: {_brief(title)}" for title in question.linked_titles[:3]]
    if question.search_language:
        lines.append(f"Write the queries in {language_name(question.search_language)}.")
    return "\n".join([*lines, f"{label}: {question.text}"])


def _brief(text: str) -> str:
    return plain(text)[:_CONTEXT_CHARS]
