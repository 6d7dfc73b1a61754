import pytest
from fpdf import FPDF

from tests.support.pdf import Text
from tests.support.typeset import BOLD, lines, read, row, rule, running

INCOME = [
    Text("Statement of income", y=740, font=BOLD),
    Text("Year ended June 30,", x=285, y=714),
    *row(700, "(In millions)", "2023", "2022"),
    *row(686, "Revenue:"),
    *row(672, "Ferries", "$1,200", "$950", indent=10),
    *row(658, "Cranes", "", "(35)", indent=10),
    *row(644, "Total revenue", "1,200", "915", font=BOLD),
    *row(630, "Gain on the sale of piers and"),
    *row(617, "warehouses", "14", "—", indent=10),
    *row(603, "Margin", "41.8%", "(2.0)%"),
    Text(
        "The board thanks all of the staff for their work in a year that was hard for the whole coast.", y=570
    ),
]


def context(page, words):
    return page.context_at(page.text.index(words))


def test_an_unruled_table_has_whole_figures_under_whole_names():
    assert lines(INCOME)[1:-1] == [
        "(In millions)",
        "| Year ended June 30, 2023 | Year ended June 30, 2022",
        "Revenue:",
        "Ferries | $1,200 | $950",
        "Cranes | | (35)",
        "Total revenue | 1,200 | 915",
        "Gain on the sale of piers and warehouses | 14 | —",
        "Margin | 41.8% | (2.0)%",
    ]


def test_a_row_has_its_heading_its_unit_and_its_group_up_to_the_total():
    page, header = read([INCOME]), "| Year ended June 30, 2023 | Year ended June 30, 2022"
    assert context(page, "Total") == f"Statement of income — (In millions) — Revenue — {header}"
    assert context(page, "Gain") == f"Statement of income — (In millions) — {header}"
    assert context(page, "The board") == "Statement of income"


def test_groups_nest_and_end_with_their_indentation():
    table = [*row(700, "", "2023", "2022"), *row(686, "Assets", font=BOLD), *row(672, "Stock:")]
    table += [*row(658, "Rope", "5", "6", indent=10), *row(644, "Land", "70", "70")]
    page = read([table])
    assert [page.row_group_at(page.text.index(one)) for one in ("Rope", "Land")] == [
        "Assets > Stock",
        "Assets",
    ]


@pytest.mark.parametrize("rules", [[], [rule(710, 260, 400), rule(710, 420, 560)]])
def test_a_name_over_several_columns_holds_for_each(rules):
    top = [Text("North", x=330, y=714), Text("South", x=490, y=714), *rules]
    table = [
        *row(700, "Port", "Ships", "Tonnes", "Ships", "Tonnes"),
        *row(686, "Tarvik", "3", "90", "4", "85"),
    ]
    assert lines(top + table)[0] == "Port | North Ships | North Tonnes | South Ships | South Tonnes"


def test_a_date_in_the_corner_goes_with_the_years_and_a_lead_in_is_the_caption():
    lead_in = Text("The fleet grew. Its value was as follows (in thousands):", y=730)
    page = read([[lead_in, *row(700, "June 30,", "2023", "2022"), *row(686, "Tugs", "310", "280")]])
    assert (
        context(page, "Tugs") == "Its value was as follows (in thousands): — | June 30, 2023 | June 30, 2022"
    )


@pytest.mark.parametrize("repeated", [[], row(714, "Port", "2023", "2022")])
def test_a_table_goes_on_over_the_page_under_its_header(repeated):
    first = [Text("(In tonnes)", y=130), *row(114, "Port", "2023", "2022"), *row(100, "Tarvik", "12", "15")]
    page = read([first, [*repeated, *row(700, "Sund", "7", "9"), *row(686, "Holm", "1", "2")]])
    assert page.text.count("Port") == 1
    assert context(page, "Sund") == "(In tonnes) — Port | 2023 | 2022"
    assert page.page_number_at(page.text.index("Sund")) == 2


def test_a_new_header_begins_a_new_table():
    first = [*row(700, "", "2023", "2022"), *row(686, "Tugs", "3", "2")]
    page = read([[*first, *row(660, "", "Owned", "Hired"), *row(646, "Barges", "8", "1")]])
    assert context(page, "Barges") == "| Owned | Hired"


def test_a_mark_and_leaders_are_no_part_of_a_figure():
    table = [*row(700, "", "2023", "2022"), *row(686, "Tugs " + "." * 40, "310", "280")]
    assert lines([*table, *running(686, "^(1)", x=400)])[1] == "Tugs | 310 | 280[1]"


def test_a_ruled_table_keeps_wrapped_and_merged_cells():
    pdf = FPDF()
    pdf.add_page()
    pdf.set_font("Times", size=11)
    duty = "Walks the dam each morning. Reports any leak to the board, and keeps the log."
    rows = [
        [{"text": "Role", "rowspan": 2}, {"text": "Terms", "colspan": 2}],
        ["Duty", "Pay"],
        [{"text": "Warden", "rowspan": 2}, duty, "1 200"],
        ["Night watch", "300"],
    ]
    with pdf.table(rows, num_heading_rows=2):
        pass
    assert read(bytes(pdf.output())).text.split("\n") == [
        "Role | Terms Duty | Terms Pay",
        f"Warden | {duty} | 1 200",
        "Warden | Night watch | 300",
    ]


def test_a_row_of_words_among_figures_is_no_header():
    table = [
        *row(700, "", "2023", "2022"),
        *row(686, "Tugs", "3", "2"),
        *row(672, "Yachts", "Not known", "Not known"),
    ]
    assert context(read([[*table, *row(658, "Barges", "8", "1")]]), "Barges") == "| 2023 | 2022"


def test_a_header_holds_past_a_footnote_and_a_page_break():
    first = [
        *row(114, "Port", "2023", "2022"),
        *row(100, "Tarvik", "12", "15"),
        Text("* Estimated.", 8, y=80),
    ]
    second = [
        Text("Trade (continued)", y=730, font=BOLD),
        *row(700, "Sund", "7", "9"),
        *row(686, "Holm", "1", "2"),
    ]
    assert context(read([first, second]), "Holm") == "Trade (continued) — Port | 2023 | 2022"
