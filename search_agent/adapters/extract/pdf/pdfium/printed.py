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

from search_agent.adapters.extract.pdf.pdfium.drawings import drawings_of, rules_of
from search_agent.adapters.extract.pdf.pdfium.forms import Entry, add_entries, entries_of, strike_outs
from search_agent.adapters.extract.pdf.sheets import Face, Rule, Sheet, Word

Boxes = NDArray[np.float64]
"""A row for each box: its left, top, right and bottom."""

_SPELLED_OUT = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
    | dict.fromkeys("\x02\ufffe\xad", "-")  # What pdfium makes of a hyphen at a line's end.
)
_BLANK = re.compile(r"(?:[.·] ?){5,}|…{2,}|_{4,}|[\s\0\u200b\ufeff]+")
"""White space, and the leaders and blanks that stand for it."""
_UNMAPPED = re.compile("[\x01\x03-\x08\x0e-\x1f\ue000-\uf8ff\ufffd]")
"""What a font gives that does not say which letters its shapes are."""
_BOLD = re.compile(rb"bold|black|heavy|demi|-medi(?:ital)?$|cmbx|sfbx|-bd", re.IGNORECASE)
_ITALIC = re.compile(rb"ital|oblique|-it$|cmti", re.IGNORECASE)
_MONOSPACED = re.compile(rb"mono(?!type)|courier|consol|menlo|monaco|code|cmtt|sftt|nimbusmon", re.IGNORECASE)
_MOST_BULLETS = 100
_SCAN_SHARE = 0.4
_PICTURE_SHARE = 0.08
_STAMP_CHARS = 200


def read_sheet(document: pdfium.PdfDocument, page: pdfium.PdfPage) -> Sheet:
    with closing(page.get_textpage()) as text_page:
        text, boxes = _characters(text_page.raw)
        inked = np.ones(len(text), dtype=bool)
        for blank in _BLANK.finditer(text):
            inked[blank.start() : blank.end()] = False
        frame, count = _Frame(page, _turns(text_page.raw, boxes, inked)), int(inked.sum())
        if 3 * len(_UNMAPPED.findall(text)) > count > _STAMP_CHARS:
            return Sheet(frame.height, is_scan=True)
        drawings = drawings_of(page)
        boxes, paths = frame.boxes(boxes), frame.boxes(np.array([*drawings.paths, *strike_outs(page)]))
        sheet = Sheet(frame.height, [], rules_of(paths.tolist()), rules_of(paths[:, [1, 0, 3, 2]].tolist()))
        inked &= ~_struck(text_page.raw, boxes, inked, sheet.rules, frame)
        _add_words(sheet, text_page.raw, text, boxes, inked, frame)
        covered = sum((right - left) * (top - bottom) for left, bottom, right, top in drawings.pictures)
        share = covered / max(1, math.prod(page.get_size()))
        # A scan that another program has read has its words beneath the picture.
        sheet.is_ocr = share > _SCAN_SHARE and _is_invisible(text_page.raw, np.flatnonzero(inked))
    is_drawn = not count and (share > _PICTURE_SHARE or len(paths) > _STAMP_CHARS)
    sheet.is_scan = is_drawn or (share > _SCAN_SHARE and count < _STAMP_CHARS and not sheet.is_ocr)
    _add_bullets(sheet, paths)
    entries = entries_of(document, page)
    add_entries(sheet, [Entry(text, *frame.boxes(np.array(box))[0].tolist()) for text, box in entries])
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
    last_end, last_level, size, baseline, slant = 0, (0.0, -1.0), 0.0, 0.0, 0
    for start, end, (left, top, right, bottom) in _pieces(boxes, inked):
        # Calls to pdfium take most of the time, and words that are level with each other share these.
        if (top, bottom) != last_level:
            last_level = top, bottom
            raw.FPDFText_GetMatrix(text_page, start, matrix)
            raw.FPDFText_GetCharOrigin(text_page, start, x, y)
            baseline, slant = frame.point(x.value, y.value)[1], round(math.atan2(matrix.b, matrix.a) * 4)
            size = abs(raw.FPDFText_GetFontSize(text_page, start)) * math.hypot(matrix.c, matrix.d)
            size = size if size >= 2 else max(1, bottom - top)  # Fonts of Type 3 state no size.
        raw.FPDFText_GetFontInfo(text_page, start, name, len(name), flags)
        if (face := faces.get(name.value)) is None:
            face = faces[name.value] = _face(name.value, flags.value)
        letters = text[start:end]
        if not letters.isascii() or "\x02" in letters:
            # Characters beyond the basic plane may arrive as two surrogates.
            letters = letters.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            letters = letters.translate(_SPELLED_OUT)
        # pdfium ends a line at a superscript, so only a space says that words are apart.
        is_spaced = bool(text[last_end:start].strip("\r\n"))
        words.append((slant, Word(letters, left, right, baseline, size, face, is_spaced, start)))
        last_end = end
    slants = Counter(slant for slant, word in words for _ in word.text[:3])
    usual = max(slants, key=slants.__getitem__, default=0)
    for slant, run in groupby(words, key=lambda pair: pair[0]):
        if slant == usual:
            sheet.words += (word for _, word in run)
        else:
            sheet.asides.append("".join(" " * word.follows_space + word.text for _, word in run).strip())


