"""Reads a data set, in our own form or as others publish theirs."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from search_agent.adapters.records.reader import (
    Record,
    column_key,
    json_record,
    open_text,
    parse_document,
    read_records,
)
from search_agent.domain.sources.urls import is_web_url
from search_agent.eval.benchmarks import file_of_cases, final_answer, parquet_records, subject_records
from search_agent.eval.cases import Case, Dataset, FromFile, SetPage
from search_agent.ports.errors import InvalidInput

Item = TypeVar("Item", bound=FromFile)

_QUESTIONS = ("query", "question", "problem", "prompt")
_ANSWERS = ("answer", "true_answer", "final_answer", "expected_answer", "solution")
_IDS = ("case_id", "id", "task_id", "unique_id")
_SPLITS = ("split", "source", "subject", "category", "type", "level")
_OWN_LABELS = {"answers", "claim", "expected_claims", "mentions"}

_LISTS = ("answers", "mentions", "gold_pages", "gold_pdf_pages", "only_pages", "expected_claims")


@dataclass(frozen=True)
class Columns:
    """Names for the columns of a table of questions and answers, where the usual ones do not fit."""

    question: str | None = None
    answer: str | None = None


def load_dataset(path: Path, columns: Columns | None = None) -> Dataset:
    """`path` is a file of cases, or a folder with `cases.jsonl`, GAIA or MATH. Raises `InvalidInput`.

    Beside a file of our own form, `pages.jsonl` holds its pages, `files/` the documents that its cases name,
    and `NAME_ground_truth.json` more labels.
    """
    path = (path.is_dir() and file_of_cases(path)) or path
    name = (
        path.resolve().parent.name if path.stem in ("cases", "metadata") else path.stem or path.resolve().name
    )
    try:
        dataset = _read(path, name, columns or Columns())
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        detail = _complaint(error) if isinstance(error, ValidationError) else repr(error)
        raise InvalidInput(f"{path.name} is not laid out as SQuAD or HotpotQA are: {detail}.") from None
    _check(dataset, path)
    return dataset


def _read(path: Path, name: str, columns: Columns) -> Dataset:
    if path.is_dir():
        return _table_set(name, list(subject_records(path)), columns, path)
    if path.suffix.lower() == ".parquet":
        return _table_set(name, parquet_records(path), columns, path)
    document = _one_object(path)
    if document and isinstance(document.get("data"), list):
        return _squad_set(name, document["data"])
    keys = [columns.question] if columns.question else [*_QUESTIONS, "claim", "text"]
    records = [json_record(1, document)] if document else list(_sound_records(path, keys))
    if records and {"context", "supporting_facts"} <= records[0].fields.keys():
        return _hotpot_set(name, [record.fields for record in records])
    truth = _ground_truth(path)
    if columns == Columns() and (truth or any(map(_has_own_labels, records))):
        cases = tuple(_own_case(record, truth, path) for record in records)
        if strangers := truth.keys() - {case.case_id for case in cases}:
            raise InvalidInput(f"The ground truth has a case {min(strangers)!r} that {path.name} lacks.")
        pages, files = _pages(path.with_name("pages.jsonl")), path.with_name("files").resolve()
        return Dataset(name=name, cases=cases, pages=pages, files=files if files.is_dir() else None)
    return _table_set(name, records, columns, path)


def _table_set(name: str, records: Sequence[Record], columns: Columns, path: Path) -> Dataset:
    if any(record.first(["final_answer"]) == "?" for record in records):
        raise InvalidInput(f"{path.name} withholds its answers, as GAIA's test set does; use `validation`.")
    cases = tuple(_table_case(record, columns, path) for record in records if not record.first(["image"]))
    has_files = any(case.attachment for case in cases)
    return Dataset(name=name, cases=cases, files=path.parent.resolve() if has_files else None)


def _has_own_labels(record: Record) -> bool:
    is_bare_text = record.first(["text"]) and not record.first(_QUESTIONS)
    return bool(_OWN_LABELS & record.fields.keys() or is_bare_text)


def _one_object(path: Path) -> dict[str, Any] | None:
    with open_text(path) as file:
        try:
            document = json.load(file, strict=False)
        except (ValueError, RecursionError):
            return None
    return document if isinstance(document, dict) else None


def _sound_records(path: Path, keys: list[str]) -> Iterator[Record]:
    """A score over the lines that happened to be readable would mislead, so a bad line stops it all."""
    for record in read_records(path, keys):
        if record.problem:
            raise InvalidInput(f"{path.name}, line {record.line}: {record.problem}.")
        yield record


def _ground_truth(path: Path) -> dict[str, dict[str, Any]]:
    labels = path.with_name(f"{path.stem}_ground_truth.json")
    if not labels.is_file():
        return {}
    with open_text(labels) as file:
        document = parse_document(file.read(), labels)
    cases = document.get("cases") if isinstance(document, dict) else None
    if not isinstance(cases, dict) or not all(isinstance(fields, dict) for fields in cases.values()):
        raise InvalidInput(f'{labels.name} must hold {{"cases": {{CASE_ID: {{"answers": [...]}}}}}}.')
    return cases


def _own_case(record: Record, truth: Mapping[str, Mapping[str, Any]], path: Path) -> Case:
    case_id = _case_id(record)
    fields = {name: _listed(value) if name in _LISTS else value for name, value in record.fields.items()}
    fields |= {"case_id": case_id, "query": record.first(_QUESTIONS), **truth.get(case_id, {})}
    if not (fields["query"] or fields.get("claim")):
        fields["document"] = record.first(["text"])
    else:
        fields.pop("document", None)
    return _valid(Case, fields, record, path)


def _listed(value: Any) -> Any:
    """A table's cell holds a list as JSON."""
    if isinstance(value, str) and value.startswith("["):
        try:
            return json.loads(value)
        except ValueError:
            pass
    return value


