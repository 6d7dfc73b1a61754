"""What Office files, OpenDocument files and books share: a zip archive of XML parts."""

import io
import posixpath
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING
from urllib.parse import unquote

from search_agent.ports.errors import PageUnreadable

if TYPE_CHECKING:
    from lxml.etree import _Element as Element

LOCKED = "it is protected by a password"
DAMAGED = "it is damaged or cut off"
OLD_FORMAT = "it is in an old Office format; save it as DOCX, XLSX, PPTX or PDF"

_ZIP = b"PK\x03\x04"
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MAX_XML_MB = 200
# A tree takes some twenty times the memory of its XML.
_MAX_TREE_MB = 50
# Real files shrink to a fiftieth at best.
_BOMB_RATIO, _BOMB_BYTES = 200, 10_000_000
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff")
_BY_PART = {"word/document": "docx", "xl/workbook.xml": "xlsx", "ppt/presentation.xml": "pptx"}
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument."


def office_format(content: bytes) -> str | None:
    """Raises `PageUnreadable` for an archive of another kind, or one that cannot be opened."""
    if content.startswith(_COMPOUND_FILE):
        return _compound_format(content)
    if not content.startswith(_ZIP):
        return None
    archive = Archive(content)
    if "META-INF/container.xml" in archive.sizes:
        return "epub"
    media_type, names = archive.opening("mimetype"), "\n".join(["", *archive.sizes])
    form = next((form for part, form in _BY_PART.items() if f"\n{part}" in names), None)
    for kind, name in (b"text", "odt"), (b"spreadsheet", "ods"):
        form = name if media_type.startswith(_OPEN_DOCUMENT + kind) else form
    if not form and media_type.startswith(_OPEN_DOCUMENT):
        raise PageUnreadable("it is an OpenDocument presentation or drawing; save it as PPTX or PDF")
    if not form:
        raise PageUnreadable("it is an archive; unpack it")
    if b"encryption-data" in archive.read("META-INF/manifest.xml"):
        raise PageUnreadable(LOCKED)
    if any(b"<!ENTITY" in archive.opening(name) for name in archive.sizes if name.endswith(".xml")):
        raise PageUnreadable("it defines XML entities, which no office program does")
    return form


def _compound_format(content: bytes) -> str:
    """By the names of its streams. A locked file of today's Office is such a file too."""
    if "EncryptedPackage".encode("utf-16-le") in content:
        raise PageUnreadable(LOCKED)
    if any(name.encode("utf-16-le") in content for name in ("Workbook\0", "Book\0")):
        return "xls"
    raise PageUnreadable(OLD_FORMAT if len(content) % 512 == 0 else DAMAGED)


class Archive:
    """No part is inflated beyond the size that it states. Its methods raise `PageUnreadable`."""

    def __init__(self, content: bytes) -> None:
        with reading_archive():
            self.zip = zipfile.ZipFile(io.BytesIO(content))
        parts = self.zip.infolist()
        self.sizes = {part.filename: part.file_size for part in parts}
        self._read = 0
        if any(part.flag_bits & 1 for part in parts):
            raise PageUnreadable(LOCKED)
        if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
            raise PageUnreadable("it is packed in a way that no office program uses")
        texts = (
            size for name, size in self.sizes.items() if not ("/media/" in name or name.endswith(_PICTURES))
        )
        if sum(texts) > _MAX_XML_MB * 1_000_000:
            raise PageUnreadable(f"it unpacks to more than {_MAX_XML_MB} MB")
        if sum(self.sizes.values()) > max(_BOMB_BYTES, _BOMB_RATIO * len(content)):
            raise PageUnreadable(f"it unpacks to more than {_BOMB_RATIO} times its size")

    def opening(self, name: str, size: int = 4096) -> bytes:
        if name not in self.sizes:
            return b""
        with reading_archive(), self.zip.open(name) as part:
            return part.read(size)

    def whole(self, name: str) -> bytes:
        return self.opening(name, self.sizes[name])

    def read(self, name: str) -> bytes:
        """To be parsed into a tree. A part that is missing is empty."""
        self._read += self.sizes.get(name, 0)
        if self._read > _MAX_TREE_MB * 1_000_000:
            raise PageUnreadable(f"its text unpacks to more than {_MAX_TREE_MB} MB; split it")
        return self.opening(name, self.sizes.get(name, 0))

    def tree(self, name: str, *, is_optional: bool = False) -> "Element":
        from lxml import etree

        if is_optional and name not in self.sizes:
            return etree.Element("missing")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        with reading_archive():
            return etree.fromstring(self.read(name), parser)

    def links(self, name: str) -> dict[str, tuple[str, str]]:
        """The parts that one of an Office file refers to: by id, the kind and the name of each."""
        folder, file = posixpath.split(name)
        return {
            one.get("Id", ""): (one.get("Type", "").rpartition("/")[2], beside(name, one.get("Target", "")))
            for one in self.tree(f"{folder}/_rels/{file}.rels", is_optional=True)
        }


def beside(name: str, address: str) -> str:
    """The part that an address in the part `name` leads to."""
    path = unquote(address.partition("#")[0])
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), path)).lstrip("/") if path else name


def local_name(element: "Element") -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: "Element | None", name: str, default: str = "") -> str:
    """In whichever namespace, since each format has several."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def whole(text: str | None, default: int = 1) -> int:
    return int(text) if text and text.isdecimal() and len(text) < 10 else default


@contextmanager
def reading_archive() -> Iterator[None]:
    from xml.parsers.expat import ExpatError

    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, SyntaxError, ExpatError) as error:
        raise PageUnreadable(DAMAGED) from error
