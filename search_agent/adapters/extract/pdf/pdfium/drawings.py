"""The lines, bullets and pictures that are drawn on a page of a PDF, through pdfium."""

import ctypes
from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from search_agent.adapters.extract.pdf.sheets import Rule

Box = tuple[float, float, float, float]

THICKEST_RULE = 3.5
_DEEPEST_FORM = 8
_MOST_OBJECTS = 50_000
_MOST_SEGMENTS = 600
_MOST_RULES = 1500
"""More are those of a map or a plan."""


class Drawings(NamedTuple):
    """In the PDF's own coordinates. An outline counts as its straight sides."""

    paths: list[Box]
    pictures: list[Box]


def drawings_of(page: pdfium.PdfPage) -> Drawings:
    found = Drawings([], [])
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))

    def visit(parent: Any, count: int, get: Any, matrix: pdfium.PdfMatrix, depth: int) -> None:
        for drawn in map(get, repeat(parent), range(min(count, _MOST_OBJECTS))):
            kind = raw.FPDFPageObj_GetType(drawn)
            if kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
                inner = _matrix(drawn).multiply(matrix)
                visit(drawn, raw.FPDFFormObj_CountObjects(drawn), raw.FPDFFormObj_GetObject, inner, depth + 1)
            elif kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
                raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
                box = (left.value, bottom.value, right.value, top.value)
                box = matrix.on_rect(*box) if depth else box
                (found.paths if kind == raw.FPDF_PAGEOBJ_PATH else found.pictures).append(box)
                is_wide = min(box[2] - box[0], box[3] - box[1]) > 2 * THICKEST_RULE
                if is_wide and kind == raw.FPDF_PAGEOBJ_PATH and _is_outlined(drawn):
                    found.paths.extend(_sides(drawn, _matrix(drawn).multiply(matrix)))

    visit(page.raw, raw.FPDFPage_CountObjects(page.raw), raw.FPDFPage_GetObject, pdfium.PdfMatrix(), 0)
    return found


def rules_of(boxes: list[list[float]]) -> list[Rule]:
    """The horizontal ones among these, from top to bottom. The borders of neighbouring cells make one."""
    thin = [box for box in boxes if box[3] - box[1] < min(THICKEST_RULE, box[2] - box[0] - 1)]
    rules: list[Rule] = []
    for y, left, right in sorted((round((box[1] + box[3]) / 2), box[0], box[2]) for box in thin):
        if rules and rules[-1].at == y and left < rules[-1].end + 0.8:
            rules[-1] = Rule(y, rules[-1].start, max(right, rules[-1].end))
        else:
            rules.append(Rule(y, left, right))
    return rules if len(rules) <= _MOST_RULES else []


def _matrix(drawn: Any) -> pdfium.PdfMatrix:
    raw.FPDFPageObj_GetMatrix(drawn, matrix := raw.FS_MATRIX())
    return pdfium.PdfMatrix.from_raw(matrix)


def _is_outlined(path: Any) -> bool:
    """Not a shading whose edge has its own colour."""
    is_filled, is_stroked = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, is_filled, is_stroked)
    if not (is_stroked.value and is_filled.value):
        return bool(is_stroked.value)
    fill, stroke = ([ctypes.c_uint() for _ in "RGBA"] for _ in range(2))
    raw.FPDFPageObj_GetFillColor(path, *fill)
    raw.FPDFPageObj_GetStrokeColor(path, *stroke)
    return [part.value for part in fill] != [part.value for part in stroke]


def _sides(path: Any, matrix: pdfium.PdfMatrix) -> Iterator[Box]:
    x, y, last = ctypes.c_float(), ctypes.c_float(), None
    for index in range(min(raw.FPDFPath_CountSegments(path), _MOST_SEGMENTS)):
        raw.FPDFPathSegment_GetPoint(segment := raw.FPDFPath_GetPathSegment(path, index), x, y)
        point = matrix.on_point(x.value, y.value)
        if last and raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO:
            yield (*last, *point)
        last = point
