"""Reads a PDF or a picture. Scanned pages go through OCR, and those that were not read are named."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from itertools import groupby

from PIL import Image, ImageOps

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.pdf.layout import Layout
from search_agent.adapters.extract.pdf.ocr import LONGEST_SIDE, recognise
from search_agent.adapters.extract.pdf.pdfium.document import read_sheets, render
from search_agent.adapters.extract.pdf.sheets import Sheet
from search_agent.adapters.extract.pdf.titles import title_of
from search_agent.adapters.extract.pdf.writer import write_layout
from search_agent.adapters.system.extras import has_extra, how_to_get
from search_agent.domain.sources.urls import is_web_url
from search_agent.ports.errors import PageUnreadable

_MOST_SCANS = 30
# A page takes seconds, and a run does not wait long for the web.
_MOST_SCANS_FROM_THE_WEB = 3
_MOST_MEGAPIXELS = 80
_PICTURE_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP")
_ILLEGIBLE = "OCR could not make out {} text; it reads clear print in Latin letters, Chinese and Japanese"


def read_pdf(content: bytes, builder: PageBuilder, *, name: str, url: str) -> Metadata:
    # Running heads and hyphens are still to be dropped, so read somewhat more than will fit.
    title, sheets, is_whole = read_sheets(content, max_chars=builder.room * 5 // 4)
    gaps = _read_scans(sheets, partial(render, content, LONGEST_SIDE), url)
    if not _has_text(sheets):
        raise PageUnreadable("; ".join(["the PDF has no text", *list(gaps)[:1]]))
    title = _write(title, sheets, gaps, builder)
    builder.full |= not is_whole
    return Metadata(title or name)


def read_picture(content: bytes, builder: PageBuilder, *, name: str, url: str) -> Metadata:
    try:
        with Image.open(BytesIO(content), formats=_PICTURE_FORMATS) as image:
            pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
            sheets = [Sheet(is_scan=True) for _ in range(pages)]
            gaps = _read_scans(sheets, partial(_frame, image), url)
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise _too_large() from error
    except (OSError, EOFError, SyntaxError) as error:
        raise PageUnreadable("the picture is damaged") from error
    if not _has_text(sheets):
        raise PageUnreadable(next(iter(gaps), "OCR found no text"))
    return Metadata(_write("", sheets, gaps, builder) or name)


def _too_large() -> PageUnreadable:
    return PageUnreadable(f"the picture has more than {_MOST_MEGAPIXELS} million pixels")


def _frame(image: Image.Image, number: int) -> Image.Image:
    """Upright, and on white where it is transparent."""
    image.seek(number)
    if image.width * image.height > _MOST_MEGAPIXELS * 1_000_000:
        raise _too_large()
    image.draft(None, (LONGEST_SIDE // 2, LONGEST_SIDE // 2))
    frame = ImageOps.exif_transpose(image)
    if frame.mode.startswith("I"):  # Of 16 bits, which a plain conversion would clip.
        frame = frame.convert("I").point(lambda value: value / 256)
    if frame.has_transparency_data:
        frame = Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame.convert("RGBA"))
    # A fax has half as many pixels down as across.
    across, down = image.info.get("dpi", (1, 1))
    stretch = 2 if down and 1.8 < across / down < 2.2 else 1
    return frame.convert("RGB").resize((frame.width, frame.height * stretch))


def _read_scans(sheets: list[Sheet], picture: Callable[[int], Image.Image], url: str) -> dict[str, list[int]]:
    """Replaces the scans by what OCR finds. Returns the numbers of the pages with gaps, by the reason."""
    most, gaps = _MOST_SCANS_FROM_THE_WEB if is_web_url(url) else _MOST_SCANS, defaultdict(list)
    scans = [index for index, sheet in enumerate(sheets) if sheet.is_scan]
    # Pages with a few words of their own may be only photographs, so they come last.
    for count, index in enumerate(sorted(scans, key=lambda index: bool(sheets[index].words))):
        if not has_extra("ocr"):
            gaps[f"a scan or a picture needs OCR, which {how_to_get('ocr')}"].append(index + 1)
        elif count >= most:
            advice = "download it and give it with --docs" if is_web_url(url) else "split it for the rest"
            gaps[f"OCR reads {most} pages of such a file; {advice}"].append(index + 1)
        else:
            found = recognise(picture(index))
            if found.is_illegible:
                gaps[_ILLEGIBLE.format("some of the" if found.words else "the")].append(index + 1)
            if found.characters > 1.2 * sheets[index].characters:
                sheets[index] = found
    for number, sheet in enumerate(sheets, 1):
        if sheet.is_damaged:
            gaps["the PDF is damaged there"].append(number)
    return gaps


def _has_text(sheets: Sequence[Sheet]) -> bool:
    return any(character.isalnum() for sheet in sheets for word in sheet.words for character in word.text)


def _write(stated: str, sheets: Sequence[Sheet], gaps: dict[str, list[int]], builder: PageBuilder) -> str:
    """Returns the title."""
    title = title_of(stated, layout := Layout(sheets))
    write_layout(layout, sheets, builder, title)
    for reason, numbers in gaps.items():
        builder.leave_unread(_pages(numbers), reason)
    return title


def _pages(numbers: Sequence[int]) -> str:
    """Such as "pages 3, 5–7"."""
    runs = groupby(enumerate(sorted(numbers)), key=lambda pair: pair[1] - pair[0])
    ranges = [[number for _, number in run] for _, run in runs]
    named = ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in ranges[:20])
    more = f" and {sum(map(len, ranges[20:]))} more" if ranges[20:] else ""
    return f"page{'s' * (len(numbers) > 1)} {named}{more}"
