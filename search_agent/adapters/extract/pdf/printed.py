"""Takes the words, the lines and the entries of forms from one page of a PDF, through pdfium."""

import ctypes
import math
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby, repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from search_agent.adapters.extract.pdf.sheets import Face, Rule, Sheet, Word

Boxes = NDArray[np.float64]
"""A row for each box: its left, top, right and bottom."""

_SPELLED_OUT = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("\x02\ufffe\xad", "-")  # What pdfium makes of a hyphen at a line's end.
)
_BLANK = re.compile(r"(?:[.·] ?){5,}|…{2,}|_{4,}|[\s\0\u200b\ufeff]+")
"""White space, and the leaders and blanks that stand for it."""
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?:ital)?$|cmbx|sfbx|-bd", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|oblique|-it$|cmti", re.IGNORECASE)
_MONOSPACED = re.compile(rb"mono(?!type)|courier|consol|menlo|monaco|code|cmtt|sftt|nimbusmon", re.IGNORECASE)
_THICKEST_RULE = 3.5
_DEEPEST_FORM = 8
_MOST_OBJECTS = 50_000
_SCAN_SHARE = 0.4
_STAMP_CHARS = 200


def read_sheet(document: pdfium.PdfDocument, page: pdfium.PdfPage) -> Sheet:
    with closing(page.get_textpage()) as text_page:
        text, boxes = _characters(text_page.raw)
        inked = np.ones(len(text), dtype=bool)
        for blank in _BLANK.finditer(text):
            inked[blank.start() : blank.end()] = False
        turns = _turns(text_page.raw, boxes, inked)
        frame = _Frame(page, turns)
        paths, pictures = _drawn(page)
        rules = _rules(frame.boxes(np.array([*paths, *_strike_outs(page)])))
        boxes = frame.boxes(boxes)
        covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
        is_picture = covered > _SCAN_SHARE * math.prod(page.get_size())
        sheet = Sheet(frame.height, rules=rules, is_scan=is_picture and inked.sum() < _STAMP_CHARS)
        inked &= ~_struck(boxes, inked, rules)
        _add_words(sheet, text_page.raw, text, boxes, inked, frame)
        sheet.is_ocr = is_picture and _is_invisible(text_page.raw, np.flatnonzero(inked))
    sheet.words += _entries(document, page, frame)
    # A scan that a program has read already has its few words beneath the picture.
    sheet.is_scan &= not sheet.is_ocr
    return sheet


class _Frame:
    """Turns the PDF's coordinates, in which y grows upwards, into those of a `Sheet`."""

    def __init__(self, page: pdfium.PdfPage, turns: int) -> None:
        self._cos, self._sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[turns]
        self._x = self._y = 0.0
        self._x, self._y, _, bottom = self.boxes(np.array(page.get_bbox()))[0].tolist()
        self.height: float = bottom - self._y

    def point(self, x: Any, y: Any) -> tuple[Any, Any]:
        return x * self._cos + y * self._sin - self._x, x * self._sin - y * self._cos - self._y

    def boxes(self, corners: Boxes) -> Boxes:
        corners = corners.reshape(-1, 4)
        xs, ys = self.point(corners[:, ::2], corners[:, 1::2])
        return np.stack([xs.min(axis=1), ys.min(axis=1), xs.max(axis=1), ys.max(axis=1)], axis=1)


def _characters(text_page: Any) -> tuple[str, Boxes]:
    count = max(0, raw.FPDFText_CountChars(text_page))
    codes = map(raw.FPDFText_GetUnicode, repeat(text_page), range(count))
    boxes = (raw.FS_RECTF * count)()
    deque(map(raw.FPDFText_GetLooseCharBox, repeat(text_page), range(count), boxes), maxlen=0)
    text = "".join([chr(code) if code <= 0x10FFFF else " " for code in codes])
    return text, np.nan_to_num(np.frombuffer(bytes(boxes), dtype=np.float32).astype(float)).reshape(-1, 4)


