"""Lists, code, footnotes, groups of rows, and the marks that change what a figure says."""

from datetime import UTC, datetime

import pytest
from openpyxl.styles import Font

from search_agent.adapters.reasoning.llm.messages import numbered
from search_agent.adapters.search.docs.entries import read_file
from search_agent.domain.sources.passages import cut_passages, join_adjacent
from tests.support.extracted import context, read, stretches
from tests.support.office import make_xlsx

CODE = 'def pad(rows):\n    if rows[0]:\n\treturn "a   b"  # well-\nknown\n\n    return None'


def html(body, head=""):
    return read(f"<html><head>{head}</head><body><main>{body}</main></body></html>", "a.html")


def fragment(markup):
    """Markdown passes HTML through, and no main text is looked for in it."""
    return read(markup, "a.md")


def table(*rows):
    return fragment(f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", f"Pad them.\n\n```python\n{CODE}\n```\n\nDone."),
        ("a.txt", f"Pad them.\n\n```\n{CODE}\n```\nDone."),
        ("a.txt", "Pad them:\n\n    {}\n\nDone.".format(CODE.replace("\n", "\n    "))),
        ("a.rst", "Use ``pad``::\n\n   {}\n\nDone.".format(CODE.replace("\n", "\n   "))),
        (
            "a.md",
            "<div style='font-family: monospace; white-space: pre'>{}</div>".format(
                CODE.replace("\n", "<br>")
            ),
        ),
        ("a.html", f"<html><body><pre>{CODE}</pre></body></html>"),
        ("a.md", "<pre>{}</pre>".format("".join(f"<div>{line}<br></div>" for line in CODE.split("\n")))),
    ],
)
def test_code_keeps_its_spacing(name, content):
    assert stretches(read(content, name), "code") == [CODE]


def test_in_plain_text_nested_lines_are_code_unless_they_are_prose():
    text = (
        "Write:\n\n  We thank you for the letter which you sent\n\nport:\n  depth: 9\n\n  cranes: 2\n\nDone."
    )
    assert stretches(read(text, "a.txt"), "code") == ["port:\n  depth: 9\n\n  cranes: 2"]


def test_a_table_that_ends_a_page_is_part_of_its_main_text():
    rows = "<tr><th colspan=2>Ferry<tr><td>Car<td>30<tr><th colspan=2>Bridge<tr><td>Car<td>12"
    page = html(f"<article><h1>Tolls</h1><table>{rows}</table></article>")
    assert [context(page, "30"), context(page, "12")] == ["Tolls — Ferry", "Tolls — Bridge"]


def test_no_quote_joins_code_with_prose():
    passages = cut_passages(read("Run:\n\n```\na  b\nc\n```\n\nDone.", "a.md"), 500)
    joined = join_adjacent(sentence for passage in passages for sentence in passage.sentences)
    assert [(one.text, one.is_code) for one in joined] == [
        ("Run:", False),
        ("a  b\nc", True),
        ("Done.", False),
    ]


def test_code_keeps_its_spacing_in_quotes_and_prompts():
    (passage,) = cut_passages(read(f"```\n{CODE}\n```", "a.md"), 500)
    lines = passage.sentences[1:3]
    assert [one.text for one in join_adjacent(lines)] == ['    if rows[0]:\n\treturn "a   b"  # well-']
    assert numbered(lines).text.endswith('[1]     if rows[0]:\n[2] \treturn "a   b"  # well-')


@pytest.mark.parametrize(
    ("name", "content", "lists"),
    [
        ("a.md", "Do:\n\n3. Mix\n   - well\n4. Bake\n\nThen:\n\n- Eat", ["3. Mix\nwell\n4. Bake", "Eat"]),
        ("a.md", "<ol type=i><li><p>Mix</p><p>well</p><li value=9>Bake</ol>", ["i. Mix\nwell\nix. Bake"]),
        ("a.txt", "Do this.\n\n1. Mix.\n2. Bake.\n\nThen this.\n\n* Eat", ["1. Mix.\n2. Bake.", "Eat"]),
    ],
)
def test_a_list_is_one_stretch_with_its_numbers(name, content, lists):
    assert stretches(read(content, name), "list") == lists


