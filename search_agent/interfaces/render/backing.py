"""How every format tells a statement's backing: nothing beside a sound one, and a remark beside the rest."""

from collections import Counter
from collections.abc import Iterator, Sequence

from search_agent.domain.answers.layout import Part, Words, parts_of
from search_agent.domain.answers.result import Result, Statement
from search_agent.domain.answers.statements import Backing, backing_by
from search_agent.domain.runs.events import Written
from search_agent.domain.text.inert import escape_markdown, one_line
from search_agent.domain.text.phrases import phrase
from search_agent.interfaces.render.unsupported import with_unsupported_words

ALL_UNCHECKED = "all_values_only"


def shown_parts(result: Result | Written, *, is_cautioned: bool = False) -> list[Part]:
    """The text's parts with their remarks. Where no meaning was checked, one caution stands for them.

    A piece of a report `is_cautioned` if the caution of an earlier piece still holds.
    """
    parts, language = list(parts_of(result)), result.language
    if isinstance(result, Result):
        if result.task == "check":
            return with_unsupported_words(parts, result)
        parts = [_with_yes_or_no(part, result) for part in parts]
    said = [words for part in parts for words in _said_in(part)]
    if _has_checked(result) or not _are_all_unchecked(said, 1):
        return [shown for part in parts for shown in _remarked(part, language)]
    parts = [_with_remarks(part, language, ("judgement",)) for part in parts]
    place = 0 if isinstance(result, Written) else 1 if parts[0].level == 1 else len(parts)
    return parts if is_cautioned else [*parts[:place], _caution(ALL_UNCHECKED, language), *parts[place:]]


def is_cautioned_after(piece: Written, *, is_cautioned: bool) -> bool:
    """A caution holds until a statement comes whose meaning was checked."""
    has_own = any(part.name == ALL_UNCHECKED for part in shown_parts(piece))
    return has_own or (is_cautioned and not _has_checked(piece))


def remark_on(statement: Statement, language: str) -> str:
    """For a statement that is shown by itself. A heading only names a subject, and gets none."""
    is_sound = statement.block == "heading" or statement.backing not in ("values_only", "judgement")
    return "" if is_sound else phrase(f"backing_{statement.backing}", language)


def describe_backing(statement: Statement, language: str) -> str:
    """In full, for a reader who has opened a citation."""
    check = statement.meaning if statement.backing == "entailed" else None
    detail = f" ({one_line(check.checker)}: {check.score:.2f})" if check else ""
    return phrase(f"backing_{statement.backing}", language) + detail


def backing_counts(result: Result) -> dict[Backing, int]:
    """Of the statements that a reader sees. Empty for a check, and where remarks have said it all."""
    parts = [] if result.task == "check" else shown_parts(result)
    statements = dict.fromkeys(words.statement for part in parts for words in _said_in(part))
    counts = Counter(one.backing for one in statements if one)
    return {} if counts.keys() == {"values_only"} else counts


def backing_line(result: Result) -> str:
    counts, language = backing_counts(result), result.language
    told = (
        phrase(f"backing_{backing}", language) + (f" ({count})" if len(counts) > 1 else "")
        for backing, count in counts.items()
    )
    return f"{phrase('statements', language)}: {' · '.join(told)}" if counts else ""


def short_answer_of(result: Result) -> Statement | None:
    """As a statement, though the text need not have it as one."""
    if result.task != "ask" or not (text := result.short_answer):
        return None
    evidence = tuple(dict.fromkeys(name for claim in result.claims for name in claim.evidence))
    if stated := next((one for one in result.statements if one.text == text), None):
        return stated
    check = result.short_answer_meaning
    # A formula's line has its label before the value.
    lines = (f": {one_line(one.quote)}" for one in result.evidence if one.kind == "computed")
    is_printed = any(line.endswith(f": {text}") for line in lines)
    quoted = [one.quote for one in result.evidence if one.id in evidence]
    backing = "computed" if is_printed else backing_by(check, text, quoted) if check else "values_only"
    return Statement(text=text, block="paragraph", evidence=evidence, backing=backing, meaning=check)


def _with_yes_or_no(part: Part, result: Result) -> Part:
    """It has no marker, and is still a model's reading of the quotes below it."""
    if part.kind != "paragraph" or part.words != [Words(f"{result.short_answer}.")]:
        return part
    return part._replace(words=[part.words[0]._replace(statement=short_answer_of(result))])


def _has_checked(result: Result | Written) -> bool:
    return any(one.backing == "entailed" and one.block != "heading" for one in result.statements)


def _said_in(part: Part) -> list[Words]:
    return [] if part.kind == "heading" else [words for row in (part.words, *part.rows) for words in row]


def _are_all_unchecked(said: Sequence[Words], fewest: int) -> bool:
    """Quotes and computed figures show what they are, and do not count."""
    counts = Counter(words.statement.backing for words in said if words.statement)
    return counts["values_only"] >= fewest and not counts["entailed"]


def _remarked(part: Part, language: str) -> Iterator[Part]:
    if part.kind == "table" and _are_all_unchecked(_said_in(part), 2):
        yield _with_remarks(part, language, ("judgement",))
        yield _caution("table_values_only", language)
    else:
        yield _with_remarks(part, language, ("judgement", "values_only"))


def _with_remarks(part: Part, language: str, backings: Sequence[Backing]) -> Part:
    def remarked(row: Sequence[Words]) -> list[Words]:
        return [
            one._replace(remark=remark_on(one.statement, language))
            if one.statement and one.statement.backing in backings
            else one
            for one in row
        ]

    return part._replace(words=remarked(part.words), rows=list(map(remarked, part.rows)))


def _caution(key: str, language: str) -> Part:
    text = phrase(key, language)
    return Part("caution", [Words(text)], name=key, markdown=f"*{escape_markdown(text)}*")
