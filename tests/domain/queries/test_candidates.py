"""When a judge's answer from one row may stand."""

from datetime import date

import pytest

from search_agent.domain.queries.candidates import is_put_to, needs_other_rows, tables_for
from search_agent.domain.questions.claims import Claim
from search_agent.domain.sources.passages import Quote, cut_passages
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


def test_a_documents_table_is_offered_only_for_a_question_on_its_rows_that_it_leads_for():
    rows = "".join(f"| Boat {at} | {at} |\n" for at in range(5))
    page = read(f"{'The harbour is old. ' * 20}\n\n## Boats\n\n| Name | Crew |\n|-|-|\n{rows}", "harbour.md")
    passages = cut_passages(page, 125)
    header = [one for one in passages if "Crew" in one.text]
    assert tables_for(claim("What is the total crew?"), [page], header, is_costly=True)
    assert not tables_for(claim("What is the crew of Boat 2?"), [page], header, is_costly=True)
    assert not tables_for(claim("What is the total crew?"), [page], passages[:1], is_costly=True)
