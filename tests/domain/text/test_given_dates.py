from datetime import date

import pytest

from search_agent.domain.text.given_dates import is_dated_by_user, resolve_users_dates
from search_agent.domain.text.relative_dates import resolve_relative_dates

TODAY = date(2025, 3, 12)


@pytest.mark.parametrize(
    ("language", "question"),
    [
        ("en", "How did sales change over the last three years (2021-2023)?"),
        ("en", "How did sales change in the past three years, 2021–23?"),
        ("en", "Sales in the last three years from 2019 to 2021"),
        ("en", "Sales in the last 12 months ending March 2022"),
        ("en", "Sales in the last two years (2019 vs 2020)"),
        ("en", "Who won last year, i.e. 2022?"),
        ("en", "Who won last year, that is, in 2022?"),
        ("en", "Last year, 2022, who won?"),
        ("en", "Who won in 2022 (last year)?"),
        ("en", "What were last year's sales (FY2022)?"),
        ("en", "What is the revenue this quarter (Q2 2023)?"),
        ("en", "What happened yesterday (5 May 2021)?"),
        ("en", "What happened last spring (April 2019)?"),
        ("en", "Who is champion now (2019)?"),
        ("en", "As of March 2021, who is the current prime minister?"),
        ("en", "As of March 2021, what happened yesterday?"),
        ("en", "As of March 2021, what happened last spring?"),
        ("en", "What was it as of 2010, and what was it last year?"),
        ("de", "Wer gewann letztes Jahr, d. h. 2022?"),
        ("de", "Umsatz in den letzten drei Jahren (2021 bis 2023)"),
        ("es", "¿Quién ganó el año pasado, es decir, en 2022?"),
        ("fr", "Qui a gagné l'année dernière, c'est-à-dire en 2022 ?"),
        ("pt", "Vendas nos últimos três anos (2021-2023)"),
        ("pt", "Quem ganhou no ano passado, ou seja, em 2022?"),
        ("ru", "Выручка за последние три года (2021–2023)"),
        ("ru", "Кто победил в прошлом году, то есть в 2022 году?"),
        ("zh", "过去三年（2021-2023年）的收入是多少？"),
        ("zh", "去年，即2022年，谁获胜？"),
        ("ja", "去年、つまり2022年の優勝者は誰ですか？"),
    ],
)
def test_words_that_the_user_has_dated_are_left_alone(language, question):
    by_clock = resolve_relative_dates(question, TODAY, language)
    assert by_clock.periods or by_clock.unresolved
    resolved = resolve_users_dates(question, TODAY, language)
    assert resolved.model_dump(exclude_defaults=True) == {"text": question}


@pytest.mark.parametrize(
    ("language", "question", "written"),
    [
        ("en", "As of March 2021, what happened last month?", "in February 2021"),
        ("en", "What happened last month, as of March 2021?", "in February 2021"),
        ("en", "As of 2021, who won last year?", "in 2020"),
        (
            "en",
            "As of December 2021, sales in the last two years",
            "from 31 December 2019 to 31 December 2021",
        ),
        ("en", "Today is 5 May 2021. What happened yesterday?", "on 4 May 2021"),
        ("de", "Stand März 2021: Wer gewann letztes Jahr?", "im Jahr 2020"),
        ("es", "A fecha de marzo de 2021, ¿quién ganó el año pasado?", "en 2020"),
        ("fr", "En date du 5 mai 2021, qui a gagné l'année dernière ?", "en 2020"),
        ("pt", "Hoje é 5 de maio de 2021. Quem ganhou no ano passado?", "em 2020"),
        ("ru", "По состоянию на март 2021 года, кто победил в прошлом году?", "в 2020 году"),
        ("zh", "截至2021年3月，上个月发生了什么？", "2021年2月"),
        ("ja", "2021年3月時点で、先月は何が起きましたか？", "2021年2月"),
    ],
)
def test_they_count_from_the_day_that_the_user_names(language, question, written):
    resolved = resolve_users_dates(question, TODAY, language)
    assert [period.written for period in resolved.periods] == [written]
    assert (resolved.freshness, resolved.about_present) == ("any", False)


@pytest.mark.parametrize(
    ("language", "question"),
    [
        ("en", "How were sales this year (vs 2019)?"),
        ("en", "Were sales last year, not in 2019, the highest?"),
        ("en", "How much has it grown this year from 2019?"),
        ("en", "Last year, 2000 people died. Why?"),
        ("en", "Compare last year with the figure as of 2010."),
        ("en", "As of 2010 it had five towers. How many did it have last year?"),
        ("en", "What did the author of the paper published in 2019 say this week?"),
        ("en", "What happened yesterday to the film Dune (2021)?"),
        ("en", "What happened last March?"),
        ("en", "As of March 2025, what happened yesterday?"),
        ("ru", "Выручка в этом году (по сравнению с 2019)"),
        ("zh", "今年比2019年增长了多少？"),
    ],
)
def test_a_date_of_something_else_leaves_the_clock_in_force(language, question):
    resolved = resolve_users_dates(question, TODAY, language)
    assert resolved == resolve_relative_dates(question, TODAY, language)
    assert resolved.periods or resolved.unresolved


def test_a_date_that_agrees_with_the_clock_still_asks_for_fresh_pages():
    question = "What happened today (12 March 2025)?"
    resolved = resolve_users_dates(question, TODAY, "en")
    assert (resolved.text, resolved.freshness, resolved.about_present) == (question, "day", True)


def test_only_the_dated_one_of_two_phrases_stays():
    resolved = resolve_users_dates("Who won last year (2022), and who won last month?", TODAY, "en")
    assert resolved.text == "Who won last year (2022), and who won in February 2025?"


@pytest.mark.parametrize(
    ("phrase", "is_dated"), [("last season", True), ("last season (2019)", True), ("last March", False)]
)
def test_a_model_may_not_date_them_either(phrase, is_dated):
    question = "Who won last season (2019), and who won last March?"
    assert is_dated_by_user(phrase, question, TODAY, "en") == is_dated