def test_an_item_is_quoted_with_its_number():
    (passage,) = cut_passages(read("1. Mix the flour. Add salt.\n2. Bake it.", "a.md"), 500)
    assert [one.text for one in passage.sentences] == ["1. Mix the flour.", "Add salt.", "2. Bake it."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "It has 75[^1] beds.\n\n[^1]: Since May."),
        ("a.md", '<p>It has 75<sup><a href="#n">1</a></sup> beds.<p role="doc-footnote">Since May.'),
        ("a.md", '<p>It has 75<a href="#fn1">1</a> beds.<p id="fn1">Since May. <a href="#fnref1">↩</a>'),
        ("a.rst", "It has ``75`` [#]_ beds.\n\n.. [#] Since May."),
    ],
)
def test_a_footnote_is_marked_and_its_mark_joins_no_number(name, content):
    page = read(content, name)
    assert (page.text, stretches(page, "footnote")) == ("It has 75 beds.\nSince May.", ["Since May."])


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("4 × 10<sup>5</sup> a m<sup>3</sup>", "4 × 10⁵ a m³"),
        ('10<span style="vertical-align: super">−7</span>', "10⁻⁷"),
        ('10<span style="font-size: 6pt; position: relative; top: -3pt">9</span>', "10⁹"),
        ("2<sup>n+1</sup> and 10<sup>2.5</sup> on the 4<sup>th</sup>", "2^(n+1) and 10^2.5 on the 4th"),
        ("It was 1998.<sup>4,5</sup>", "It was 1998.⁴,⁵"),
        ("75<sup>2</sup> beds, 10<sup>2</sup> pins<p><sup>2</sup> Or so.", "75 beds, 10² pins\n2 Or so."),
        ("275<sup>2</sup> beds on 12<sup>2</sup> feet<p>2. Or so.", "275 beds on 12² feet\n2. Or so."),
        ("3<sup>1</sup>/<sub>2</sub> of CO<sub>2</sub>, 11<sub>2</sub>", "3 1/2 of CO2, 11₂"),
        ("<math><mn>2</mn><mfrac><mn>1</mn><mn>3</mn></mfrac></math>", "2 1/3"),
        ("<math><msqrt><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mn>1</mn></msqrt></math>", "√(x²+1)"),
    ],
)
def test_what_is_raised_or_lowered_joins_no_number(markup, text):
    assert fragment(f"<p>{markup}").text == text


@pytest.mark.parametrize(
    ("old", "css"),
    [
        ("<s>$9</s>", ""),
        ("<del><b>$</b>9</del>", ""),
        ("<strike>$9</strike>", ""),
        ('<i style="TEXT-DECORATION-LINE: underline line-through">$9</i>', ""),
        ('<i class="was">$9</i>', "@charset 'x'; .was { text-decoration: line-through red }"),
        ("<i>$9</i>", "a:hover, main p.price > i { text-decoration: line-through }"),
        ('<i class="small line-through">$9</i>', ""),
        ("$\u03369\u0336", ""),
    ],
)
def test_a_struck_out_value_is_gone(old, css):
    page = html(f'<p class="price">The lamp costs {old} $7 today.</p>', f"<style>{css}</style>")
    assert page.text == "The lamp costs $7 today."


@pytest.mark.parametrize(
    "css",
    [
        "i:hover { text-decoration: line-through }",
        "i::before { text-decoration: line-through }",
        "@media print { i { text-decoration: line-through } }",
        ".a { text-decoration: line-through } p .a { text-decoration: none }",
    ],
)
def test_a_value_that_a_reader_sees_unstruck_stays(css):
    assert fragment(f'<style>{css}</style><p>It costs <i class="a">$9</i>.').text == "It costs $9."


def test_markdown_strikes_with_tildes():
    assert read("On ~~3 June~~ ~4 June~ 5 June, ~5 to ~7.", "a.md").text == "On 5 June, ~5 to ~7."


def test_a_struck_out_cell_keeps_its_column():
    struck = '<td>Lamp<td style="text-decoration: line-through">9<td>7'
    assert table("<th>Item<th>Was<th>Is", struck).text == "Item | Was | Is\nLamp | | 7"


@pytest.mark.parametrize("form", ["<th colspan=2>{}", "<td colspan=2>{}", "<td><b>{}</b><td>", "<td>{}:<td>"])
def test_a_section_row_names_the_rows_beneath_it(form):
    rows = form.format("Ferry"), "<td>Car<td>30", "<td>Bus<td>", form.format("Bridge"), "<td>Car<td>12"
    page = table("<th>Kind<th>Toll", *rows, "<td>Total<td>42")
    assert [context(page, words) for words in ("30", "Bus", "12", "42")] == [
        "Ferry — Kind | Toll",
        "Ferry — Kind | Toll",
        "Bridge — Kind | Toll",
        "Kind | Toll",
    ]


@pytest.mark.parametrize(
    ("rows", "groups"),
    [
        ("Ferry,\nCar,30\nBridge,\nCar,12", ["Ferry", "Bridge"]),
        ("Fruit,\nFig,30\nPear,3\nRoots,\nBeet,4\nYam,12", ["Fruit", "Roots"]),
        ("Ferry,\nCar,30\nVan,9\n\nBridge,\nBus,12", ["Ferry", "Bridge"]),
        ("First:,\nSea:,\nCar,30\nLand:,\nCar,5\nLater:,\nSea:,\nCar,12", ["First > Sea", "Later > Sea"]),
        ("2024-01-01,\n2024-01-02,30\n2024-01-03,1\n2024-01-04,\n2024-01-05,2\n2024-01-06,12", ["", ""]),
        ("Car,\nCar,30\nBus,1\nBus,\nCar,2\nBus,12", ["", ""]),
        ("Car,30\nBike,\nBus,12", ["", ""]),
        ("Bike,\nCar,30\nCart,\nBus,12", ["", ""]),
    ],
)
def test_a_row_that_merely_lacks_values_names_no_group(rows, groups):
    page = read(f"Kind,Toll\n{rows}", "a.csv")
    found = [page.row_group_at(page.text.index(figure)) for figure in ("| 30", "| 12")]
    assert found == groups


