"""When a judge's answer from one row may stand."""

from datetime import date

import pytest

from search_agent.domain.queries.candidates import is_put_to, needs_other_rows
from search_agent.domain.questions.claims import Claim
from search_agent.domain.sources.passages import Quote
from tests.support.tables import read

PAGE = read(
    "Line,Kind,Amount\nRevenue,sales,100\nCost of revenue,costs,40\nRent,costs,3\nMaximum refund,rule,50"
)


def claim(text):
    return Claim(text=text, language="en", today=date(2025, 1, 1))


@pytest.mark.parametrize(
    ("question", "row", "needs_others"),
    [
        ("How much is the rent?", "Rent", False),
        ("What is the total revenue?", "Revenue", False),
        ("What is the maximum refund?", "Maximum", False),
        ("How many costs are there?", "Rent", True),
        ("Which line is the largest?", "Revenue", True),
    ],
)
def test_one_row_answers_only_a_question_that_singles_it_out(question, row, needs_others):
    start = PAGE.text.index(row)
    quote = Quote(page=PAGE, start=start, end=PAGE.text.index("|", start), language="en")
    assert needs_other_rows(claim(question), [quote]) == needs_others


def test_a_table_that_lacks_the_name_lacks_the_answer():
    assert is_put_to(claim("What is the median amount in March?"), PAGE)
    assert not is_put_to(claim("How many people live in Paris?"), PAGE)
