"""Places words on a page of `make_pdf` by their printed widths, and reads the result."""

from datetime import UTC, datetime

from fpdf.fonts import CORE_FONTS_CHARWIDTHS

from search_agent.adapters.extract.formats import extract_page
from tests.support.pdf import Drawn, Text, make_pdf

BOLD = "Helvetica-Bold"


def read(content, url="file:///report.pdf"):
    """Of a file, or of a list of pages."""
    content = content if isinstance(content, bytes) else make_pdf(content)
    now = datetime(2025, 3, 1, tzinfo=UTC)
    return extract_page(content, url=url, content_type=None, fetched_at=now, max_chars=100_000)


def lines(*pages):
    return read(pages).text.split("\n")


def width(text, size=11):
    widths = CORE_FONTS_CHARWIDTHS["helvetica"]
    return sum(widths[chr(code)] for code in text.encode("cp1252")) * size / 1000


def rule(y, left, right):
    return Drawn(f"0.5 w {left} {y} m {right} {y} l S")


def row(y, label, *cells, indent=0, font="Helvetica"):
    """Its cells end at 320, 400, 480 and 560. "$" and "%" stand apart from their figures."""
    texts = [Text(label, x=72 + indent, y=y, font=font)]
    for right, cell in zip(range(320, 600, 80), cells, strict=False):
        figure = cell.strip("$%")
        texts += [Text("$", x=right - 62, y=y)] * cell.startswith("$")
        texts += [Text(figure, x=right - width(figure), y=y, font=font)]
        texts += [Text("%", x=right + 6, y=y)] * cell.endswith("%")
    return texts


def running(y, *parts, x=72):
    """One line. A part that begins with "^" is raised, and one with "~" is struck out."""
    drawn = []
    for part in parts:
        text, size = part.lstrip("^~"), 7 if part[0] == "^" else 11
        drawn.append(Text(text, size, x, y + 4 * (part[0] == "^")))
        drawn += [rule(y + 3.3, x, x + width(text))] * (part[0] == "~")
        x += width(text, size)
    return drawn
