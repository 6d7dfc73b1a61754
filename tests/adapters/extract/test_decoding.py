import pytest

from search_agent.adapters.extract.decoding import decode


@pytest.mark.parametrize("sign", ["it’s", "¥500", "à la carte", "3 × 4", "25 °C", "§ 12", "m³", "½ cup"])
@pytest.mark.parametrize("text", ["item,note\nPart 1,{0}\nPart 2,{0}\n", "The report mentions {} once."])
def test_an_english_text_from_windows_keeps_its_few_signs(text, sign):
    assert decode(text.format(sign).encode("cp1252"), None) == text.format(sign)


@pytest.mark.parametrize("content_type", [None, "text/html; charset=ISO-8859-1"])
def test_a_pages_own_label_holds_however_few_its_accents(content_type):
    page = '<html><head><meta charset="windows-1250"></head><body><p>Luka je već otvorena.</p></body></html>'
    assert decode(page.encode("cp1250"), content_type) == page