def _table_case(record: Record, columns: Columns, path: Path) -> Case:
    def cell(role: str, named: str | None, usual: tuple[str, ...]) -> Any:
        names = (named,) if named else usual
        if (value := record.first(names)) is not None:
            return value
        if record.fields.keys() & set(map(column_key, names)):
            raise InvalidInput(f"{path.name}, line {record.line}: the {role} is empty.")
        raise InvalidInput(
            f"{path.name}, line {record.line}: no {role} among {', '.join(filter(None, record.fields))}; "
            f"name its column with --{role}-column."
        )

    question, answer = (
        cell("question", columns.question, _QUESTIONS),
        cell("answer", columns.answer, _ANSWERS),
    )
    answers = answer if isinstance(answer, list) else [answer]
    split = str(record.first(_SPLITS) or "")
    fields = {
        "case_id": _case_id(record),
        "split": f"Level {split}" if split.isdigit() and split == str(record.first(["level"])) else split,
        "query": question.strip() if isinstance(question, str) else question,
        "answers": [final_answer(str(answer)) for answer in answers],
        "compare": "value",
        "attachment": record.first(["file_name"]),
    }
    return _valid(Case, fields, record, path)


def _case_id(record: Record) -> str:
    given = record.first(_IDS)
    return f"line-{record.line}" if given is None else str(given)


def _pages(path: Path) -> tuple[SetPage, ...]:
    records = _sound_records(path, ["text"]) if path.is_file() else ()
    return tuple(_valid(SetPage, record.fields, record, path) for record in records)


def _valid(model: type[Item], fields: Mapping[str, Any], record: Record, path: Path) -> Item:
    try:
        filled = {name: value for name, value in fields.items() if value not in (None, "") or name == "text"}
        return model.model_validate(filled)
    except ValidationError as error:
        raise InvalidInput(f"{path.name}, line {record.line}: {_complaint(error)}.") from None


