"""A query can read its one table, and nothing else."""

import pytest

from search_agent.adapters.queries.sqlite import SqliteEngine
from search_agent.domain.queries.selection import QueryFailed
from tests.support.tables import ENGINE

COLUMNS = {"a": [1.0, 2.0], "b": ["x", "y"]}
ENDLESS = "WITH RECURSIVE r(n) AS (SELECT a FROM t UNION ALL SELECT n + 1 FROM r)"


@pytest.mark.parametrize(
    "sql",
    [
        "ATTACH '{file}' AS other",
        "VACUUM INTO '{file}'",
        "PRAGMA query_only = OFF",
        "SELECT name FROM t, pragma_database_list",
        "SELECT sql FROM t, sqlite_master",
        "SELECT load_extension('{file}') FROM t",
        "SELECT length(zeroblob(1000000000 + a)) FROM t",
        "SELECT printf('%1000000000d', a) FROM t",
        "SELECT random() + a FROM t",
        "SELECT a, CURRENT_DATE FROM t",
        "SELECT CAST(b AS BLOB) FROM t",
        "SELECT a * 1e999 FROM t",
        "SELECT a FROM t; DROP TABLE t",
        "DELETE FROM t",
        "CREATE TEMP TABLE u AS SELECT a FROM t",
        "WITH RECURSIVE r(s) AS (SELECT b FROM t UNION ALL SELECT s || s FROM r) SELECT max(s) FROM r",
    ],
)
def test_both_the_parser_and_sqlite_alone_end_in_a_refusal(sql, tmp_path):
    sql = sql.format(file=tmp_path / "made.db")
    with pytest.raises(QueryFailed):
        ENGINE.select(sql, COLUMNS)
    with pytest.raises(QueryFailed):
        ENGINE.run([(sql, 5)], COLUMNS)
    assert not list(tmp_path.iterdir())


def test_an_endless_query_meets_the_deadline():
    with pytest.raises(QueryFailed, match="TUNING_QUERY_SECONDS"):
        SqliteEngine(seconds=0.3, megabytes=100).select(f"{ENDLESS} SELECT COUNT(*) FROM r", COLUMNS)


def test_a_hungry_query_meets_the_cap_and_leaves_this_process_alone():
    with pytest.raises(QueryFailed, match="TUNING_QUERY_MEGABYTES"):
        SqliteEngine(seconds=60, megabytes=3).select(f"{ENDLESS} SELECT n FROM r ORDER BY n DESC", COLUMNS)
    assert ENGINE.select("SELECT SUM(a) FROM t", COLUMNS).rows == [[3]]


@pytest.mark.parametrize(
    ("sql", "problem"),
    [
        ('SELECT SUM("missing") FROM t', "no column 'missing'"),
        ("SELECT a FROM t WHERE b < date('now')", "clock"),
        ("SELECT a FROM t -- visit example.com", "comments"),
        ("SELECT (a FROM t", "not valid SQL"),
        ("SELECT 'open FROM t", "not valid SQL"),
        (f"SELECT {'(' * 1500}a{')' * 1500} FROM t", "nested|recursion"),
        ("", "one SELECT"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_is_named_for_the_writer(sql, problem):
    with pytest.raises(QueryFailed, match=problem):
        ENGINE.select(sql, COLUMNS)


def test_names_and_cells_stay_text():
    name, cell = "x); DROP TABLE t; -- ?", "'); DELETE FROM t; --\0"
    found = ENGINE.select(f'SELECT "{name}" FROM t', {name: [cell], 'a" TEXT, "b': [1.0]})
    assert found.rows == [[cell]]
    assert ENGINE.run([("SELECT * FROM t", 1)], {'a" TEXT, "b': [1.0]}) == [[[1]]]
