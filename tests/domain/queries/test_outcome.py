"""What a query gives is worded by code, with all that it leaves out."""

import pytest

from tests.support.tables import ORDERS, queried

SUM = 'SELECT SUM("Cost") FROM t'


def test_a_result_names_its_column_its_table_and_its_conditions():
    outcome = queried("""SELECT ROUND(SUM(amount), 2) AS "Elvis" FROM t WHERE strftime('%m', Date) = '03'""")
    assert outcome.output == "$826.50\nSum of Amount: $826.50 (sales.csv; Date = March)"
    assert (outcome.rows, outcome.matched) == (6, 3)


@pytest.mark.parametrize(
    ("text", "language", "value"),
    [
        ("Name,Cost\na,0.1\nb,0.2", "en", "0.3"),
        ("Name;Cost\na;1.200,50 €\nb;-0,25 €", "de", "1 200,25 €"),
        ("Name,Cost\na,($5.00)\nb,$2.00", "en", "-$3.00"),
        ("Name,Cost\na,10%\nb,2.5%", "en", "12.5%"),
        ("Costs (in millions of euros)\nName,Cost,Kind\na,10,x\nb,2,y", "en", "12 (millions of euros)"),
    ],
)
def test_a_figure_has_its_unit_and_scale(text, language, value):
    assert queried(SUM, text, language=language).value == value


def test_a_header_gives_its_unit_and_a_count_has_none():
    text = "Name,Mass in kg,Sales (US$ million)\na,1,5\nb,2,6"
    outcome = queried(
        'SELECT SUM("Mass in kg"), MAX("Sales (US$ million)"), COUNT("Mass in kg") FROM t', text
    )
    assert outcome.lines == (
        "Sum of Mass in kg: 3 kg; Largest Sales (US$ million): 6 (US$ million); "
        "Number of rows: 2 (sales.csv)",
    )


def test_a_cell_that_is_no_number_is_told_where_it_matters():
    text = "Name,Kind,Cost\na,x,5\nb,y,TBD\nc,x,n/a\nd,y,7\ne,x,1"
    whole, others = queried(SUM, text), queried(f"{SUM} WHERE Kind = 'x'", text)
    assert whole.doubts == ("Cells of “Cost” that could not be read and are left out: 1, such as “TBD”.",)
    assert (whole.value, whole.lines) == ("", ("Sum of Cost: 13 (sales.csv)",))
    assert (others.value, others.notes) == ("6", ("Blank cells left out of “Cost”: 1.",))


def test_dates_of_either_order_give_both_results_where_they_differ():
    text = "Day,Cost\n03/04/2024,1\n03/05/2024,2\n05/03/2024,40"
    march = queried(f"{SUM} WHERE strftime('%m', Day) = '03'", text)
    assert not march.value
    assert march.doubts[0].endswith("“03/04/2024” is taken as 2024-03-04; the other way gives 40.")
    assert queried(f"{SUM} WHERE strftime('%Y', Day) = '2024'", text).value == "43"


def test_currencies_are_not_added_in_silence():
    text = "Name,Cost,Currency\na,5,USD\nb,7,EUR\nc,1,USD"
    assert "(EUR, USD)" in queried(SUM, text).doubts[0]
    assert queried(f"{SUM} WHERE Currency = 'USD'", text).value == "6"


def test_a_cut_file_and_a_long_result_are_told():
    cut = queried("SELECT COUNT(*) FROM t", max_chars=len(ORDERS) - 50)
    assert (cut.value, cut.doubts[0][:22]) == ("", "The file was cut after")
    long = queried("SELECT Name FROM t", "Name,Cost\n" + "".join(f"n{at},1\n" for at in range(80)))
    assert long.doubts == ("Only the first 50 rows of the result are shown.",)


@pytest.mark.parametrize(
    "sql",
    [
        "SELECT 42",
        "SELECT 3 FROM t LIMIT 1",
        "SELECT MAX(3) FROM t",
        "SELECT x FROM (SELECT 3 AS x, Units FROM t)",
        "WITH t AS (SELECT COUNT(*) + 2 AS Units) SELECT Units FROM t",
        "SELECT COUNT(*) * 0 + 12 FROM t",
        "SELECT SUM(Amount) * 1.19 FROM t",
        "SELECT CASE WHEN Units > 0 THEN 'Paris' END FROM t",
        "SELECT Region || ' won 97 prizes' FROM t",
        "SELECT COUNT(*) || '97' FROM t",
    ],
)
def test_a_writers_own_words_and_figures_are_no_evidence(sql):
    outcome = queried(sql)
    assert outcome.error
    assert not outcome.output


def test_the_question_may_give_a_figure():
    assert queried("SELECT SUM(Units) * 1.2 FROM t", asked="And with 20% more?").value == "30"


def test_a_tie_is_not_hidden():
    assert "tie" in queried('SELECT "Order ID" FROM t ORDER BY Units LIMIT 1').error
    assert (
        queried("SELECT Region, SUM(Units) AS n FROM t GROUP BY 1 ORDER BY n DESC LIMIT 1").value == "South"
    )
    assert queried('SELECT "Order ID" FROM t WHERE Units = (SELECT MIN(Units) FROM t)').value == "A-4; A-6"


@pytest.mark.parametrize(
    ("results", "line"),
    [
        ("median(Amount)", "Median of Amount: $625.00"),
        ("100.0 * SUM(Region = 'North') / COUNT(*)", "Result: 33.33%"),
        ("SUM(CASE WHEN Region = 'North' THEN 1 ELSE 0 END)", "Number of rows (Region = North): 2"),
        ("SUM(CASE WHEN Region = 'North' THEN Amount END)", "Sum of Amount (Region = North): $1,800.00"),
        ("SUM(Units) FILTER (WHERE Units > 5)", "Sum of Units (Units > 5): 17"),
        ("MAX(Amount) - MIN(Amount)", "Result: $1,178.50"),
        ("SUM(Amount) / SUM(Units)", "Result: 149.06"),
    ],
)
def test_a_figure_is_labelled_by_what_the_query_does(results, line):
    assert queried(f"SELECT {results} FROM t").lines[0].startswith(f"{line} (sales.csv")


def test_text_is_not_summed():
    assert "not numbers" in queried('SELECT SUM("Order ID") FROM t').error


def test_a_few_rows_are_a_short_answer_and_a_sum_for_each_is_not():
    text = "Name,Kind,Cost\na,x,5\nb,y,2\nc,x,1"
    assert queried("SELECT Name, Cost FROM t WHERE Kind = 'x'", text).value == "a; c"
    assert queried("SELECT Kind, SUM(Cost) FROM t GROUP BY Kind", text).value == ""