def test_the_names_of_groups_may_stand_in_another_column():
    page = read("Toll,Kind\n,Ferry\n30,Car\n,Bridge\n12,Car", "a.csv")
    assert context(page, "12") == "Bridge — Toll | Kind"


def test_a_sheet_sets_its_groups_off_by_merging_or_by_bold_type():
    def adjust(book):
        book["Tolls"].merge_cells("A2:B2")
        book["Tolls"]["A5"].font = Font(bold=True)

    rows = [["Kind", "Toll"], ["Ferry"], ["Bike"], ["Car", 30], ["Bridge"], ["Bus", 12]]
    page = read(make_xlsx({"Tolls": rows}, adjust), "a.xlsx")
    assert [context(page, words) for words in ("30", "12")] == [
        "Tolls — Ferry — Kind | Toll",
        "Tolls — Bridge — Kind | Toll",
    ]


def test_a_group_reaches_the_ranker_the_prompt_and_the_gate():
    page = read("Kind,Toll\nFerry,\nCar,30\nBridge,\nCar,12", "a.csv")
    passage = next(one for one in cut_passages(page, 500) if "12" in one.text)
    row = passage.sentences[-1]
    assert "Bridge" in passage.labelled_text
    assert numbered([row]).text.endswith("Under: Bridge — Kind | Toll\n[1] Car | 12")
    assert row.ground.context == "Bridge — Kind | Toll"


def test_a_group_reaches_the_index_for_all_of_its_rows(tmp_path):
    rows = "".join(f"Kind {number},{number}\n" for number in range(200))
    (file := tmp_path / "a.csv").write_text(f"Kind,Toll\nFerry:,\n{rows}")
    chunks = read_file(file, datetime(2026, 1, 1, tzinfo=UTC), 10_000).chunks
    assert len(chunks) > 1
    assert all("ferri" in f"{one.heading} {one.body}" for one in chunks)


def test_a_table_keeps_its_caption_its_unit_and_every_row_of_its_header():
    page = fragment(
        "<table><caption>Cargo by port</caption><tr><th colspan=5>(in thousands of tonnes)"
        "<tr><th rowspan=3>Port<th colspan=4>Cargo<tr><th colspan=2>In<th colspan=2>Out"
        "<tr><td>2023<td>2024<td>2023<td>2024<tr><td>Vik<td>11<td>12<td>13<td>14</table>"
    )
    assert context(page, "Vik") == (
        "Cargo by port — (in thousands of tonnes) — "
        "Port | Cargo In 2023 | Cargo In 2024 | Cargo Out 2023 | Cargo Out 2024"
    )


def test_a_sheet_has_three_rows_of_header():
    page = read("Port,Cargo,,,\n,In,,Out,\n,2023,2024,2023,2024\nVik,11,12,13,14\nHov,1,2,3,4", "a.csv")
    assert context(page, "Vik") == "Port | Cargo In 2023 | Cargo In 2024 | Cargo Out 2023 | Cargo Out 2024"


def test_a_second_header_holds_for_the_rows_beneath_it():
    page = table("<th>Ferry<th>Toll", "<td>Car<td>30", "<th>Bridge<th>Toll", "<td>Car<td>12")
    assert [context(page, "30"), context(page, "12")] == ["Ferry | Toll", "Bridge | Toll"]


@pytest.mark.parametrize("layout", ["{0}\n\n{2}\n\n{1}\n\n{3}", "{2}\n\n{0}\n\n{3}\n\n{1}"])
def test_a_numbered_caption_belongs_to_its_own_table(layout):
    tables = (f"| Kind | Toll |\n|--|--|\n| Car | {toll} |" for toll in (30, 12))
    page = read(
        "Table 1 shows more.\n\n" + layout.format("Table 1: Ferry", "Table 2. Bridge", *tables), "a.md"
    )
    assert [one.caption for one in page.tables] == ["Table 1: Ferry", "Table 2. Bridge"]


def test_a_row_of_a_sheet_has_the_number_that_the_sheet_gives_it():
    rows = [["Tolls"], [], ["Kind", "Toll"], ["Car", 30], ["Van", 40], [], ["Bus", 12]]
    page = read(make_xlsx({"Roads": rows}), "a.xlsx")
    car, bus = page.text.index("Car"), page.text.index("Bus")
    assert [page.place_at(0), page.place_at(car), page.place_at(bus), page.place_at(car, bus + 3)] == [
        "Sheet Roads",
        "Sheet Roads, row 4",
        "Sheet Roads, row 7",
        "Sheet Roads, rows 4–7",
    ]
    assert read("Kind,Toll\nCar,30", "a.csv").place_at(12) == "Row 2"