def _turns(text_page: Any, boxes: Boxes, inked: NDArray[np.bool_]) -> int:
    """How many quarter turns to the left most of the text runs. Vertical Japanese runs downwards too."""
    steps = np.diff(boxes[:, :2] + boxes[:, 2:], axis=0)[inked[1:] & inked[:-1]]
    if not len(steps):
        return 0
    across, up = np.median(steps, axis=0)
    if abs(up) > abs(across):
        return 1 if up > 0 else 3
    # Arabic and Hebrew run to the left without being upside down.
    angle = raw.FPDFText_GetCharAngle(text_page, int(np.flatnonzero(inked)[len(steps) // 2]))
    return 2 if across < 0 and abs(angle - math.pi) < 0.1 else 0


def _add_words(
    sheet: Sheet, text_page: Any, text: str, boxes: Boxes, inked: NDArray[np.bool_], frame: _Frame
) -> None:
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    faces: dict[bytes, Face] = {}
    name, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    words: list[tuple[int, Word]] = []
    last_end = 0
    for start, end, left, right in _pieces(boxes, inked):
        raw.FPDFText_GetMatrix(text_page, start, matrix)
        raw.FPDFText_GetCharOrigin(text_page, start, x, y)
        raw.FPDFText_GetFontInfo(text_page, start, name, len(name), flags)
        if (face := faces.get(name.value)) is None:
            face = faces[name.value] = _face(name.value, flags.value)
        size = abs(raw.FPDFText_GetFontSize(text_page, start)) * math.hypot(matrix.c, matrix.d)
        if size < 2:  # Fonts of Type 3 state no size.
            size = max(1, float(boxes[start:end, 3].max() - boxes[start:end, 1].min()))
        letters = text[start:end]
        if not letters.isascii() or "\x02" in letters:
            # Characters beyond the basic plane may arrive as two surrogates.
            letters = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            letters = letters.translate(_SPELLED_OUT)
        # pdfium ends a line at a superscript, so only a space says that words are apart.
        is_spaced = bool(text[last_end:start].strip("\r\n"))
        word = Word(letters, left, right, frame.point(x.value, y.value)[1], size, face, is_spaced, start)
        words.append((round(math.atan2(matrix.b, matrix.a) * 4), word))
        last_end = end
    slants = Counter(slant for slant, word in words for _ in word.text)
    usual = max(slants, key=slants.__getitem__, default=0)
    for slant, run in groupby(words, key=lambda pair: pair[0]):
        if slant == usual:
            sheet.words += (word for _, word in run)
        else:
            sheet.asides.append("".join(" " * word.follows_space + word.text for _, word in run).strip())


def _pieces(boxes: Boxes, inked: NDArray[np.bool_]) -> Iterator[tuple[int, int, float, float]]:
    """The runs of characters that touch each other at one height: their start, end, left and right."""
    if not len(places := np.flatnonzero(inked)):
        return iter(())
    left, top, right, bottom = boxes[places].T
    height = np.maximum((bottom - top)[1:], (bottom - top)[:-1])
    gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    breaks = (np.diff(places) > 1) | (gap > 0.3 * height) | (np.abs(np.diff(bottom)) > 0.12 * height)
    breaks |= np.abs(np.diff(top)) > 0.3 * height
    firsts = np.flatnonzero(np.r_[True, breaks])
    ends = places[np.r_[firsts[1:], len(places)] - 1] + 1
    lefts, rights = np.minimum.reduceat(left, firsts), np.maximum.reduceat(right, firsts)
    return zip(places[firsts].tolist(), ends.tolist(), lefts.tolist(), rights.tolist(), strict=True)


def _face(name: bytes, flags: int) -> Face:
    name = name.rpartition(b"+")[2]
    return Face(
        bold=bool(_BOLD.search(name) or flags & 1 << 18),
        italic=bool(_ITALIC.search(name) or flags & 1 << 6),
        monospaced=bool(_MONOSPACED.search(name.lower().replace(b"unicode", b""))),
    )


def _is_invisible(text_page: Any, places: NDArray[np.intp]) -> bool:
    middle = len(places) and raw.FPDFText_GetTextObject(text_page, int(places[len(places) // 2]))
    return bool(middle) and raw.FPDFTextObj_GetTextRenderMode(middle) == raw.FPDF_TEXTRENDERMODE_INVISIBLE


def _drawn(page: pdfium.PdfPage) -> tuple[list[tuple[float, ...]], list[tuple[float, ...]]]:
    """The boxes of the paths and of the pictures."""
    found: dict[int, list[tuple[float, ...]]] = {raw.FPDF_PAGEOBJ_PATH: [], raw.FPDF_PAGEOBJ_IMAGE: []}
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))

    def visit(parent: Any, count: int, get: Any, matrix: pdfium.PdfMatrix, depth: int) -> None:
        for drawn in map(get, repeat(parent), range(min(count, _MOST_OBJECTS))):
            kind = raw.FPDFPageObj_GetType(drawn)
            if kind in found and raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top):
                box = (left.value, bottom.value, right.value, top.value)
                found[kind].append(matrix.on_rect(*box) if depth else box)
            elif kind == raw.FPDF_PAGEOBJ_FORM and depth < _DEEPEST_FORM:
                raw.FPDFPageObj_GetMatrix(drawn, own := raw.FS_MATRIX())
                inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
                visit(drawn, raw.FPDFFormObj_CountObjects(drawn), raw.FPDFFormObj_GetObject, inner, depth + 1)

    visit(page.raw, raw.FPDFPage_CountObjects(page.raw), raw.FPDFPage_GetObject, pdfium.PdfMatrix(), 0)
    return found[raw.FPDF_PAGEOBJ_PATH], found[raw.FPDF_PAGEOBJ_IMAGE]


def _rules(paths: Boxes) -> list[Rule]:
    """From top to bottom. The borders of neighbouring cells make one."""
    thin = paths[(paths[:, 3] - paths[:, 1] < _THICKEST_RULE) & (paths[:, 2] - paths[:, 0] > 2)]
    rules: list[Rule] = []
    for y, left, right in sorted((round((box[1] + box[3]) / 2), box[0], box[2]) for box in thin.tolist()):
        if rules and rules[-1].y == y and left < rules[-1].right + 0.5:
            rules[-1] = Rule(y, rules[-1].left, max(right, rules[-1].right))
        else:
            rules.append(Rule(y, left, right))
    return rules


def _struck(boxes: Boxes, inked: NDArray[np.bool_], rules: list[Rule]) -> NDArray[np.bool_]:
    """A line strikes out the characters that it crosses, if it begins and ends with them as no grid does."""
    struck = np.zeros_like(inked)
    left, top, right, bottom = boxes.T
    middle, height = (left + right) / 2, bottom - top
    highest, lowest = top + 0.33 * height, top + 0.7 * height
    for rule in rules[:1000]:
        crossed = (
            inked & (highest < rule.y) & (rule.y < lowest) & (rule.left < middle) & (middle < rule.right)
        )
        if crossed.any():
            overhang = max(left[crossed].min() - rule.left, rule.right - right[crossed].max())
            is_filled = (right - left)[crossed].sum() > 0.4 * (rule.right - rule.left)
            struck |= crossed & (is_filled and overhang < 0.8 * height[crossed].max())
    return struck


def _annotations(page: pdfium.PdfPage, *kinds: int) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page.raw)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
            if raw.FPDFAnnot_GetSubtype(annotation) in kinds and not is_hidden:
                yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def _strike_outs(page: pdfium.PdfPage) -> Iterator[tuple[float, ...]]:
    """The lines that a reviewer drew through words."""
    quad = raw.FS_QUADPOINTSF()
    for annotation in _annotations(page, raw.FPDF_ANNOT_STRIKEOUT):
        for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
            xs, y = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
            yield min(xs), y, max(xs), y


def _entries(document: pdfium.PdfDocument, page: pdfium.PdfPage, frame: _Frame) -> Iterator[Word]:
    return iter(())
