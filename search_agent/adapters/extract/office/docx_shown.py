"""Rewrites the XML of a Word document into what Word shows, where mammoth would show something else."""

import re
from contextlib import suppress

from lxml import etree
from lxml.etree import _Element as Element

from search_agent.adapters.extract.equations import equation_text
from search_agent.adapters.extract.office.archive import Archive, attribute, whole
from search_agent.adapters.extract.office.docx_styles import Numbers, Properties, Styles, properties, value
from search_agent.adapters.extract.office.flow import FIXED_WIDTH, heading_role, role_of

STYLE_MAP = (
    "\n".join(f"p.is-h{level} => h{level}:fresh" for level in range(1, 7))
    + """
p.is- => p:fresh
p.is-contents => !
p.is-caption => p.caption:fresh
p.is-pre => pre:fresh
p.is-fixed => pre.fixed:fresh
p.is-li => ul > li:fresh
p.is-numbered => ol > li:fresh
r.is-number => data:fresh
"""
)
_GONE = ("strike", "dstrike", "vanish")
_SHOWN_IN_A_RUN = ("t", "sym", "tab", "noBreakHyphen", "footnoteReference", "endnoteReference")
_PLAIN_PATH = re.compile(r"(?:/[\w:.@-]+(?:\[\d+\])?)+")


class AsShown:
    def __init__(self, archive: Archive) -> None:
        self._styles = Styles(archive.tree("word/styles.xml", is_optional=True))
        self._numbers = Numbers(archive.tree("word/numbering.xml", is_optional=True))
        stores = (
            name for name in archive.sizes if re.fullmatch(r"(?:customXml/item\d+|docProps/core)\.xml", name)
        )
        self._stores = [archive.tree(name) for name in stores if archive.sizes[name]]
        self._w = ""

    def rewritten(self, root: Element) -> Element:
        self._w = w = f"{{{etree.QName(root).namespace}}}"
        # A text box is there twice, for new programs and for old ones.
        etree.strip_elements(root, "{*}Choice", f"{w}rt", f"{w}moveFrom", with_tail=False)
        etree.strip_tags(root, *(w + name for name in ("fldSimple", "dir", "bdo", "ruby", "rubyBase")))
        for control in list(root.iter(f"{w}sdt")):
            self._fill(control)
        for menu in list(root.iter(f"{w}ddList")):
            choices = menu.findall("{*}listEntry")[
                whole(value(menu, "result") or value(menu, "default"), 0) :
            ]
            for run in list(menu.iterancestors(f"{w}r"))[: bool(choices)]:
                run.addprevious(self._run(attribute(choices[0], "val")))
        for row in root.findall(".//{*}trPr/{*}del/../.."):
            row.clear()
        for paragraph in list(root.iter(f"{w}p")):
            self._paragraph(paragraph)
        return root

    def _fill(self, control: Element) -> None:
        """One that is not filled in shows a prompt, and Word takes a bound one's value from the data."""
        texts = control.findall("{*}sdtContent//{*}t")
        if control.find("{*}sdtPr/{*}showingPlcHdr") is None or not texts:
            return
        for text in texts:
            text.text = ""
        binding = control.find("{*}sdtPr/{*}dataBinding")
        prefixes = dict(re.findall(r"xmlns:(\w+)=['\"]([^'\"]+)", attribute(binding, "prefixMappings")))
        if _PLAIN_PATH.fullmatch(path := attribute(binding, "xpath")):
            with suppress(etree.XPathError):
                found = (store.xpath(f"string({path})", namespaces=prefixes) for store in self._stores)
                texts[0].text = next(filter(None, found), "")

    def _paragraph(self, paragraph: Element) -> None:
        own = properties(paragraph, "pPr")
        style = attribute(own.get("pStyle"), "val")
        settings, look = self._styles.inherited(style, "pPr") | own, self._styles.inherited(style, "rPr")
        runs = (run for run in paragraph.iter("{*}r") if next(run.iterancestors(f"{self._w}p")) is paragraph)
        fonts = [font for run in list(runs) if (font := self._show(run, look)) is not None]
        for equation in list(paragraph.iter("{*}oMathPara", "{*}oMath")):
            if (parent := equation.getparent()) is not None:
                parent.replace(equation, self._run(equation_text(equation)))
        mark = properties(paragraph, "pPr/{*}rPr")
        is_deleted = "del" in mark or "moveFrom" in mark or _is_on(look | mark, "vanish")
        number = None if is_deleted else self._numbers.next(settings, style)
        level = whole(attribute(settings.get("outlineLvl"), "val"), 9)
        role = role_of(self._styles.names(style)) or (heading_role(level + 1) if level < 9 else "")
        if number is not None:
            role = role or ("numbered" if number else "li")
        elif not role and fonts and all(map(FIXED_WIDTH.search, fonts)):
            role = "fixed"
        self._set_role(paragraph, role, number or "", is_deleted="del" in mark)

    def _set_role(self, paragraph: Element, role: str, number: str, *, is_deleted: bool) -> None:
        for old in paragraph.findall("{*}pPr"):
            paragraph.remove(old)
        if number and any(text.text for text in paragraph.iter("{*}t")):
            paragraph.insert(0, self._run(number, "is-number"))
        elif role == "pre":
            paragraph.append(self._run(" "))  # mammoth leaves an empty paragraph out.
        paragraph.insert(0, settings := etree.Element(f"{self._w}pPr"))
        self._add(settings, "pStyle", f"is-{role}")
        if is_deleted:
            self._add(self._add(settings, "rPr"), "del")

    def _show(self, run: Element, inherited: Properties) -> str | None:
        """Leaves it only the properties that matter, with those of its styles. Gives its text's font."""
        own = properties(run, "rPr")
        look = inherited | self._styles.inherited(attribute(own.get("rStyle"), "val"), "rPr") | own
        if any(_is_on(look, name) for name in _GONE):
            etree.strip_elements(run, *(f"{{*}}{name}" for name in _SHOWN_IN_A_RUN))
        for old in run.findall("{*}rPr"):
            run.remove(old)
        for other in run.iterchildren("{*}cr", "{*}ptab"):
            other.tag = f"{self._w}br"
        shift = attribute(look.get("vertAlign"), "val")
        shift = shift or ("superscript" if whole(attribute(look.get("position"), "val"), 0) >= 6 else "")
        if shift or _is_on(look, "b"):
            run.insert(0, settings := etree.Element(f"{self._w}rPr"))
            self._add(settings, "vertAlign", shift)
            self._add(settings, "b", str(int(_is_on(look, "b"))))
        return attribute(look.get("rFonts"), "ascii") if run.findtext("{*}t") else None

    def _run(self, text: str, style: str = "") -> Element:
        run = etree.Element(f"{self._w}r")
        if style:
            self._add(self._add(run, "rPr"), "rStyle", style)
        self._add(run, "t").text = text
        return run

    def _add(self, parent: Element, name: str, setting: str = "") -> Element:
        return etree.SubElement(parent, self._w + name, {f"{self._w}val": setting} if setting else {})


def _is_on(look: Properties, name: str) -> bool:
    return name in look and attribute(look[name], "val") not in ("0", "false", "off")
