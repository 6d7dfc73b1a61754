"""What Word shows and its XML does not spell out: styles, numbers, equations and controls."""

import pytest

from tests.support.extracted import read, stretches
from tests.support.office import make_docx, paragraph, run


def text_of(*blocks, **parts):
    return read(make_docx(*blocks, **parts), "a.docx").text


def style(name, content, based_on=""):
    names = f'<w:name w:val="{name}"/><w:basedOn w:val="{based_on}"/>'
    return f'<w:style w:styleId="{name}">{names}{content}</w:style>'


def level(depth, form, text, more=""):
    settings = f'<w:start w:val="1"/><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>'
    return f'<w:lvl w:ilvl="{depth}">{more}{settings}</w:lvl>'


def item(text, depth=0, of=1, mark=""):
    place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{of}"/></w:numPr>'
    return f"<w:p><w:pPr>{place}<w:rPr>{mark}</w:rPr></w:pPr>{text if text[0] == '<' else run(text)}</w:p>"


def numbering(*levels):
    """The second list goes on where the first is, and the third starts anew."""
    anew = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'
    lists = (f'<w:num w:numId="{n}"><w:abstractNumId w:val="4"/>{anew * (n == 3)}</w:num>' for n in (1, 2, 3))
    return f'<w:abstractNum w:abstractNumId="4">{"".join(levels)}</w:abstractNum>{"".join(lists)}'


STRUCK = style("Old", "<w:rPr><w:strike/></w:rPr>") + style("Older", "", "Old")


@pytest.mark.parametrize(
    "old",
    [
        run("£8", "<w:strike/>"),
        run("£8", "<w:dstrike/>"),
        run("£8", '<w:rStyle w:val="Older"/>'),
        "<w:del><w:r><w:delText>£8</w:delText></w:r></w:del>",
        f"<w:moveFrom>{run('£8')}</w:moveFrom>",
    ],
)
def test_a_struck_out_figure_is_gone(old):
    assert text_of(paragraph(run("It is ") + old + run(" £6.")), styles=STRUCK) == "It is £6."


def test_a_paragraph_is_struck_out_by_its_style_unless_a_run_says_otherwise():
    assert text_of(paragraph(run("£8") + run("£6", '<w:strike w:val="0"/>'), "Old"), styles=STRUCK) == "£6"


def test_an_exponent_is_raised_by_a_run_or_by_its_style():
    up = '<w:vertAlign w:val="superscript"/>'
    runs = run("2 × 10") + run("-", up) + run("3", '<w:rStyle w:val="Up"/>')
    assert text_of(paragraph(runs), styles=style("Up", f"<w:rPr>{up}</w:rPr>")) == "2 × 10⁻³"


def test_numbers_count_by_level_and_go_on_or_restart_as_in_word():
    levels = level(0, "upperRoman", "Part %1"), level(1, "decimal", "%1.%2", "<w:isLgl/>")
    levels += (level(2, "lowerLetter", "(%3)"), level(3, "bullet", "o"))
    items = [
        item("A"),
        item("B", 1),
        item("C", 2),
        item("D", 3),
        item("E", 2),
        paragraph("F"),
        item("G", of=2),
    ]
    items += [item("H", 1), item("I", 2), item("J", of=3), item("K", of=3), item("L", of=0)]
    assert text_of(*items, numbering=numbering(*levels)).split("\n") == [
        *("Part I A", "1.1 B", "(a) C", "D", "(b) E", "F", "Part II G"),
        *("2.1 H", "(a) I", "Part VII J", "Part VIII K", "L"),
    ]


def test_a_deleted_item_gives_up_its_number_and_a_struck_one_keeps_it():
    deleted = item("<w:del><w:r><w:delText>B</w:delText></w:r></w:del>", mark="<w:del/>")
    items = item("A"), deleted, item("C"), item(run("D", "<w:strike/>")), item("E")
    assert text_of(*items, numbering=numbering(level(0, "decimal", "%1."))) == "1. A\n2. C\n4. E"


