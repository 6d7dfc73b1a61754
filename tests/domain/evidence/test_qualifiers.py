import pytest

from search_agent.domain.evidence.qualifiers import lost_in, without_qualified

ALL = ("claimed", "said", "possible", "conditional")


@pytest.mark.parametrize(
    ("language", "sentence", "fact"),
    [
        ("en", "The suit alleges that Orin dumped waste in the river.", ""),
        ("en", "Orin dumped waste in the river, the suit alleges.", ""),
        ("en", "The union says the firm underpaid its drivers.", ""),
        ("en", "Orin earned $5 million and plans to open a second mill.", "Orin earned $5 million and."),
        ("en", "The mill, which may close next winter, employs 300.", "The mill, which, employs 300."),
        ("en", "The fee is waived if you book by Friday.", ""),
        ("de", "Der Konzern plant, das Werk in Ulm zu schließen.", ""),
        ("es", "La empresa podría cerrar su planta de Vigo.", "La empresa."),
        ("fr", "Le maire aurait détourné des fonds publics.", "Le maire."),
        ("pt", "O prefeito é acusado de desviar verbas públicas.", "O prefeito é."),
        ("ru", "Завод якобы слил отходы в реку.", "Завод."),
        ("zh", "该公司涉嫌虚报销售收入。", "该公司."),
        ("ja", "工場は来年閉鎖されるかもしれない。", ""),
    ],
)
def test_what_a_qualifier_governs_is_no_plain_fact(language, sentence, fact):
    assert without_qualified(sentence, language, ALL) == fact


@pytest.mark.parametrize(
    "sentence",
    [
        "The mill opened in May 1990.",
        "Orin said it had bought the mill.",
        "The flood claimed twelve lives.",
        "The crew could not reach the mill.",
        "The census says the town has 4,000 people.",
    ],
)
def test_a_plain_fact_stays_whole(sentence):
    assert without_qualified(sentence, "en", ALL) == sentence


@pytest.mark.parametrize(
    ("language", "statement", "kind", "is_lost"),
    [
        ("en", "The plant will close.", "possible", True),
        ("en", "Closing the plant is under review.", "possible", False),
        ("en", "Forecasters said gusts hit 90 mph.", "possible", True),
        ("en", "Orin dumped waste.", "claimed", True),
        ("en", "According to the suit, Orin dumped waste.", "claimed", False),
        ("en", "Only those who book early pay no fee.", "conditional", False),
        ("es", "La planta cerrará.", "possible", True),
        ("zh", "原告称该公司虚报收入。", "claimed", False),
        ("fi", "Tehdas ehkä suljetaan.", "possible", False),
    ],
)
def test_a_paraphrase_may_keep_a_qualifier_in_other_words(language, statement, kind, is_lost):
    assert (kind in lost_in(statement, language)) == is_lost


@pytest.mark.parametrize(
    ("language", "quote", "cause", "comparison"),
    [
        (
            "en",
            "Naps were linked to better marks.",
            "Naps improve marks.",
            "Pupils who nap get better marks.",
        ),
        ("de", "Schlaf korreliert mit guten Noten.", "Schlaf verbessert Noten.", "Wer schläft, ist besser."),
        (
            "es",
            "La siesta se asoció con buenas notas.",
            "La siesta mejora las notas.",
            "Quienes duermen rinden.",
        ),
        (
            "fr",
            "La sieste est associée à de bonnes notes.",
            "La sieste aide.",
            "Ceux qui dorment réussissent.",
        ),
        ("pt", "A sesta foi associada a boas notas.", "A sesta melhora as notas.", "Quem dorme rende mais."),
        ("ru", "Сон коррелирует с оценками.", "Сон повышает оценки.", "У тех, кто спит, оценки выше."),
        ("zh", "午睡与成绩呈正相关。", "午睡能提高成绩。", "午睡的学生成绩更好。"),
        ("ja", "昼寝と成績には相関がある。", "昼寝は成績を上げる。", "昼寝をする生徒ほど成績がよい。"),
    ],
)
def test_an_association_backs_a_comparison_and_no_cause(language, quote, cause, comparison):
    assert without_qualified(quote, language, lost_in(cause, language)) == ""
    assert without_qualified(quote, language, lost_in(comparison, language)) == quote
