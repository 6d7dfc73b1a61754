"""The forms of an answer: prose, steps, a table, a yes or no, and the code that any of them cites."""

from collections.abc import Iterator, Sequence

from search_agent.domain.answers.answer import Answer
from search_agent.domain.answers.gate import Objection
from search_agent.domain.answers.result import Statement
from search_agent.domain.answers.statements import Draft, as_answer, objections_to, stand_in
from search_agent.domain.evidence.meaning import Proposition
from search_agent.domain.questions.claims import Question, whole_claim
from search_agent.domain.questions.wording import is_open_question, polarity
from search_agent.domain.research.rules import asked_in, is_fit_label
from search_agent.domain.sources.passages import Quote, join_adjacent
from search_agent.domain.tables.model import Cell, Column, DataTable, Row
from search_agent.domain.text.inert import one_line

_LONGEST_CODE = 6000


def objections_to_answer(draft: Draft, question: Question) -> Sequence[Objection]:
    """To a cell with its labels, or to a yes or no."""
    if not draft.quotes:
        return [Objection(kind="no_evidence", text=draft.text)]
    is_yes_or_no = polarity(draft.text) is not None
    if draft.form == "yes_or_no":
        is_fit = is_yes_or_no and not is_open_question(question.text)
        return [] if is_fit else [Objection(kind="unrelated", text=draft.text)]
    asked, quotes = asked_in(question.text, question.periods, question.language), join_adjacent(draft.quotes)
    unfit = (one for one in (draft.row, draft.column) if not is_fit_label(one, quotes, asked, question))
    labels = [Objection(kind="name", text=one) for one in unfit]
    return labels or (() if is_yes_or_no else objections_to(draft, question))


def as_its_answer(draft: Draft, question: Question) -> Proposition:
    """A cell answers what its row and column ask, and a yes or no the question itself."""
    if draft.form == "cell":
        # The checker is much surer of a true cell when it is asked in a sentence.
        is_worded = question.answer_language == "en" and polarity(draft.text) is None
        asked = (
            f"What is the {draft.column.lower()} of {draft.row}?"
            if is_worded
            else f"{draft.row}, {draft.column}"
        )
        return as_answer(draft.text, asked, question.answer_language)
    asked = whole_claim(question).gist
    return as_answer(
        draft.text, asked if asked.endswith(("?", "？", "。")) else f"{asked}?", question.language
    )


def substitute_for(draft: Draft, question: Question) -> Draft | None:
    """The quote that takes a failed draft's place, with the code that it cited. None answers yes or no."""
    if draft.form == "yes_or_no" or not (closest := stand_in(draft, question)):
        return None
    prose = _around_code(closest.quotes) or _around_code(draft.quotes)[:1]
    return draft.model_copy(update={"text": "", "quotes": (*prose, *code_of(draft.quotes))})


def code_of(quotes: Sequence[Quote]) -> list[Quote]:
    """Each block of code that they touch, whole. Of a very long one, only what is quoted."""
    blocks = {}
    for quote in join_adjacent(quotes):
        for start, end in _code_in(quote):
            if end - start > _LONGEST_CODE:
                start, end = max(start, quote.start), min(end, quote.end)
            block = Quote(page=quote.page, start=start, end=end, language=quote.language)
            blocks[block.place] = block
    return list(blocks.values())


def _code_in(quote: Quote) -> list[tuple[int, int]]:
    code = (one for one in quote.page.stretches if one.kind == "code")
    return [(one.start, one.end) for one in code if one.start < quote.end and quote.start < one.end]


def _around_code(quotes: Sequence[Quote]) -> list[Quote]:
    pieces = []
    for quote in join_adjacent(quotes):
        edges = [quote.start, *(edge for block in _code_in(quote) for edge in block), quote.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            if words := (text := quote.page.text[start:end]).strip():
                start += text.index(words)
                pieces.append(quote.model_copy(update={"start": start, "end": start + len(words)}))
    return pieces


def set_out(answer: Answer, drafts: Sequence[Draft], *, dated: bool = False) -> Iterator[Statement | None]:
    """Add drafts that have passed the gate, in their order. The table stands where its first cell does."""
    said = [draft for draft in drafts if draft.form != "yes_or_no"]
    if verdict := next((draft for draft in drafts if draft.form == "yes_or_no"), None):
        answer.short_answer, answer.short_answer_meaning = answer.spoken_value(verdict.text), verdict.meaning
        answer.note(f"{answer.short_answer}.")
        said = said or [Draft(quotes=verdict.quotes)]
    cells = [draft for draft in said if draft.form == "cell" and draft.text]
    last_step = 0
    for draft in said:
        if draft.form == "cell" and cells:
            yield from _tabulate(answer, cells)
            cells = []
        if draft.form == "cell" and draft.text:
            continue
        if draft.is_whole and not draft.text:
            yield from answer.whole(draft.quotes)
            continue
        if draft.form == "step":
            for missing in range(last_step + 1, draft.number):
                answer.leave_out(step=missing)
            last_step = draft.number or last_step + 1
            yield _step(answer, draft, last_step)
        elif draft.text:
            yield answer.state(
                draft.text,
                draft.quotes,
                "item" if dated else "paragraph",
                "supports",
                meaning=draft.meaning,
                dated=dated,
            )
        else:
            quotes = _around_code(draft.quotes)
            yield from (answer.state(one.text, [one], "quote", "supports", dated=dated) for one in quotes)
        yield from map(answer.with_lines, code_of(draft.quotes))


def _step(answer: Answer, draft: Draft, number: int) -> Statement | None:
    if draft.text:
        return answer.state(draft.text, draft.quotes, "item", "supports", meaning=draft.meaning, step=number)
    if prose := _around_code(draft.quotes):
        return answer.state(prose[0].text, prose[:1], "quote", "supports", step=number)
    answer.item(step=number)
    return None


def _tabulate(answer: Answer, drafts: Sequence[Draft]) -> list[Statement]:
    """Words are wide, so whichever labels are fewer head the columns. A second value gets its own row."""
    places = [(one_line(draft.row), one_line(draft.column)) for draft in drafts]
    if len({row for row, _ in places}) < len({column for _, column in places}):
        places = [(column, row) for row, column in places]
    names = list(dict.fromkeys(column for _, column in places))
    grid: dict[tuple[str, int], dict[str, Draft]] = {}
    for at, ((row, column), draft) in enumerate(zip(places, drafts, strict=True)):
        grid.setdefault((row, places[:at].count((row, column))), {})[column] = draft

    def cell(draft: Draft | None) -> Cell:
        if not draft:
            return Cell()
        evidence = answer.citations.cite(draft.quotes, "supports")
        return Cell(text=answer.spoken_value(draft.text), evidence=evidence)

    table = DataTable(
        id=f"table-{len(answer.tables) + 1}",
        row_label="",
        columns=tuple(Column(measure=name) for name in names),
        rows=tuple(
            Row(label=label, cells=tuple(cell(row.get(name)) for name in names))
            for (label, _), row in grid.items()
        ),
    )
    checks = {
        (at, names.index(name) + 1): draft.meaning
        for at, row in enumerate(grid.values())
        for name, draft in row.items()
    }
    return answer.tabulate(table, (), checks)
