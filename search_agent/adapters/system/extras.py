"""The parts that a default install leaves out."""

from importlib.util import find_spec

from search_agent.ports.errors import InvalidInput

_MODULES = {
    "cluster": ("celery", "psycopg", "redis"),
    "ocr": ("onnxruntime", "rapidocr"),
    "parquet": ("arro3",),
    "tfidf": ("sklearn",),
    "analysis": ("matplotlib", "pandas", "pydantic_monty", "sympy"),
}


def has_extra(extra: str) -> bool:
    return all(map(find_spec, _MODULES[extra]))


def how_to_get(extra: str) -> str:
    return f"needs the `{extra}` extra; in search-agent's folder, run: pip install '.[{extra}]'"


def require_extra(extra: str, needed_by: str) -> None:
    if not has_extra(extra):
        raise InvalidInput(f"{needed_by} {how_to_get(extra)}")