def test_a_style_numbers_its_headings():
    in_list = '<w:numPr><w:numId w:val="1"/></w:numPr>'
    styles = style("Article", f'<w:pPr>{in_list}<w:outlineLvl w:val="0"/></w:pPr>')
    styles += style("Term", f"<w:pPr>{in_list}</w:pPr>")
    levels = level(0, "decimal", "Article %1"), level(1, "decimalZero", "%1.%2", '<w:pStyle w:val="Term"/>')
    blocks = paragraph("Rent", "Article"), paragraph("Exit", "Article"), paragraph("Give notice.", "Term")
    page = read(make_docx(*blocks, styles=styles, numbering=numbering(*levels)), "a.docx")
    assert page.text.endswith("\n2.01 Give notice.")
    assert page.heading_at(len(page.text) - 1) == "Article 2 Exit"


def math(tag, **parts):
    inner = (f"<m:{name}>{one if one[:1] == '<' else sign(one)}</m:{name}>" for name, one in parts.items())
    return f"<m:{tag}>{''.join(inner)}</m:{tag}>"


def sign(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


@pytest.mark.parametrize(
    ("equation", "shown"),
    [
        (sign("2") + math("f", num="3", den="8"), "2 3/8"),
        (math("f", num="a+b", den="2c"), "(a+b)/(2c)"),
        (sign("5×") + math("sSup", e="10", sup="-4"), "5×10⁻⁴"),
        (math("sSup", e=math("d", e="1+r"), sup="n"), "(1+r)^n"),
        (math("rad", deg="3", e="27"), "³√27"),
        (
            math("nary", naryPr='<m:chr m:val="∑"/>', sub="i=1", sup="n", e=math("sSub", e="x", sub="i")),
            "∑_(i=1)^n x_i",
        ),
    ],
)
def test_an_equation_keeps_its_value(equation, shown):
    assert text_of(paragraph(f"{run('It is ')}<m:oMath>{equation}</m:oMath>{run('.')}")) == f"It is {shown}."


def control(settings, text):
    return f"<w:sdt><w:sdtPr>{settings}</w:sdtPr><w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


@pytest.mark.parametrize(
    ("field", "shown"),
    [
        (control("", "Osprey"), " Osprey"),
        (control("<w:showingPlcHdr/>", "Click here"), ""),
        (control('<w:showingPlcHdr/><w:dataBinding w:xpath="/form[1]/boat[1]"/>', "Click here"), " Tern"),
        (control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', "x"), " ☒"),
        (f'<w:fldSimple w:instr="MERGEFIELD Boat">{run("Skua")}</w:fldSimple>', " Skua"),
        (
            '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/>'
            '<w:listEntry w:val="Gull"/><w:listEntry w:val="Auk"/></w:ddList></w:ffData></w:fldChar></w:r>',
            " Auk",
        ),
    ],
)
def test_a_field_shows_what_was_filled_in(field, shown):
    data = {"customXml/item1.xml": "<form><boat>Tern</boat></form>"}
    assert text_of(paragraph(run("Boat: ") + field), parts=data) == f"Boat:{shown}"


def test_code_and_footnotes_are_marked():
    lines = (paragraph(run(line), "Source Code") for line in ("if a:", "", "    b  = 1"))
    noted = paragraph(run("It has 75") + '<w:r><w:footnoteReference w:id="1"/></w:r>')
    page = read(make_docx(noted, *lines, footnote="Since May."), "a.docx")
    assert page.text.startswith("It has 75\n")
    assert (stretches(page, "code"), stretches(page, "footnote")) == (
        ["if a:\n\n    b  = 1"],
        ["1. Since May."],
    )


def test_a_letter_typed_in_courier_is_no_code():
    typed = paragraph(run("We  agree.", '<w:rFonts w:ascii="Courier New"/>'))
    assert text_of(typed) == "We agree."
