"""What was typed into a PDF's form, or added to its pages, and is kept apart from the printed text."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from search_agent.adapters.extract.pdf.sheets import Face, Sheet, Word
from search_agent.adapters.extract.pdf.spans import Span, body_size, spans_of

_TICKED, _UNTICKED = "☒", "☐"
_PASSWORD_FLAG = 1 << 13
_MOST_ENTRIES = 1000


class Entry(NamedTuple):
    text: str
    left: float
    top: float
    right: float
    bottom: float


def _annotations(page: pdfium.PdfPage, *kinds: int) -> Iterator[Any]:
    for index in range(min(raw.FPDFPage_GetAnnotCount(page.raw), _MOST_ENTRIES)):
        annotation = raw.FPDFPage_GetAnnot(page.raw, index)
        try:
            is_hidden = raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN
            if raw.FPDFAnnot_GetSubtype(annotation) in kinds and not is_hidden:
                yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def strike_outs(page: pdfium.PdfPage) -> Iterator[tuple[float, ...]]:
    """The lines that a reviewer drew through words."""
    quad = raw.FS_QUADPOINTSF()
    for annotation in _annotations(page, raw.FPDF_ANNOT_STRIKEOUT):
        for index in range(raw.FPDFAnnot_CountAttachmentPoints(annotation)):
            raw.FPDFAnnot_GetAttachmentPoints(annotation, index, quad)
            xs, y = (quad.x1, quad.x2, quad.x3, quad.x4), (quad.y1 + quad.y2 + quad.y3 + quad.y4) / 4
            yield min(xs), y, max(xs), y


def entries_of(document: pdfium.PdfDocument, page: pdfium.PdfPage) -> Iterator[tuple[str, tuple[float, ...]]]:
    """Each with its box, in the PDF's own coordinates."""
    box = raw.FS_RECTF()
    for annotation in _annotations(page, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_FREETEXT:
            text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        elif document.formenv:
            text = _value(document.formenv.raw, annotation)
        else:  # Tools that merge files may keep the fields and lose the form.
            text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
            if raw.FPDFAnnot_HasKey(annotation, b"AS"):
                text = (
                    _UNTICKED
                    if _string(raw.FPDFAnnot_GetStringValue, annotation, b"AS") == "Off"
                    else _TICKED
                )
        if text and raw.FPDFAnnot_GetRect(annotation, box):
            yield text, (box.left, box.bottom, box.right, box.top)


def add_entries(sheet: Sheet, entries: Sequence[Entry]) -> None:
    """An entry is put on the line of its label, which stands to its left or else above it."""
    labels = spans_of(sheet.words) if entries else []
    size = body_size(labels)
    for entry in entries:
        level = [one for one in labels if entry.top < one.baseline - 0.3 * one.size < entry.bottom]
        is_box = entry.text in (_TICKED, _UNTICKED)
        beside = min(level, key=lambda one: max(entry.left - one.right, one.left - entry.right), default=None)
        left = [one for one in level if one.right < entry.left + size]
        label = max(left, key=lambda one: (one.right, -one.baseline)) if left else None
        is_cell = any(
            abs(one.left - entry.left) < 1 and 0 < one.top - entry.top < entry.bottom - entry.top + 0.5 * size
            for one in entries
        )
        above = [] if is_cell else [one for one in labels if _is_above(one, entry)]
        if is_box and beside:
            side = beside.left - 1.2 * size if beside.left > entry.left else beside.right + 0.3 * size
            sheet.words.append(replace(beside.words[0], text=entry.text, left=side, right=side + 0.9 * size))
        elif label and (label.text.endswith(":") or not above):
            _put_after(label, entry.text, sheet)
            labels.remove(label)
        elif above:
            _put_after(label := max(above, key=lambda one: one.baseline), entry.text, sheet)
            labels.remove(label)
        else:
            baseline = level[0].baseline if level else min(entry.top + 1.2 * size, entry.bottom - 0.2 * size)
            right = min(entry.right, entry.left + len(entry.text) * size / 2)
            sheet.words.append(Word(entry.text, entry.left, right, baseline, size, Face()))


def _is_above(label: Span, entry: Entry) -> bool:
    return abs(label.left - entry.left) < label.size and -1.2 < (entry.top - label.baseline) / label.size < 1


def _put_after(label: Span, text: str, sheet: Sheet) -> None:
    """As a part of the label's last word, so that nothing comes between them."""
    last = label.words[-1]
    is_in_sentence = last.text[0].islower() and any(
        word.left > last.right and word.text[0].islower() and abs(word.baseline - last.baseline) < 2
        for word in sheet.words
    )
    last.text += (
        f" {text}" if is_in_sentence or not (last.text[-1].isalnum() or last.text[-1] == ")") else f": {text}"
    )
    last.face, last.is_entry = Face(), True


def _value(form: Any, field: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
        return _TICKED if raw.FPDFAnnot_IsChecked(form, field) else _UNTICKED
    if kind in (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX):
        options = range(raw.FPDFAnnot_GetOptionCount(form, field))
        chosen = [index for index in options if raw.FPDFAnnot_IsOptionSelected(form, field, index)]
        if chosen:
            return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, field, index) for index in chosen)
    elif (
        kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD_FLAG
    ):
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, field)


def _string(get: Callable[..., int], *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(size := get(*arguments, None, 0))
    get(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return " ".join(buffer.raw[:-2].decode("utf-16-le", "replace").split())
