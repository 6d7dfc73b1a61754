"""What an investigation has established. Only what has passed the checks can be built on."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from search_agent.application.claims.gatekeeper import Gatekeeper
from search_agent.application.claims.judges import CheckedJudge
from search_agent.application.claims.table_answers import TableAnswers
from search_agent.application.runtime.run import Run
from search_agent.domain.answers.statements import Draft
from search_agent.domain.evidence.findings import Assessment, Finding
from search_agent.domain.evidence.verdicts import Ruling, computed_ruling, rule
from search_agent.domain.investigation.amounts import FormulaFault
from search_agent.domain.investigation.computed import FormulaOutput, compute
from search_agent.domain.investigation.moves import Action, Fact, StatedFact
from search_agent.domain.queries.selection import QueryFailed
from search_agent.domain.questions.claims import Claim, Question
from search_agent.domain.sources.authority import Authority
from search_agent.domain.sources.passages import Quote, by_page
from search_agent.domain.text.detection import detect_language
from search_agent.domain.tuning import Tuning
from search_agent.ports.errors import RunnerUnavailable

_STATEMENT_SCORE = 0.8
_NOT_BORNE_OUT = (
    "its sentences do not plainly give that value as the answer to its question; "
    "cite those that do, and word both as they do"
)


@dataclass(kw_only=True)
class Facts:
    """Each method returns what is wrong, in words for the model, or "" if there is a new fact."""

    claim: Claim
    question: Question
    judge: CheckedJudge
    gatekeeper: Gatekeeper
    tables: TableAnswers
    authority: Authority
    tuning: Tuning
    run: Run
    rulings: dict[str, Ruling] = field(default_factory=dict)

    @property
    def listed(self) -> tuple[Fact, ...]:
        return tuple(Fact(name=name, ruling=ruling) for name, ruling in self.rulings.items())

    def with_operands(self, names: Iterable[str]) -> list[str]:
        """Those that are facts, each result after what it was worked out from."""
        ordered: list[str] = []
        seen: set[str] = set()

        def add(name: str) -> None:
            if name in self.rulings and name not in seen:
                seen.add(name)
                page = self.rulings[name].positions[0].quotes[0].page
                for operand in page.formula.operands if isinstance(page, FormulaOutput) else ():
                    add(operand.name)
                ordered.append(name)

        for name in names:
            add(name)
        return ordered

    async def state(self, stated: StatedFact) -> str:
        claim, said = self._claim(stated.question), stated.assessment
        if not said.findings:
            return "it cites no sentence that was shown"
        if said.findings[0].value:
            said = await self.judge.vet(said, claim, self.question)
        else:
            said = await self._explanation(said)
        ruling = rule(claim, said, self.authority, self.tuning)
        if ruling.is_open:
            return _NOT_BORNE_OUT
        self.rulings[stated.name] = ruling
        return ""

    def compute(self, action: Action) -> str:
        try:
            output = compute(action.words, action.label, self.rulings, self.question, self.run.started)
        except FormulaFault as fault:
            return str(fault)
        line = Quote(page=output, start=0, end=len(output.text), language=self.question.answer_language)
        used = (self.rulings.get(one.name) for one in output.formula.operands)
        score = min((one.confidence for one in used if one), default=_STATEMENT_SCORE)
        finding = Finding(quotes=(line,), value=output.value, score=score)
        self.rulings[action.name] = computed_ruling(
            self._claim(output.formula.label or action.words), finding
        )
        return ""

    async def query(self, action: Action) -> str:
        if not action.table:
            return "there is no such table"
        given = (self.question.request or self.question.text, *(one.value for one in self.rulings.values()))
        claim = self._claim(action.label or self.claim.text)
        try:
            self.rulings[action.name] = await self.tables.by_query(
                claim, self.question, action.table, action.words, "\n".join(given)
            )
        except (QueryFailed, RunnerUnavailable) as error:
            return str(error)
        return ""

    async def _explanation(self, said: Assessment) -> Assessment:
        """It has no value to check, so its statement meets the gate at once."""
        draft = Draft(text=said.sentence, quotes=said.findings[0].quotes)
        cleared = (await self.gatekeeper.clear([draft], self.question)).drafts
        quotes = tuple(quote for one in cleared for page in by_page(one.quotes) for quote in page)
        findings = (Finding(quotes=quotes, score=_STATEMENT_SCORE),) if quotes else ()
        return Assessment(findings=findings, sentence=cleared[0].text if cleared else "")

    def _claim(self, text: str) -> Claim:
        language = detect_language(text, self.claim.language)
        return self.claim.model_copy(update={"text": text, "language": language, "queries": ()})
