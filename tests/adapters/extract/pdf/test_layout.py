import random

import pytest

from tests.support.pdf import Annotation, Drawn, Text
from tests.support.typeset import BOLD, lines, read, rule, running

LEFT = ["The mill at Harl stands where the river", "leaves the hills, and its wheel was first"]
LEFT += ["turned in 1804 by water from a dam that", "the monks had built."]
RIGHT = ["The bakery across the lane is younger", "than the mill, for it sold its earliest"]
RIGHT += ["loaf in 1911 to a carter who was on his", "way to the coast."]


def column(texts, x):
    return [Text(text, x=x, y=700 - 13 * index) for index, text in enumerate(texts)]


def kinds(page, words):
    return [one.kind for one in page.stretches if one.start <= page.text.index(words) < one.end]


@pytest.mark.parametrize("order", [lambda one: one.x, lambda one: -one.y], ids=["by column", "by row"])
def test_columns_are_read_one_after_the_other(order):
    drawn = sorted(column(LEFT, 72) + column(RIGHT, 300), key=order)
    assert lines([*drawn, Text("Prices", y=620, font=BOLD)]) == [" ".join(LEFT), " ".join(RIGHT), "Prices"]


def test_a_sentence_goes_on_in_the_next_column():
    assert lines(column(LEFT[:3], 72) + column([LEFT[1], *LEFT[2:]], 300)) == [" ".join(LEFT[:3] + LEFT[1:])]


def test_a_sentence_goes_on_past_a_footnote_and_a_footer_with_its_page():
    start = "Under the terms that were agreed in the spring, the lease of the mill runs for"
    note = [Text("1", 6, y=83), Text("See the deed.", 8, x=77, y=80)]
    bodies = [[Text(start, y=120), *note], ["99 years from the day of signing."], ["It may be renewed."]]
    page = read([[*body, Text(f"Harl Mill, sheet {at}", 8, y=40)] for at, body in enumerate(bodies, 1)])
    assert page.text == f"[1] See the deed.\n{start} 99 years from the day of signing.\nIt may be renewed."
    assert kinds(page, "See the") == ["footnote"]
    assert [page.page_number_at(page.text.index(one)) for one in ("See", "runs", "99")] == [1, 1, 2]


def test_lines_that_differ_in_their_figures_are_no_running_foot():
    pages = [["A bill for flour.", Text(f"Amount due: {amount}", y=60)] for amount in (410, 95, 230)]
    assert [line for line in lines(*pages) if "due" in line] == [
        f"Amount due: {one}" for one in (410, 95, 230)
    ]


@pytest.mark.parametrize(
    ("parts", "text"),
    [
        (["It holds 5 × 10", "^9", " grains."], "It holds 5 × 10⁹ grains."),
        (["It weighs 2 × 10", "^-3", " g."], "It weighs 2 × 10⁻³ g."),
        (["The pond has 40 m", "^2", " of water."], "The pond has 40 m² of water."),
        (["The mill employs 85", "^2", " people."], "The mill employs 85[2] people."),
        (["It opened on the 3", "^rd", " of May."], "It opened on the 3rd of May."),
        (["The rent is ", "~900", " 950 pounds."], "The rent is 950 pounds."),
    ],
)
def test_raised_and_struck_figures_keep_their_meaning(parts, text):
    assert lines([*running(700, *parts), *running(80, "^2", " Counted in May.")])[0] == text


@pytest.mark.parametrize("line", [rule(698, 72, 150), rule(703, 20, 500)], ids=["underlining", "grid"])
def test_other_lines_strike_nothing_out(line):
    assert lines([Text("The rent is 950.", y=700), line]) == ["The rent is 950."]


def test_a_reviewers_strike_out_counts():
    mark = Annotation(
        "/Subtype /StrikeOut /Rect [200 697 219 710] /QuadPoints [200 710 219 710 200 697 219 697]"
    )
    texts = [Text("The yearly rent is set at", x=82, y=700), Text("900 950 pounds.", x=200, y=700)]
    assert lines([*texts, mark]) == ["The yearly rent is set at 950 pounds."]


