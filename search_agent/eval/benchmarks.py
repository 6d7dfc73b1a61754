"""What is particular to the ways in which GAIA, MATH and GSM8K are published."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from search_agent.adapters.records.reader import Record, json_record, open_text, parse_document
from search_agent.adapters.system.extras import require_extra
from search_agent.ports.errors import InvalidInput

# Ours, and GAIA's in its two editions.
_FILES_OF_CASES = ("cases.jsonl", "metadata.jsonl", "metadata.parquet")
_BOX = re.compile(r"\\(?:boxed|fbox)\b\s*")
_BRACE = re.compile(r"\\.|[{}]")


def file_of_cases(folder: Path) -> Path | None:
    return next((folder / name for name in _FILES_OF_CASES if (folder / name).is_file()), None)


def subject_records(folder: Path) -> Iterator[Record]:
    """MATH has a folder for each subject. Its authors gave each problem a file; later copies are Parquet."""
    tables = sorted(folder.glob("*/test-*.parquet"))
    problems = [] if tables else sorted(path for path in folder.glob("*/*.json") if path.stem.isdigit())
    if not (tables or problems):
        raise InvalidInput(
            f"{folder} has no {' or '.join(_FILES_OF_CASES)}, nor a folder for each subject of MATH."
        )
    for path in tables:
        yield from (_named(record, f"{path.parent.name}/{record.line}") for record in parquet_records(path))
    for path in problems:
        with open_text(path) as file:
            record = json_record(1, parse_document(file.read(), path))
        if not (record.first(["problem"]) and record.first(["solution"])):
            raise InvalidInput(f"{path} is no problem of MATH, with its `problem` and its `solution`.")
        yield _named(record, f"{path.parent.name}/{path.stem}")


def _named(record: Record, case_id: str) -> Record:
    return replace(record, fields={**record.fields, "case_id": case_id})


def parquet_records(path: Path) -> list[Record]:
    require_extra("parquet", f"Reading {path.name}")
    from arro3.io import read_parquet

    try:
        rows = read_parquet(path).read_all().to_struct_array().to_pylist()
    except KeyboardInterrupt:
        raise
    except BaseException:  # noqa: BLE001 - a damaged file makes the library panic, which is no Exception
        raise InvalidInput(f"{path} cannot be read as Parquet; download it again.") from None
    return [json_record(number, row) for number, row in enumerate(rows, 1)]


def final_answer(solution: str) -> str:
    """The answer at the end of a worked solution: in MATH's last `\\boxed{}`, or after GSM8K's `####`."""
    *before, rest = _BOX.split(solution)
    if not before:
        return solution.rpartition("####")[2].strip()
    if not rest.startswith("{"):
        return rest.partition("$")[0].strip()
    depth = 0
    for brace in _BRACE.finditer(rest):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return rest[1 : brace.start()].strip()
    return solution.strip()
