"""Recognises the text in a picture of a page, with the models that come in rapidocr's wheel."""

import math
import re
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from search_agent.adapters.extract.pdf.sheets import Face, Sheet, Word
from search_agent.adapters.extract.pdf.spans import FIGURE
from search_agent.adapters.extract.unwrap import display_width
from search_agent.adapters.system.threads import usable_cores

LONGEST_SIDE = 1800
"""In pixels. A page of A4 then has 150 to the inch."""

_ENGINE_LOCK = threading.Lock()
_SURE = 0.85
_SHORTEST_SIDE = 32
_GLANCE_SIDE = 800
_PAGE_POINTS = 792
# A sign that ends a figure opens the next cell.
_TOKEN = re.compile(r"\S*[\d)%—](?=\$(?: |$))|\S+")


class _Found(NamedTuple):
    """A line, with its corners clockwise from the top left."""

    text: str
    score: float
    corners: list[list[float]]

    @property
    def width(self) -> float:
        return math.dist(self.corners[0], self.corners[1])

    @property
    def height(self) -> float:
        return math.dist(self.corners[0], self.corners[3])


def recognise(image: Image.Image) -> Sheet:
    """A page may lie on its side, upside down or askew."""
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    found = _lines(image) if max(image.size) < 1.5 * _GLANCE_SIDE or _shows_text(image) else []
    if 2 * sum(one.height > 1.5 * one.width for one in found) > len(found):
        found = _lines(image := image.transpose(Image.Transpose.ROTATE_90))
    if _doubt(found) > 0.5:
        found = min(found, _lines(image.transpose(Image.Transpose.ROTATE_180)), key=_doubt)
    if (doubt := _doubt(found)) > 0.5:
        return Sheet(is_scan=True, is_illegible=True)
    scale = _PAGE_POINTS / max(image.size)
    words = list(_words([one for one in found if one.text and one.score >= _SURE], scale))
    return Sheet(image.height * scale, words, is_ocr=True, is_illegible=doubt > 0.05)


@cache
def _engine(reads: bool) -> Any:
    import rapidocr

    # Given their paths, it never tries to download its models.
    folder = Path(rapidocr.__file__).parent / "models"
    params = {
        f"{step}.model_path": str(max(folder.glob(f"*_{step.lower()}_*.onnx"))) for step in ("Det", "Rec")
    }
    return rapidocr.RapidOCR(
        params={
            **params,
            "Global.log_level": "critical",
            "Global.use_rec": reads,
            "Global.use_cls": False,
            "Det.limit_side_len": 4 * _SHORTEST_SIDE,
            "EngineConfig.onnxruntime.intra_op_num_threads": usable_cores(),
        }
    )


def _lines(image: Image.Image) -> list[_Found]:
    """By its steps, since rapidocr's own result hides the lines of which it read nothing."""
    if min(image.size) < _SHORTEST_SIDE:
        return []
    with _ENGINE_LOCK:
        boxes, _, read, _ = _engine(True).run_ocr_steps(np.asarray(image)[:, :, ::-1].copy(), {})
    return (
        list(map(_Found, map(str.strip, read.txts), read.scores, boxes.boxes.tolist())) if read.txts else []
    )


def _shows_text(image: Image.Image) -> bool:
    """A glance, which spares most photographs the seconds that reading takes."""
    small = ImageOps.pad(image, (_GLANCE_SIDE, _GLANCE_SIDE), color="white")
    with _ENGINE_LOCK:
        return _engine(False).run_ocr_steps(np.asarray(small), {})[0].boxes is not None


def _doubt(found: list[_Found]) -> float:
    """The share of the lines' length that was not read. Of an unknown script, only digits are found."""
    unread = sum(
        one.width
        for one in found
        if one.score < _SURE or one.width > 1.3 * one.height * (display_width(one.text) + 1)
    )
    return unread / sum(one.width for one in found) if found else 0


def _skew(found: list[_Found], height: float) -> float:
    """Long lines show it. The boxes of short cells are upright, so their rows must line up instead."""
    long = [one.corners for one in found if one.width > 15 * height]
    if long:
        return median(math.atan2(b[1] - a[1], b[0] - a[0]) for a, b, *_ in long)
    xs, ys = np.array([one.corners for one in found]).mean(axis=1).T
    angles = np.radians(sorted(np.arange(-30, 31) / 10, key=abs))
    steps = np.diff(np.sort(ys - np.outer(np.tan(angles), xs)))
    return float(angles[np.exp(-((steps / (0.15 * height)) ** 2)).sum(axis=1).argmax()])


def _words(found: list[_Found], scale: float) -> Iterator[Word]:
    """Boxes fit their lines only roughly, so those of about the usual height get one size."""
    if not found:
        return
    usual = median(one.height for one in found for _ in one.text)
    skew = _skew(found, usual)
    cos, sin = math.cos(skew) * scale, math.sin(skew) * scale
    order = 0
    for one in found:
        x, y = (sum(corner[axis] for corner in one.corners) / 4 for axis in (0, 1))
        size = (usual if 0.65 < one.height / usual < 1.35 else one.height) * scale / 1.3
        width = max(one.width * scale - 0.4 * size, 0.5 * size)
        left, unit = x * cos + y * sin - width / 2, width / display_width(one.text)
        tokens = list(_TOKEN.finditer(one.text))
        # Figures in one box are the cells of narrow columns, unless spaces part their thousands.
        are_cells = not FIGURE.fullmatch(one.text) and all(FIGURE.fullmatch(token[0]) for token in tokens)
        gap = (0.6 if are_cells else 0.25) * size
        starts = [left + unit * display_width(one.text[: token.start()]) for token in tokens]
        ends = [*(start - gap for start in starts[1:]), left + width]
        for token, start, end in zip(tokens, starts, ends, strict=True):
            yield Word(token[0], start, end, y * cos - x * sin + 0.3 * size, size, Face(), order=order)
            order += len(token[0]) + 1
