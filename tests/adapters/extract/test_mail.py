"""EML and mbox."""

from email.message import EmailMessage

import pytest

from search_agent.ports.errors import PageUnreadable
from tests.support.extracted import context, place, read
from tests.support.office import make_xlsx
from tests.support.world import finds

BYLINE = "from Åsa Berg, 2025-03-04"
FARES = make_xlsx({"Fares": [["Kind", "Fare"], ["Night", None], ["Bus", 9]]})


def message(text="The fare is £6.", subject="Färjan", day=4, **attachments):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "Åsa Berg <asa@port.example>"
    mail["Date"] = f"{day} Mar 2025 09:30:00 +0100"
    mail.set_content(text, charset="iso-8859-1", cte="quoted-printable")
    for name, content in attachments.items():
        kind = (
            {}
            if isinstance(content, EmailMessage)
            else {"maintype": "application", "subtype": "octet-stream"}
        )
        mail.add_attachment(content, filename=name.replace("_", "."), **kind)
    return mail


def mailbox(*messages):
    return b"".join(b"From asa Tue Mar  4 09:30:00 2025\n" + bytes(one) + b"\n" for one in messages)


def test_a_message_has_its_subject_its_sender_and_its_date():
    page = read(bytes(message()), "a.eml")
    assert (page.title, str(page.published)) == ("Färjan", "2025-03-04")
    assert (
        page.text
        == "Färjan\nFrom: Åsa Berg <asa@port.example>\nDate: 2025-03-04 09:30 +0100\nThe fare is £6."
    )
    assert (place(page, "£6"), context(page, "£6")) == (f"Message {BYLINE}", f"Färjan ({BYLINE})")


def test_of_its_two_forms_only_the_one_that_strikes_out_is_read():
    mail = message("The fare is £8 £6.")
    mail.add_alternative('<p>The fare is <s>£8</s> £6.<img src="cid:a">', subtype="html")
    mail.get_payload(1).add_related(b"logo", "image", "png", cid="<a>")
    page = read(bytes(mail), "a.eml")
    assert (page.text.split("\n")[3:], page.unread) == (["The fare is £6."], ())


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("plain", "> It was £8.\n\nNow £6."),
        ("html", '<blockquote type="cite">It was £8.</blockquote>Now £6.'),
    ],
)
def test_what_a_reply_quotes_is_set_apart(kind, text):
    (mail := message()).set_content(text, subtype=kind)
    page = read(bytes(mail), "a.eml")
    assert context(page, "It was £8.") == context(page, "Now") + " > Quoted from an earlier message"


def test_attachments_are_read_and_one_that_cannot_be_is_named():
    forwarded = message("Inner.", "Older", day=1, fares_xlsx=FARES, old_docx=b"PK\x03\x04")
    page = read(bytes(message(bad_odt=b"text", inner_eml=forwarded, last_txt=b"Last.")), "a.eml")
    outer = f"Message {BYLINE}, attachment"
    inner = "Message from Åsa Berg, 2025-03-01, attachment fares.xlsx"
    assert place(page, "Bus") == f"{outer} inner.eml, {inner}, Sheet Fares, row 3"
    assert context(page, "Bus").endswith("fares.xlsx > Fares — Kind | Fare")
    assert place(page, "Last.") == f"{outer} last.txt"
    assert page.unread == (
        "the attachment bad.odt: it is not the ODT file that its name says",
        "the attachment old.docx: it is damaged or cut off (in the attachment inner.eml)",
    )


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_each_message_of_a_mailbox_has_its_own_date(line_end):
    content = mailbox(message(">From now on, £8."), b"no: mail\n", message("It is £6.", day=20))
    page = read(content.replace(b"\n", line_end), "Inbox")
    assert (page.published, page.unread) == (
        None,
        ("message 2: it is no mail: it has no sender, subject or date",),
    )
    assert context(page, "From now on") == f"Färjan ({BYLINE})"
    assert place(page, "£6") == "Message 3 from Åsa Berg, 2025-03-20"


def test_an_attachment_nested_too_deep_is_named():
    content = b"Subject: Core\n\nToo deep."
    for depth in range(6):
        content = bytes(message(f"Level {6 - depth}.", a_eml=content))
    page = read(content, "a.eml")
    assert "Level 6." in page.text
    assert "Too deep" not in page.text
    assert "nested more than 5 attachments deep" in page.unread[0]


def test_parts_nested_too_deep_are_refused():
    with pytest.raises(PageUnreadable, match="nested more than 30 deep"):
        read(b"Subject: A\nContent-Type: message/rfc822\n\n" * 50_000, "a.eml")


def test_docs_cites_an_attachment_and_names_the_one_that_it_skips(cli, tmp_path):
    (file := tmp_path / "a.mbox").write_bytes(mailbox(message(fares_xlsx=FARES, old_docx=b"PK\x03\x04")))
    cli.with_model(judge=finds("Bus", "9", "The bus fare is 9."))
    result = cli("ask", "--docs", file, "--json", "What is the bus fare?").json
    assert result["evidence"][0]["place"] == f"Message 1 {BYLINE}, attachment fares.xlsx, Sheet Fares, row 3"
    assert result["warnings"] == [
        f"In {file}, skipped the attachment old.docx of message 1: it is damaged or cut off."
    ]