@pytest.mark.parametrize(
    "word",
    [
        "sixty-|two",
        "one-|third",
        "cost-|effective",
        "state-of-the-|art",
        "re|stored",
        "six|teen",
        "Cam|bridge",
    ],
)
def test_a_words_own_hyphen_stays(word):
    head, tail = word.split("|")
    page = [f"In the report that the miller wrote it is called {head.rstrip('-')}-", f"{tail} and no more."]
    assert f" {head}{tail} " in lines(page)[0]


def test_lists_code_and_bold_headings_are_marked():
    bullet = Drawn("62 664 3.5 3.5 re f")
    code = [Text("for sack in store:", y=630, font="Courier"), Text("grind(sack)", x=98.4, font="Courier")]
    prose = Text("Each morning the miller does the following things, and in this order:", y=700)
    items = [Text("1. Open the sluice.", y=680), Text("Oil the wheel.", y=662), bullet]
    page = read([[Text("Duties", y=720, font=BOLD), prose, *items, *code]])
    assert page.text.endswith("1. Open the sluice.\n• Oil the wheel.\nfor sack in store:\n    grind(sack)")
    assert [kinds(page, one) for one in ("Each", "Open", "Oil", "grind")] == [
        [],
        ["list"],
        ["list"],
        ["code"],
    ]
    assert page.heading_at(page.text.index("Oil")) == "Duties"


def test_a_forms_entries_follow_their_labels():
    def field(box, entries):
        return Annotation(f"/Subtype /Widget /Rect [{box}] {entries}")

    page = [
        *(Text("Surname:", y=700), field("200 695 400 713", "/FT /Tx /T (a) /V (Okoro)")),
        *(Text("Town", y=670), field("72 646 300 664", "/FT /Tx /T (b) /V (Harl)")),
        *(Text("Owner", x=90, y=620), field("72 618 84 630", "/FT /Btn /T (c) /V /Yes /AS /Yes")),
        *(Text("Tenant", x=90, y=600), field("72 598 84 610", "/FT /Btn /T (d) /AS /Off")),
    ]
    assert lines(page) == ["Surname: Okoro", "Town: Harl", "☒ Owner", "☐ Tenant"]


def test_a_page_on_its_side_is_read_and_a_stamp_stays_apart():
    stamp = [Text("Received in May", x=300, y=690)]
    turned = [Drawn("q 0 1 -1 0 792 0 cm"), *column(LEFT, 72), Drawn("Q")]
    assert lines([*turned, *stamp]) == [" ".join(LEFT), "Received in May"]


@pytest.mark.parametrize("seed", range(40))
def test_no_word_is_lost_however_the_page_is_laid_out(seed):
    chance, texts = random.Random(seed), []
    for y in range(700, 500, -14):
        for x in chance.sample(range(72, 500, 110), chance.randint(0, 4)):
            form = chance.choice(["W{}x", "w{}x and the", "{}.5", "({}.5)", "W{}x:"])
            texts.append(
                Text(form.format(100 + len(texts)), x=x, y=y, font=chance.choice(["Helvetica", BOLD]))
            )
    text = read([texts]).text
    assert [one.text for one in texts if one.text.split()[0] not in text] == []


def test_line_numbers_are_left_out():
    numbers = [Text(str(number), x=40, y=700 - 13 * index) for index, number in enumerate(range(31, 39))]
    assert " ".join(lines(numbers + column(LEFT + RIGHT, 72))) == " ".join(LEFT + RIGHT)


def test_a_large_initial_joins_its_word():
    beside = column([LEFT[0][1:], LEFT[1]], 92)
    assert lines([Text("T", 30, y=687), *beside, Text(LEFT[2], y=674), Text(LEFT[3], y=661)]) == [
        " ".join(LEFT)
    ]
