"""Rules write a query only if every word of the question has a part in it."""

from datetime import date
from types import SimpleNamespace

import pytest

from search_agent.adapters.reasoning.embedded.tables.question import parse
from search_agent.adapters.reasoning.embedded.tables.writer import RuleQueryWriter
from search_agent.domain.queries.outcome import outcome_of
from search_agent.domain.queries.records import tables_of
from search_agent.domain.questions.claims import Claim
from tests.support.tables import ENGINE, ORDERS, read, table

RACE = """Place,Runner,Club,Height (cm),Points,Year
1,Ana Lima,Harriers,171,40,2019
2,Иван Петров,Striders,183,35,2020
3,Bo Chen,Harriers,165,35,2021
4,Eva Novak,IT,177,12,2022
"""
SALES, RUNNERS = table(ORDERS), table(RACE, "race.csv")


@pytest.mark.parametrize(
    ("asked", "question", "answer"),
    [
        (SALES, "What is the total?", "$3,726.50"),
        (SALES, "Which is largest?", "A-1"),
        (SALES, "how many in march?", "3"),
        (SALES, "How many orders were placed after March 2024?", "2"),
        (SALES, "How many orders are not paid?", "2"),
        (SALES, "How many orders were over $1,000?", "2"),
        (SALES, "How many orders had between 2 and 7 units?", "3"),
        (SALES, "How many customers are there?", "3"),
        (SALES, "How many units of office chairs were sold?", "11"),
        (SALES, "How much did O'Neil & Sons pay?", "$21.50"),
        (SALES, "How much did Acme spend in 2025?", "$650.00"),
        (SALES, "What is the average unit price of lamps?", "$21.00"),
        (SALES, "How many lamps were sold?", "11"),
        (SALES, "How many lamp orders are there?", "2"),
        (SALES, "What did Globex spend on lamps?", "$205.00"),
        (SALES, "How many orders have an amount over 1000?", "2"),
        (SALES, "What is the lowest price?", "$20.50"),
        (SALES, "Which region has the highest sales?", "South"),
        (SALES, "Which customer placed the most orders?", "Globex"),
        (SALES, "Which month had the most orders?", "2024-03"),
        (SALES, "What is the cheapest product?", "Lamp"),
        (SALES, "What is the status of order A-3?", "Refunded"),
        (SALES, "When was the last order?", "2025-06-09"),
        (RUNNERS, "Who finished second?", "Иван Петров"),
        (RUNNERS, "Who is in last place?", "Eva Novak"),
        (RUNNERS, "Besides Bo Chen, which runner scored 35 points?", "Иван Петров"),
        (RUNNERS, "Who is at the top of the list?", "Ana Lima"),
        (RUNNERS, "Who scored more points than anyone else?", "Ana Lima"),
        (RUNNERS, "Who came after Bo Chen?", "Eva Novak"),
        (RUNNERS, "Who is taller, Ana Lima or Eva Novak?", "Eva Novak"),
        (RUNNERS, "Which runners scored 35 points?", "Иван Петров; Bo Chen"),
        (RUNNERS, "How many points did Иван Петров score?", "35"),
        (RUNNERS, "How many runners are in IT?", "1"),
        (RUNNERS, "Which club has the most points?", "Harriers"),
        (RUNNERS, "What is the mean height since 2021?", "171 cm"),
    ],
)
def test_plain_questions(asked, question, answer):
    parsed = parse(question, asked)
    assert not parsed.nouns
    assert outcome_of(parsed.sql, asked, ENGINE.select, asked=question, language="en").value == answer


@pytest.mark.parametrize(
    "question",
    [
        "What is the total profit?",
        "What is the total amount by region?",
        "What is the total amount in euros?",
        "What is the total amount in Q1?",
        "What is the total amount in Europe?",
        "What is the total amount without tax?",
        "What is the median amount?",
        "What is the average amount per month?",
        "What is the second largest order?",
        "What are the top 3 customers by amount?",
        "What percentage of orders were refunded?",
        "How many refunded?",
        "How many orders were cancelled?",
        "How many orders were not in March?",
        "How many orders were in March and April?",
        "How many orders were refunded or in the North?",
        "How many more units did Globex buy than Acme?",
        "Which customer has the largest amount in 2024 excluding tax?",
        "Did Globex buy a lamp?",
        "Why was order A-3 refunded?",
        "",
    ],
)
def test_anything_else_gets_no_query(question):
    assert parse(question, SALES) is None


def test_a_noun_that_the_table_lacks_is_left_to_be_confirmed():
    parsed = parse("How many complaints in March?", SALES)
    assert parsed.nouns == {"complaints": "counted"}


def test_lines_of_a_statement_that_share_a_word_are_not_added():
    lines = table(
        "Line,Amount\nProduct revenue,70\nService revenue,30\nTotal revenue,100\nCost of revenue,40"
    )
    assert parse("What is the total revenue?", lines) is None


@pytest.mark.parametrize(("chances", "is_written"), [([0.9, 0.8, 0.7], True), ([0.9, 0.1, 0.9], False)])
async def test_rows_are_counted_under_a_noun_only_if_each_that_is_sampled_is_one(chances, is_written):
    def judge(row, hypothesis):
        assert row.startswith("Order ID: A-")
        assert hypothesis == "This is about purchases."
        return SimpleNamespace(entailment=chances.pop())

    models = SimpleNamespace(entailment=lambda: SimpleNamespace(judge=judge))
    claim = Claim(text="How many purchases in March?", language="en", today=date(2025, 1, 1))
    assert bool(await RuleQueryWriter(models).write(claim, [SALES], None)) == is_written


@pytest.mark.parametrize(
    ("header", "is_written"), [("| Item | 2025 | 2024 |", False), ("| A | B | C |", True)]
)
async def test_the_figures_of_a_financial_report_are_looked_up_and_not_added(header, is_written):
    rows = "".join(f"| Mill {name} | {number} |\n" for number, name in enumerate("ABCD", 5))
    text = f"{'The year went well. ' * 60}\n\n| Site | Looms |\n|---|---|\n{rows}\n"
    text += f"Results:\n\n{header}\n|---|---|---|\n| Sales | 9 | 8 |"
    claim = Claim(text="How many looms are there?", language="en", today=date(2025, 1, 1))
    sites = tables_of(read(text, "report.md"))[0]
    assert bool(await RuleQueryWriter(None).write(claim, [sites], None)) == is_written


@pytest.mark.parametrize(
    "question", ["How many ferries are there?", "When was the last Swift built?", "Which was scrapped last?"]
)
def test_a_part_of_a_name_does_not_stand_for_its_kind(question):
    boats = "Name,Built,Fate\nSwift,1950,Scrapped in 1990\n"
    boats += "Swift II,1960,Scrapped in 1980\nBay Ferries 1,1970,Afloat"
    assert parse(question, table(boats, "boats.csv")) is None
