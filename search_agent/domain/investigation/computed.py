"""A formula's result as a page, so that it is cited as any other text is."""

import hashlib
import re
from collections.abc import Mapping
from datetime import datetime

from search_agent.domain.answers.gate import Ground, objections
from search_agent.domain.answers.result import Computation, Formula, Operand
from search_agent.domain.evidence.verdicts import Ruling
from search_agent.domain.investigation.amounts import Amount, FormulaFault, value_of
from search_agent.domain.investigation.formulas import names_in, worked_out
from search_agent.domain.questions.claims import Question
from search_agent.domain.sources.pages import Page
from search_agent.domain.sources.passages import Quote
from search_agent.domain.tables.figures import figures_like
from search_agent.domain.text.terms import coverage, terms

RUNNER = "formula"
TODAY = "today"
_LONGEST_LABEL = 120
_KNOWN_WORDS = 0.3


class FormulaOutput(Page):
    """To cite it is to cite its formula, and the quotes of each of its operands."""

    formula: Formula
    inputs: tuple[tuple[Quote, ...], ...]
    value: str

    @property
    def computation(self) -> Computation:
        return Computation(id="", code=self.formula.code, runner=RUNNER, table=None, output=self.text)


def compute(
    expression: str, label: str, facts: Mapping[str, Ruling], question: Question, now: datetime
) -> FormulaOutput:
    """Raises `FormulaFault`."""
    operands, inputs = [], []
    for name in names_in(expression):
        ruling = facts.get(name)
        if not ruling and name == TODAY:
            operands.append(Operand(name=name, value=question.today.isoformat()))
            inputs.append(tuple[Quote, ...]())
        elif not ruling or ruling.verdict != "supported" or len(ruling.values) != 1:
            raise FormulaFault(f"{name} is not an established fact with one value")
        else:
            finding = ruling.positions[0].findings[0]
            _require_scale(name, ruling.value, finding.quotes, question.answer_language)
            operands.append(Operand(name=name, value=ruling.value))
            inputs.append(finding.quotes)
    formula = Formula(label=label, expression=expression.strip(), operands=tuple(operands))
    quotes = [quote for one in inputs for quote in one]
    asked, language = question.request or question.text, question.answer_language
    if not is_fit_label(label, quotes, asked, language):
        formula = formula.model_copy(update={"label": ""})
    value = result_of(formula, quotes, asked, language)
    name = hashlib.sha256(f"{formula.label}\0{formula.code}".encode()).hexdigest()
    return FormulaOutput(
        url=f"computed:{name}",
        text=line_of(formula, value),
        kind="computed",
        fetched_at=now,
        formula=formula,
        inputs=tuple(inputs),
        value=value,
    )


def result_of(formula: Formula, quotes: list[Quote], asked: str, language: str) -> str:
    values = {one.name: one.value for one in formula.operands}
    known = _words_of(quotes)
    return worked_out(formula.expression, values, asked=asked, known=known, language=language)


def line_of(formula: Formula, value: str) -> str:
    return f"{formula.label}: {value}" if formula.label else value


def is_fit_label(label: str, quotes: list[Quote], asked: str, language: str) -> bool:
    """A model wrote it, so a third of its words, and every value, must be the question's or a quote's."""
    grounds = [Ground(quote=asked, language=language), *(quote.ground for quote in quotes)]
    known = set(terms(f"{asked}\n{_words_of(quotes)}", language))
    is_on_topic = coverage(terms(label, language), known) >= _KNOWN_WORDS
    return is_on_topic and len(label) <= _LONGEST_LABEL and not objections(label, language, grounds)


def is_today(operand: Operand) -> bool:
    """The one operand that has no quote. The formula shows which day it was."""
    return operand.name == TODAY and bool(re.fullmatch(r"\d{4}-\d\d-\d\d", operand.value))


def _words_of(quotes: list[Quote]) -> str:
    return "\n".join(f"{quote.label}\n{quote.text}" for quote in quotes)


def _require_scale(name: str, value: str, quotes: tuple[Quote, ...], language: str) -> None:
    """A cell's bare digits are a true quote, and a millionth of what the table means."""
    amount = value_of(value, language)
    if isinstance(amount, Amount) and amount.value and amount.scale == 1 and amount.unit != "%":
        meant = [abs(figure.value) for figure in figures_like(value, quotes)]
        if meant and min(meant) >= 999 * abs(amount.value):
            raise FormulaFault(f"{name} lacks the scale of its table; state it again with that")
