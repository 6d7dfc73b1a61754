"""An evaluation as a file, and the outcomes of one that is still under way."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from search_agent.adapters.records.reader import open_text, parse_document
from search_agent.adapters.system.files import replacing
from search_agent.eval.cases import FromFile
from search_agent.eval.metrics import METRICS, PASSAGE_METRICS, Metric, Summary, summarise
from search_agent.eval.outcomes import Outcome
from search_agent.ports.errors import InvalidInput

FORMAT_VERSION = 1


class RunMetadata(FromFile):
    """What an evaluation was run with. It is for sharing, so it holds no key or path of its user."""

    started_at: datetime
    label: str = ""
    version: str
    commit: str | None
    uncommitted_changes: bool = False
    code_sha256: str
    engine: str
    models: dict[str, str]
    settings: dict[str, Any]
    options: dict[str, Any]
    prompt_sha256: str
    dataset: str
    data_sha256: str
    closed_web: bool
    cases_in_set: int
    limit: int | None
    seed: int
    concurrency: int = 1
    passages_only: bool = False
    grader: str | None = None
    baseline: bool = False

    @property
    def fingerprint(self) -> str:
        """Evaluations with one fingerprint may share their cases' outcomes."""
        incidental = {"started_at", "label", "commit", "uncommitted_changes", "concurrency"}
        text = json.dumps(self.model_dump(mode="json", exclude=incidental), sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


class Evaluation(FromFile):
    format_version: int = FORMAT_VERSION
    run_metadata: RunMetadata
    summary: Summary = Summary()
    cases: tuple[Outcome, ...]

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return PASSAGE_METRICS if self.run_metadata.passages_only else METRICS

    def rescored(self) -> "Evaluation":
        """With the summary that today's scoring gives. It needs no page, no model and no network."""
        return self.model_copy(update={"summary": summarise(self.cases, self.metrics)})


def load_evaluation(path: Path) -> Evaluation:
    """Rescored, so that evaluations of different releases are measured alike."""
    with open_text(path) as file:
        document: Any = parse_document(file.read(), path)
    version = document.get("format_version") if isinstance(document, dict) else None
    if not isinstance(version, int):
        raise InvalidInput(f"{path.name} is not a saved evaluation.")
    if version > FORMAT_VERSION:
        raise InvalidInput(
            f"{path.name} was saved by a later release (format {version}); upgrade to read it."
        )
    try:
        return Evaluation.model_validate(document | {"summary": {}}).rescored()
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        raise InvalidInput(f"{path.name} is damaged at {place}: {problem['msg']}.") from None


class Destination:
    """Where an evaluation goes: a `.json` file, or a folder in which it is named by time and commit."""

    def __init__(self, path: Path) -> None:
        is_file = path.is_file() or (path.suffix.lower() == ".json" and not path.is_dir())
        self._file = path if is_file else None
        self._folder = path.parent if is_file else path
        self.saved_as: Path | None = None

    def resume(self, metadata: RunMetadata) -> dict[str, Outcome]:
        """What an unfinished evaluation with the same code, settings and cases need not do again."""
        if self._file and self._file.exists() and not _may_replace(self._file):
            raise InvalidInput(f"{self._file} is not a saved evaluation, so it is not replaced.")
        outcomes = {}
        with self._writing():
            self._folder.mkdir(parents=True, exist_ok=True)
            with self._unfinished(metadata).open("a+b") as file:
                file.seek(0)
                for line in file:
                    with suppress(ValidationError):
                        outcome = Outcome.model_validate_json(line)
                        outcomes[outcome.case.case_id] = outcome
                # Ends a line that was cut off.
                file.write(b"\n")
        return {case_id: outcome for case_id, outcome in outcomes.items() if outcome.is_final}

    def keep(self, metadata: RunMetadata, outcome: Outcome) -> None:
        with self._writing(), self._unfinished(metadata).open("ab") as file:
            file.write(f"{outcome.model_dump_json()}\n".encode())

    def save(self, evaluation: Evaluation) -> None:
        metadata = evaluation.run_metadata
        path = self._file or self._new_file(metadata)
        with self._writing():
            with replacing(path) as file:
                file.write(f"{evaluation.model_dump_json(indent=1)}\n".encode())
            # After an outage the rest is kept, so that the same command tries only what failed.
            if all(outcome.is_final for outcome in evaluation.cases):
                self._unfinished(metadata).unlink(missing_ok=True)
        self.saved_as = path

    def _new_file(self, metadata: RunMetadata) -> Path:
        label = re.sub(r"[^\w.-]+", "-", metadata.label)[:40].strip("-.")
        parts = f"{metadata.started_at:%Y%m%dT%H%M%SZ}", (metadata.commit or "nogit")[:7], label
        stem = "_".join(filter(None, parts))
        path, number = self._folder / f"{stem}.json", 1
        while path.exists():
            number += 1
            path = self._folder / f"{stem}_{number}.json"
        return path

    def _unfinished(self, metadata: RunMetadata) -> Path:
        return self._folder / f"unfinished_{metadata.fingerprint}.jsonl"

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InvalidInput(
                f"The evaluation cannot be saved in {self._folder}: {error.strerror}. "
                "Use --eval-out or --eval-no-save."
            ) from None


def _may_replace(path: Path) -> bool:
    with open_text(path) as file:
        text = file.read()
    with suppress(ValueError, TypeError):
        return not text.strip() or "run_metadata" in json.loads(text)
    return False