def _pieces(boxes: Boxes, inked: NDArray[np.bool_]) -> Iterator[tuple[int, int, list[float]]]:
    """The runs of characters that touch each other at one height: their start, their end and their box."""
    if not len(places := np.flatnonzero(inked)):
        return iter(())
    left, top, right, bottom = boxes[places].T
    height = np.maximum((bottom - top)[1:], (bottom - top)[:-1])
    gap = np.maximum(left[1:] - right[:-1], left[:-1] - right[1:])
    breaks = (np.diff(places) > 1) | (gap > 0.3 * height) | (np.abs(np.diff(bottom)) > 0.12 * height)
    breaks |= np.abs(np.diff(top)) > 0.3 * height
    firsts = np.flatnonzero(np.r_[True, breaks])
    ends = places[np.r_[firsts[1:], len(places)] - 1] + 1
    corners = np.minimum.reduceat(boxes[places, :2], firsts), np.maximum.reduceat(boxes[places, 2:], firsts)
    return zip(places[firsts].tolist(), ends.tolist(), np.hstack(corners).tolist(), strict=True)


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


def _struck(
    text_page: Any, boxes: Boxes, inked: NDArray[np.bool_], rules: list[Rule], frame: _Frame
) -> NDArray[np.bool_]:
    """A line strikes out the characters that it crosses, if it begins and ends with them as no grid does."""
    struck = np.zeros_like(inked)
    left, top, right, bottom = boxes.T
    middle, highest = (left + right) / 2, 0.8 * top + 0.2 * bottom
    x, y = ctypes.c_double(), ctypes.c_double()
    for rule in rules:
        is_level = inked & (highest < rule.at) & (rule.at < bottom)
        if not len(crossed := np.flatnonzero(is_level & (rule.start < middle) & (middle < rule.end))):
            continue
        raw.FPDFText_GetCharOrigin(text_page, first := int(crossed[0]), x, y)
        height = bottom[first] - top[first]
        is_through = 0.12 < (frame.point(x.value, y.value)[1] - rule.at) / height < 0.55
        overhang = max(left[crossed].min() - rule.start, rule.end - right[crossed].max())
        is_filled = (right - left)[crossed].sum() > 0.4 * (rule.end - rule.start)
        struck[crossed] |= is_through and is_filled and overhang < 0.8 * height
    return struck


def _add_bullets(sheet: Sheet, paths: Boxes) -> None:
    """Browsers draw them as shapes."""
    width, height = (paths[:, 2:] - paths[:, :2]).T
    dots = paths[(width > 2) & (width < 6) & (np.abs(width - height) < 0.5)]
    for left, top, right, bottom in dots.tolist() if len(dots) < _MOST_BULLETS else ():
        level = [word for word in sheet.words if word.baseline - word.size < top < bottom < word.baseline + 1]
        near = [
            word for word in level if left - word.size < word.right and word.left < right + 1.5 * word.size
        ]
        if (word := min(near, key=lambda word: word.left, default=None)) and word.left > right:
            word.text = f"• {word.text.removeprefix('• ')}"
