from datetime import UTC, datetime

from search_agent.adapters.extract.builder import PageBuilder, RowGroup


def built(builder):
    return builder.build(url="file:///a", title="A", fetched_at=datetime(2026, 1, 1, tzinfo=UTC))


def test_a_row_stands_in_its_group_until_the_group_ends():
    builder = PageBuilder(max_chars=1000)
    rows = [RowGroup("Revenue:"), ["Product", "64"], RowGroup(), ["Margin", "12"]]
    builder.table(["", "2023"], rows)
    page = built(builder)
    assert page.context_at(page.text.index("Product")) == "Revenue — | 2023"
    assert page.context_at(page.text.index("Margin")) == "| 2023"


def test_places_and_stretches_cover_their_own_blocks():
    builder = PageBuilder(max_chars=1000)
    builder.start_place("Slide 1")
    builder.paragraph("Typed")
    builder.start_place("Slide 2")
    with builder.stretch("ocr"):
        builder.paragraph("Scanned")
    page = built(builder)
    assert [(page.place_at(at), bool(page.stretch_at(at, "ocr"))) for at in (0, 6)] == [
        ("Slide 1", False),
        ("Slide 2", True),
    ]
