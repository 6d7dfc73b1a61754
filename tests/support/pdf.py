"""Writes small, valid PDFs, so that tests need no binary fixtures."""

from typing import NamedTuple


class Text(NamedTuple):
    """One printed line, in points. Without `y` it stands below the line before it."""

    text: str
    size: float = 11
    x: float = 72
    y: float | None = None
    font: str = "Helvetica"


class Drawn(NamedTuple):
    """Operators of PDF, such as "72 700 m 90 700 l S" for a line."""

    operators: str


class Annotation(NamedTuple):
    entries: str


PICTURE = Drawn("q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID FF> EI Q")
"""A white one that fills the page, as a scan does."""

_FONTS = ("Helvetica", "Helvetica-Bold", "Courier")


def make_pdf(pages, *, title=None, locked=False):
    """Each page is a list of lines; an empty string leaves a gap. No password opens a `locked` file."""
    font = "/Type /Font /Subtype /Type1 /Encoding /WinAnsiEncoding"
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Count %d /Kids [%s] >>"
        % (len(pages), b" ".join(b"%d 0 R" % (5 + 2 * number) for number in range(len(pages)))),
        b"<< %s >>" % " ".join(f"/{name} << {font} /BaseFont /{name} >>" for name in _FONTS).encode(),
        b"<< /Title <FEFF%s> >>" % _hex(title, "utf-16-be") if title else b"<< >>",
    ]
    for lines in pages:
        stream = _content(line for line in lines if not isinstance(line, Annotation))
        annotations = " ".join(f"<< {one.entries} >>" for one in lines if isinstance(one, Annotation))
        objects.append(
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font 3 0 R >>"
            b" /Annots [%s] /Contents %d 0 R >>" % (annotations.encode(), len(objects) + 2)
        )
        objects.append(b"<< /Length %d >>\nstream\n%s\nendstream" % (len(stream), stream))
    trailer = b"/Root 1 0 R /Info 4 0 R"
    if locked:
        objects.append(b"<< /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >>" % (b"AB" * 32, b"CD" * 32))
        trailer += b" /Encrypt %d 0 R /ID [<01> <01>]" % len(objects)
    return _file(objects, trailer)


def _hex(text, encoding):
    return text.encode(encoding).hex().encode()


def _content(lines):
    commands, y = [], 730
    for line in lines:
        if isinstance(line, Drawn):
            commands.append(line.operators.encode())
            continue
        text, size, x, fixed_y, font = Text(line) if isinstance(line, str) else line
        y = y - 1.2 * size if fixed_y is None else fixed_y
        commands.append(
            b"BT /%s %g Tf %g %g Td <%s> Tj ET" % (font.encode(), size, x, y, _hex(text, "cp1252"))
        )
    return b"\n".join(commands)


def _file(objects, trailer):
    data, table = bytearray(b"%PDF-1.4\n"), b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"xref\n0 %d\n%strailer\n<< /Size %d %s >>\nstartxref\n%d\n%%%%EOF\n"
    return bytes(data + ending % (size, table, size, trailer, len(data)))
