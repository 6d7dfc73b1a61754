import pytest
from hypothesis import given
from hypothesis import strategies as st

from search_agent.domain.investigation.amounts import FormulaFault
from search_agent.domain.investigation.formulas import names_in, worked_out

VALUES = {
    "opened": "14 March 1962", "shut": "July 14, 1964", "planned": "May 1950", "built": "1898",
    "sold": "1931",
    "sales": "$24,500 million", "before": "$19,600 million", "loss": "($490) million", "fund": "$1.2 billion",
    "staff": "49,000 employees", "span": "1.5 km", "pier": "500 m", "hours": "3 hours", "share": "20%",
    "crew": "2000 staff", "deficit": "a loss of $5 million", "many": "more than 500", "ides": "44 BC",
    "warm": "30 °C", "fee": "€40", "town": "Orvel",
}  # fmt: skip
ASKED = "Was the Orvel or the Tarn line longer than 750 m by 1 January 1970?"


def result(expression, values=VALUES, asked=ASKED, language="en"):
    used = {name: values[name] for name in names_in(expression) if name in values}
    return worked_out(expression, used, asked=asked, known="", language=language)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("days(opened, shut)", "853 days"),
        ("shut - opened", "853 days"),
        ("months(opened, shut)", "28 months"),
        ("years(planned, opened)", "11 years"),
        ('years(opened, "1 January 1970")', "7 years"),
        ("years(built, sold)", "≈ 33 years"),
        ("sold - built", "33"),
        ("sales * (1 + share)", "$29,400 million"),
        ("before / share", "$98,000 million"),
        ("100 - share", "80%"),
        ("2 * share", "40%"),
        ("built * share", "379.6"),
        ("round(days(opened, shut) / 365, 1)", "2.3"),
        ("span * pier", "0.75"),
        ("crew - 1000", "1,000 staff"),
        ("built + 2", "1900"),
        ("sales - before", "$4,900 million"),
        ("sales + fund", "$25,700 million"),
        ("before + loss", "$19,110 million"),
        ("before - sales", "-$4,900 million"),
        ("mean(sales, before)", "$22,050 million"),
        ("sales / before", "1.25"),
        ("round(sales / ((sales + before) / 2), 2)", "1.11"),
        ("percent((sales - before) / before)", "25%"),
        ("round(percent(loss / sales), 1)", "-2.0%"),
        ("sales / staff", "$500,000"),
        ("percent(sales / before) - share", "105 percentage points"),
        ("sales * share", "$4,900 million"),
        ('convert(sales, "billion")', "$24.5 billion"),
        ("span + pier", "2 km"),
        ('round(convert(span, "miles"), 2)', "0.93 miles"),
        ("span / hours", "0.5 km/hour"),
        ("span > pier", "Yes"),
        ('pier > "750 m"', "No"),
        ("max(opened, shut)", "July 14, 1964"),
        ('smallest({"Orvel": span, "Tarn": pier})', "Tarn"),
        ('ranked({"Orvel": planned, "Tarn": shut})', "Tarn, Orvel"),
        ('largest({"Orvel": span, "Tarn": span})', "Orvel, Tarn"),
    ],
)
def test_a_result_keeps_the_unit_and_the_scale_of_its_facts(expression, expected):
    assert result(expression) == expected


def test_figures_are_read_and_written_in_the_answers_language():
    values = {"a": "1.250,5 km", "b": "250 km", "c": "3. Mai 2020", "d": "5. Mai 2020"}
    assert result("a - b", values, "", "de") == "1 000,5 km"
    assert result("days(c, d)", values, "Wie viele Tage liegen dazwischen?", "de") == "2 Tage"


@pytest.mark.parametrize(
    ("expression", "fault"),
    [
        ("sales - 18000", "neither a fact nor in the question"),
        ('days(opened, "4 May 1999")', "not in the question"),
        ('largest({"Orvel": span, "Zorblat": pier})', "each key"),
        ("7 * 12", "uses no fact"),
        ("sales + fee", "cannot be turned"),
        ("days(planned, opened)", "must give the day"),
        *((f"{name} * 2", "not one plain figure") for name in ("town", "deficit", "many", "ides")),
        ("sales * share / 100", "share already"),
        ("staff + share", "cannot be added"),
        ('convert(warm - warm, "°F")', "each temperature"),
        ("sales / (span - span)", "zero"),
        ("sales ** 100 ** 100", "too large"),
        ("__import__('os').system(town)", "cannot use"),
        ("span.value", "cannot use"),
        ("span +", "not one expression"),
    ],
)
def test_a_formula_can_bring_no_value_of_its_own_and_runs_nothing(expression, fault):
    with pytest.raises(FormulaFault, match=fault):
        result(expression)


leaves = st.sampled_from([*VALUES, "0", "2", "100", '"Orvel"', "True", "1e999", "[]", "{}"])
calls = ("sum", "mean", "max", "abs", "round", "percent", "days", "years", "convert", "largest")
expressions = st.recursive(
    leaves,
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "-", "*", "/", "**", "<", "%"]), inner)
        | st.builds("{}({})".format, st.sampled_from(calls), st.lists(inner, max_size=2).map(", ".join))
    ),
    max_leaves=6,
)


@given(expressions)
def test_any_formula_gives_a_result_or_names_its_fault(expression):
    try:
        assert result(expression)
    except FormulaFault as fault:
        assert str(fault)
