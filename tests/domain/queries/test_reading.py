"""A table's cells are read as a person reads them, and each row counts once."""

from datetime import datetime

import pytest

from search_agent.adapters.extract.builder import PageBuilder, RowGroup
from search_agent.domain.queries.columns import read_columns
from search_agent.domain.queries.records import tables_of
from tests.support.tables import table


def column(cells, language="en"):
    return read_columns(["x"], [cells.split(";")], language)[0]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("1,200;15;1,234,567.5", [1200, 15, 1234567.5]),
        ("1.200,50;15;3,5;1.000", [1200.5, 15, 3.5, 1000]),
        ("1 200,5;1'300;2\u00a0000", [1200.5, 1300, 2000]),
        ("12,34,567;1,000", [1234567, 1000]),
        ("$1,200.00;($50.25);-$3;$-4;$ 5;$(6)", [1200, -50.25, -3, -4, 5, -6]),
        ("12,50 €;-3,00 €;−1,00 €;4,00-", [12.5, -3, -1, -4]),
        ("12%;7.5 %;(2%)", [12, 7.5, -2]),
        ("$1.2M;$300k;$2 billion", [1_200_000, 300_000, 2 * 10**9]),
        ("5;;n/a;N/A;-;—;7", [5, None, None, None, None, None, 7]),
        ("844 (49.8%);4000*;12[3];1.5E+3;.5", [844, 4000, 12, 1500, 0.5]),
        ("１，２００．５;３", [1200.5, 3]),
        ("1st;22nd;3rd", [1, 22, 3]),
        ("USD 10;12 USD;$3", [10, 12, 3]),
    ],
)
def test_figures(cells, values):
    read = column(cells)
    assert (read.kind, read.values, read.unread, read.other_reading) == ("number", values, [], None)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ("2024-03-01;2024/3/2", ["2024-03-01", "2024-03-02"]),
        ("03/04/2024;25/04/2024", ["2024-04-03", "2024-04-25"]),
        ("03/04/24;04/25/24", ["2024-03-04", "2024-04-25"]),
        ("03.04.2024;05.04.2024", ["2024-04-03", "2024-04-05"]),
        (
            "7 Oct 2024;March 3, 2024;05-Jan-24;May 2023",
            ["2024-10-07", "2024-03-03", "2024-01-05", "2023-05-01"],
        ),
        ("3. März 2024;5 марта 2024", ["2024-03-03", "2024-03-05"]),
        ("2024-03-01T09:05:07Z;3/13/2024 1:30 PM", ["2024-03-01 09:05:07", "2024-03-13 13:30:00"]),
    ],
)
def test_dates(cells, values):
    read = column(cells)
    assert (read.kind, read.values, read.other_reading) == ("date", values, None)


@pytest.mark.parametrize(
    "cells", ["02134;10001;94103", "4111111111111111;4111111111111112", "31 Oak Street;7 Elm Road", "2-1;0-3"]
)
def test_codes_and_addresses_stay_text(cells):
    assert column(cells).values == cells.split(";")


@pytest.mark.parametrize("odd", ["TBD", "#DIV/0!", "10-20", "€5", "C$5", "about $5", "1,5"])
def test_a_cell_of_another_kind_is_marked(odd):
    read = column(f"$1.50;$2.25;{odd};$3.00")
    assert (read.values[2], read.unread) == (None, [2])


def test_one_percentage_is_no_unit_of_the_other_figures():
    read = column("250;60;8;98.7%")
    assert (read.unit, read.unread) == ("", [3])


def test_what_can_be_read_in_two_ways_keeps_both():
    assert column("03/04/2024;05/04/2024").other_reading == ["2024-04-03", "2024-04-05"]
    assert read_columns(["a", "b"], [["1.200", "3.50"], ["2,5", "3"]], "en")[0].other_reading
    assert column("1.200;950").other_reading == [1200, 950]
    assert read_columns(["a", "b"], [["1.200", "950"], ["2,5", "3"]], "en")[0].values == [1200, 950]


@pytest.mark.parametrize(
    ("rows", "total"),
    [
        ("a,x,1\nb,y,2\nTotal,,3", 3),
        ("a,x,1\nb,y,2\n,TOTAL:,99", 3),
        ("Total,,3\na,x,1\nb,y,2", 3),
        ("a,x,1\nb,y,2\n,,3", 3),
        ("a,x,1\nb,x,2\nx Total,,3\nc,y,4\nd,y,5\ny Total,,9\nGrand Total,,12", 12),
        ("a,x,1\nb,y,2\nGesamt,,3\nAverage,,1.5", 3),
        ("a,x,100\nb,y,250\nc,x,70\nd,y,30\nWorld,all,450", 450),
        ("Shell,x,1\nTotal,y,7\nTotal Recall,y,2\nBP,x,4", 14),
        ("a,Partial,1\nb,Total,5\nc,Total,2", 8),
        ("a,x,1\nb,y,2\nc,x,3", 6),
    ],
)
def test_a_total_is_not_counted_twice_and_nothing_else_is_lost(rows, total):
    assert sum(table(f"Name,Kind,Value\n{rows}").records.named("Value").values) == total


def test_a_row_whose_cells_have_slipped_is_not_misread():
    amount = table("Item,Amount,Tax\na,5,1\nb,1,200,2\nc,7,3\nd,8,3").records.named("Amount")
    assert (amount.values, amount.unread) == ([5, None, 7, 8], [1])


def test_names_are_different_and_cannot_end_their_quotes():
    names = [one.name for one in table('a,A,,"x""); --",rowid,a 2\n1,2,3,4,5,6\n7,8,9,1,2,3').records.columns]
    assert names == ["a", "A 2", "Column 3", "x); --", "rowid 2", "a 2 2"]


def test_a_table_goes_on_over_pages_with_its_groups():
    builder = PageBuilder(max_chars=1000)
    builder.start_page()
    builder.table(["Item", "Cost"], [RowGroup("Tools"), ["Saw", "5"], ["Axe", "7"]])
    builder.start_page()
    builder.table(["Item", "Cost"], [["File", "1"], RowGroup("Paint"), ["Red", "2"]])
    builder.start_page()
    builder.table([], [["Blue", "3"]])
    builder.heading("Next year", 2)
    builder.table(["Item", "Cost"], [["Saw", "6"], ["Axe", "8"]])
    first, second = tables_of(builder.build(url="file:///a.pdf", title="", fetched_at=datetime.min))
    assert first.records.named("Cost").values == [5, 7, 1, 2, 3]
    assert first.records.named("Group").values == ["Tools"] * 3 + ["Paint"] * 2
    assert second.records.named("Cost").values == [6, 8]
