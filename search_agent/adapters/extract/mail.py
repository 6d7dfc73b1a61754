"""A message, or a mailbox of them: each under its subject, sender and date, and with its attachments."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, datetime
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import getaddresses, parsedate_to_datetime
from itertools import groupby
from typing import Any, NamedTuple

from search_agent.adapters.extract.builder import PageBuilder
from search_agent.adapters.extract.decoding import decode
from search_agent.adapters.extract.html.blocks import lay_out, write_blocks
from search_agent.adapters.extract.html.dom import body_of, drop_unseen, parse_html
from search_agent.adapters.extract.html.notes import drop_note_marks
from search_agent.adapters.extract.lines import clean_line, shorten
from search_agent.adapters.extract.metadata import Metadata
from search_agent.adapters.extract.text.plain import read_plain
from search_agent.domain.sources.pages import Page
from search_agent.ports.errors import PageUnreadable

ReadAttached = Callable[[bytes, str, str], Page]
"""Takes a file's content, its name and its media type."""

_DEEPEST_PART = 30
_LONGEST_HEADER = 4000
_NEXT_MESSAGE = re.compile(rb"^(?:\xef\xbb\xbf)?From \S+ .*\d{4}.*\n(?=[!-9;-~]+:)", re.MULTILINE)
_ESCAPED_FROM = re.compile(rb"^>(?=>*From )", re.MULTILINE)
_QUOTE_MARKS = re.compile(r"^(?:> ?)+")
_QUOTED = "Quoted from an earlier message"
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_SUFFIXES = {"message/rfc822": ".eml", "text/html": ".html", "text/csv": ".csv"}


class _Part(EmailMessage):
    """The parser attaches a part before it reads it, so that deep nesting is refused at once."""

    depth = 0

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        if payload.depth > _DEEPEST_PART:
            raise PageUnreadable(f"its parts are nested more than {_DEEPEST_PART} deep")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        # The time to parse a header grows faster than its length.
        super().set_raw(name, value[:_LONGEST_HEADER])


class _Envelope(NamedTuple):
    subject: str
    sender: str
    sent: date | None

    @property
    def byline(self) -> str:
        return ", ".join(filter(None, (self.sender and f"from {self.sender}", str(self.sent or ""))))


def read_eml(content: bytes, builder: PageBuilder, *, read_attached: ReadAttached) -> Metadata:
    envelope = _write_message(content, None, builder, read_attached)
    return Metadata(envelope.subject, envelope.sent)


def read_mbox(content: bytes, builder: PageBuilder, *, name: str, read_attached: ReadAttached) -> Metadata:
    for number, message in enumerate(filter(bytes.strip, _NEXT_MESSAGE.split(content)), 1):
        try:
            _write_message(_ESCAPED_FROM.sub(b"", message), number, builder, read_attached)
        except PageUnreadable as error:
            builder.leave_unread(f"message {number}", str(error))
        if builder.full:
            break
    return Metadata(name)


def _write_message(
    content: bytes, number: int | None, builder: PageBuilder, read_attached: ReadAttached
) -> _Envelope:
    message = message_from_bytes(content.removeprefix(b"\xef\xbb\xbf").lstrip(), _Part, policy=policy.default)
    headers = {
        name: text for name in ("Subject", "From", "To", "Cc", "Date") if (text := _header(message, name))
    }
    if not headers and "Content-Type" not in message:
        raise PageUnreadable("it is no mail: it has no sender, subject or date")
    sent: datetime | None = None
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(headers.get("Date", ""))
        headers["Date"] = f"{sent:%Y-%m-%d %H:%M %z}"
    sender = next((name or address for name, address in getaddresses([headers.get("From", "")])), "")
    envelope = _Envelope(headers.pop("Subject", ""), shorten(sender, 40), sent.date() if sent else None)
    label = f"Message {number}" if number else "Message"
    place = " ".join(filter(None, (label, envelope.byline)))
    heading = f"{shorten(envelope.subject, 80) or label} ({envelope.byline})".removesuffix(" ()")
    builder.start_place(place)
    with builder.inside(heading):
        builder.paragraph(envelope.subject)
        for name, text in headers.items():
            builder.paragraph(f"{name}: {text}")
    for part in _leaves(message):
        name = clean_line(part.get_filename() or "")
        kind = part.get_content_type()
        is_body = kind in ("text/plain", "text/html") and not name and not part.is_attachment()
        name = name or f"unnamed{_SUFFIXES.get(kind, '')}"
        what = ("the text" if is_body else f"the attachment {name}") + (
            f" of message {number}" if number else ""
        )
        try:
            if is_body:
                builder.start_place(place)
                _write_body(part, heading, builder)
            elif not builder.full:
                with builder.inside(f"{heading} > {name}"):
                    builder.include(
                        _attachment(part, name, read_attached), f"{place}, attachment {name}", what
                    )
        except PageUnreadable as error:
            builder.leave_unread(what, str(error))
    return envelope


def _header(message: EmailMessage, name: str) -> str:
    try:
        return clean_line(str(message.get(name, "")))
    except (AttributeError, LookupError, TypeError, ValueError):
        # The parser fails on some malformed addresses.
        return next(clean_line(text) for key, text in message.raw_items() if key.lower() == name.lower())


def _leaves(part: Any) -> Iterator[EmailMessage]:
    """The texts and the attachments. Of a text in several forms it is HTML, which can strike out."""
    kind = part.get_content_type()
    if kind in _ENCRYPTED or not kind.startswith("multipart/") or not part.is_multipart():
        is_ornament = kind.startswith("image/") and "Content-ID" in part and not part.is_attachment()
        yield from () if is_ornament or kind.endswith("-signature") else (part,)
        return
    forms = [list(_leaves(one)) for one in part.get_payload()]
    if kind == "multipart/alternative" and forms:
        forms = [max(forms, key=lambda form: any(one.get_content_type() == "text/html" for one in form))]
    for form in forms:
        yield from form


def _attachment(part: Any, name: str, read_attached: ReadAttached) -> Page:
    if part.get_content_type() in _ENCRYPTED:
        raise PageUnreadable("it is encrypted")
    if part.is_multipart():
        # Besides a message, it may be the report that one was not delivered.
        as_it_came = policy.default.clone(refold_source="none")
        content = b"".join(inner.as_bytes(policy=as_it_came) for inner in part.get_payload())
        return read_attached(content, name, part.get_content_type())
    return read_attached(part.get_payload(decode=True) or b"", name, str(part.get("Content-Type", "")))


def _write_body(part: Any, heading: str, builder: PageBuilder) -> None:
    """What it quotes is not its sender's, nor of its date."""
    text = decode(part.get_payload(decode=True) or b" ", str(part.get("Content-Type", "")))
    if part.get_content_type() == "text/plain":
        for is_quoted, lines in groupby(text.split("\n"), lambda line: line.startswith(">")):
            with builder.inside(f"{heading} > {_QUOTED}" if is_quoted else heading):
                read_plain("\n".join(_QUOTE_MARKS.sub("", line) for line in lines), builder)
        return
    root = parse_html(text if text.strip() else "<p>")
    drop_unseen(root)
    for quoted in root.xpath("//blockquote[@type='cite' or contains(@class, 'gmail_quote')]"):
        if not quoted.xpath("ancestor::dd"):
            quoted.addprevious(term := root.makeelement("dt"))
            quoted.tag, term.text = "dd", _QUOTED
    drop_note_marks(root)
    with builder.inside(heading):
        write_blocks(lay_out(body_of(root)), builder)
