"""Works each formula of a receipt out again, from its operands' quotes."""

from collections.abc import Iterator, Mapping

from search_agent.domain.answers.gate import objections
from search_agent.domain.answers.result import Computation, Formula, Result
from search_agent.domain.investigation.amounts import FormulaFault
from search_agent.domain.investigation.computed import is_fit_label, is_today, line_of, result_of
from search_agent.domain.receipts.faults import Fault, shown
from search_agent.domain.sources.passages import Quote


def formula_faults(result: Result, quotes: Mapping[str, Quote]) -> Iterator[Fault]:
    """`quotes` are under the ids of the evidence."""
    for one in result.computations:
        for message in _differences(result, one, one.formula, quotes) if one.formula else ():
            yield Fault(kind="computation", place=f"computation {one.id}", message=message)


def _differences(
    result: Result, computation: Computation, formula: Formula, quotes: Mapping[str, Quote]
) -> Iterator[str]:
    names = tuple(dict.fromkeys(name for operand in formula.operands for name in operand.evidence))
    if any(one.inputs != names for one in result.evidence if one.computation == computation.id):
        yield "its inputs are not the evidence of its operands"
    if computation.code != formula.code:
        yield "the formula that it shows is not the one that it records"
    for operand in (one for one in formula.operands if not is_today(one)):
        cited = [quotes[name] for name in operand.evidence if name in quotes]
        languages, grounds = {result.language, *(one.language for one in cited)}, [q.ground for q in cited]
        if not cited or all(objections(operand.value, language, grounds) for language in languages):
            yield f"the quotes of {operand.name} do not give {shown(operand.value)}"
    cited = [quotes[name] for name in names if name in quotes]
    asked = f"{result.query}\n{result.interpreted_query}"
    if formula.label and not is_fit_label(formula.label, cited, asked, result.language):
        yield "its label has a value that neither the question nor its quotes have"
    try:
        line = line_of(formula, result_of(formula, cited, asked, result.language))
    except FormulaFault as fault:
        yield f"its formula now fails: {fault}"
    else:
        if line != computation.output:
            yield f"its formula gives {shown(line)}, and not {shown(computation.output)}"
