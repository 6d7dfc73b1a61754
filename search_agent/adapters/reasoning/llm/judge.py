"""The model points at sentences; code turns its numbers into quotes."""

from collections.abc import Sequence

from search_agent.adapters.reasoning.llm.asker import Asker, Step
from search_agent.adapters.reasoning.llm.messages import PassageMessage
from search_agent.adapters.reasoning.llm.schemas import JudgeReply, VerifyReply
from search_agent.adapters.reasoning.namesakes.comparison import Contradiction
from search_agent.adapters.reasoning.namesakes.things import things_of
from search_agent.adapters.system.threads import run_detached
from search_agent.domain.evidence.findings import Assessment, Finding
from search_agent.domain.questions.claims import Claim, Question
from search_agent.domain.retrieval.selection import is_long, telling_sentences
from search_agent.domain.retrieval.whole_tables import whole_rows
from search_agent.domain.runs.events import EventSink, PassagesShown, Warned, excerpts
from search_agent.domain.sources.passages import Passage, join_adjacent
from search_agent.domain.text.detection import language_name
from search_agent.domain.text.tokens import estimate_tokens
from search_agent.domain.tuning import Tuning

_LONG_QUESTION = 120


class LlmJudge:
    def __init__(
        self, asker: Asker, emit: EventSink, tuning: Tuning, contradiction: Contradiction | None = None
    ) -> None:
        self._contradiction = contradiction
        self._asker = asker
        self._emit = emit
        self._tuning = tuning

    async def judge(self, claim: Claim, passages: Sequence[Passage], question: Question) -> Assessment:
        prompt, label = ("verify", "Claim") if claim.is_assertion else ("judge", "Question")
        tuning = self._tuning
        # So many are chosen only from a long document.
        is_wide = len(passages) > tuning.judged_passages and is_long(passages[0].page, tuning)
        step = Step(
            name="judge",
            system=self._asker.prompts(prompt, language=language_name(question.answer_language)),
            reply=VerifyReply if claim.is_assertion else JudgeReply,
            max_tokens=self._tuning.verify_claim_max_tokens,
            # The plan's prompt has paid for the question once already.
            prompt_tokens=(tuning.long_judge_prompt_tokens if is_wide else tuning.judge_prompt_tokens)
            - min(estimate_tokens(question.text), _LONG_QUESTION),
        )
        whole = tuning.whole_passages
        tables = whole_rows(passages[: tuning.judged_passages]) if is_wide else {}
        sentences = [
            tables.get(rank)
            or (passage.sentences if rank < whole else telling_sentences(passage, claim.gist))
            for rank, passage in enumerate(passages)
        ]
        message = PassageMessage(sentences, claim.text, question.today, label)
        reply = await self._asker.ask(step, message)
        shown = excerpts(join_adjacent(message.shown.sentences))
        self._emit(PassagesShown(claim=claim.text, passages=shown))
        findings = [
            Finding(
                quotes=quotes,
                stance=finding.stance,
                value=finding.value,
                score=finding.score,
                subject=finding.which,
            )
            for finding in reply.findings
            if (quotes := message.shown.cited(finding.sentences))
        ]
        if any(one.sentences and not message.shown.cited(one.sentences) for one in reply.findings):
            self._emit(
                Warned(
                    message="The model cited a sentence that it was not shown; that finding does not count."
                )
            )
        in_part = reply if isinstance(reply, VerifyReply) else VerifyReply(findings=[])
        return Assessment(
            findings=await self._by_thing(findings, claim),
            sentence=reply.answer,
            missing_dimensions=tuple(reply.missing_dimensions),
            rationale=reply.rationale,
            unsupported=tuple(in_part.unsupported),
            partial=message.shown.cited(in_part.rest),
        )

    async def _by_thing(self, findings: Sequence[Finding], claim: Claim) -> tuple[Finding, ...]:
        """The model's words for a namesake only help code to sort the findings."""
        answers = [finding for finding in findings if finding.value]
        things = []
        if len({finding.value for finding in answers}) > 1:
            things = await run_detached(lambda: things_of(answers, claim, self._contradiction))
        marked = [thing.mark(answers[place]) for thing in things for place in thing.places]
        rest = (finding for finding in findings if not (things and finding.value))
        return (*marked, *(finding.model_copy(update={"subject": ""}) for finding in rest))