def _complaint(error: ValidationError) -> str:
    problem = error.errors()[0]
    place = ".".join(map(str, problem["loc"]))
    return f"{place}{': ' if place else ''}{problem['msg'].removeprefix('Value error, ')}"


def _check(dataset: Dataset, path: Path) -> None:
    if not dataset.cases:
        raise InvalidInput(f"{path.name} has no cases.")
    urls = [page.url for page in dataset.pages if page.url]
    page_ids = [page.id for page in dataset.pages]
    case_ids = [case.case_id for case in dataset.cases]
    for kind, names in (("case id", case_ids), ("page id", page_ids), ("page address", urls)):
        if twice := [name for name, count in Counter(names).items() if count > 1]:
            raise InvalidInput(f"{dataset.name} has the {kind} {twice[0]!r} more than once.")
    if wrong := [url for url in urls if not is_web_url(url)]:
        raise InvalidInput(f"{dataset.name} has a page at {wrong[0]!r}, which is no http or https address.")
    known = set(page_ids)
    for case in dataset.cases:
        if missing := {*case.gold_pages, *(case.only_pages or ())} - known:
            raise InvalidInput(
                f"Case {case.case_id} names the page {min(missing)!r}, "
                f"which is not in a pages.jsonl beside {path.name}."
            )
        file = dataset.file_of(case)
        # A set from elsewhere must not have other files of its user read.
        if file and not (dataset.files in file.resolve().parents and (case.attachment or file.is_file())):
            name = case.file or case.attachment
            folder = "files/ beside it" if case.file else f"{dataset.files}, or is a link out of it"
            raise InvalidInput(f"Case {case.case_id} names the file {name!r}, which is not in {folder}.")


def _squad_set(name: str, articles: Iterable[Mapping[str, Any]]) -> Dataset:
    """SQuAD 1.1 and 2.0, and XQuAD. Each article is one page."""
    pages, cases = [], []
    for number, article in enumerate(articles):
        text = "\n".join(paragraph["context"] for paragraph in article["paragraphs"])
        page = SetPage(id=f"article-{number}", title=article.get("title", "").replace("_", " "), text=text)
        pages.append(page)
        for asked in (asked for paragraph in article["paragraphs"] for asked in paragraph["qas"]):
            given = () if asked.get("is_impossible") else asked["answers"]
            answers = tuple(dict.fromkeys(answer["text"] for answer in given))
            case = Case(
                case_id=asked["id"],
                split="answerable" if answers else "unanswerable",
                query=asked["question"].strip(),
                answers=answers,
                gold_pages=(page.id,) if answers else (),
            )
            cases.append(case)
    return Dataset(name=name, cases=tuple(cases), pages=tuple(pages))


def _hotpot_set(name: str, items: Iterable[Mapping[str, Any]]) -> Dataset:
    """HotpotQA, with the paragraphs of all its questions pooled."""
    items = list(items)
    pages = {
        title: SetPage(id=title, title=title, text="".join(sentences))
        for item in items
        for title, sentences in _pairs(item["context"], "sentences")
    }
    cases = []
    for number, item in enumerate(items, 1):
        gold = tuple(dict.fromkeys(title for title, _ in _pairs(item["supporting_facts"], "sent_id")))
        case = Case(
            case_id=item.get("_id") or item.get("id") or f"item-{number}",
            split=item.get("type", ""),
            query=item["question"].strip(),
            answers=(item["answer"],),
            # The full-wiki edition does not always bring the gold paragraphs.
            gold_pages=gold if pages.keys() >= set(gold) else (),
        )
        cases.append(case)
    return Dataset(name=name, cases=tuple(cases), pages=tuple(pages.values()))


def _pairs(value: Any, second: str) -> Iterable[tuple[str, Any]]:
    """The authors publish a list of pairs; Hugging Face's copy has a pair of lists."""
    return zip(value["title"], value[second], strict=True) if isinstance(value, dict) else value
