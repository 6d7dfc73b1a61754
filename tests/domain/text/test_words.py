import pytest

from search_agent.domain.text.detection import detect_language, language_name
from search_agent.domain.text.languages import base_language
from search_agent.domain.text.sentences import split_sentences
from search_agent.domain.text.terms import coverage, fold, keywords, terms
from search_agent.domain.text.tokens import estimate_tokens
from search_agent.domain.text.values import same_value


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Who founded São Paulo?", "en"),
        ("What does Война и мир mean in the title of the novel?", "en"),
        ("OSLO - The mayor resigned.", "en"),
        ("In 1986, O'Neal married.", "en"),
        ("Solve x + y = 10, x - y = 2", "en"),
        ("Когда вышел Python 3.11?", "ru"),
        ("Коли з'явився цей закон і хто його підписав?", "uk"),
        ("Qual é a capital da Austrália?", "pt"),
        ("quem ganhou a copa", "pt"),
        ("¿Cuál es la capital de Australia?", "es"),
        ("lru_cache的默认maxsize是多少？", "zh"),
        ("東京の人口はどのくらいですか", "ja"),
        ("Wie hoch ist der Eiffelturm?", "de"),
        ("Quelle est la capitale du Pérou ?", "fr"),
        ("Name | City | Sales\nИван Петров | Berlin | 40\nAnna Berg | Oslo | 55", "en"),
        ("Name | Age\n李明 | 30\nBob | 41", "en"),
        ("Имя | Город\nAnna | Oslo\nTom | Berlin", "ru"),
        ("id | text\n1 | Мост открыт\n2 | Мост закрыт на ремонт", "ru"),
    ],
)
def test_detect_language(text, language):
    assert detect_language(text) == language


@pytest.mark.parametrize("text", ["", "128", "Marie Curie"])
def test_a_text_that_tells_nothing_is_in_the_default_language(text):
    assert detect_language(text, default="pt") == "pt"


def test_language_codes():
    assert base_language("pt_BR") == "pt"
    assert (language_name("zh-CN"), language_name("xx")) == ("Chinese", "xx")


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. Lee paid $3.50, e.g. for tea.", "She left the U.S. in May."]),
        ("ru", ["А. С. Пушкин родился в 1799 г. в Москве.", "Он был поэтом."]),
        ("pt", ["O Sr. Silva chegou no séc. XIX ao Rio.", "Ficou lá."]),
        ("es", ["¿Vino la Sra. Ruiz?", "Sí, vino."]),
        ("zh", ["他来了。", "她走了！"]),
        ("xx", ["One thing.", "Another thing."]),
    ],
)
def test_split_sentences(language, sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in split_sentences(text, language)] == sentences


def test_a_sentence_ends_with_its_line_and_a_long_one_is_cut_at_a_clause():
    text = "A heading\nalpha beta gamma, delta epsilon"
    pieces = [text[start:end] for start, end in split_sentences(text, "en", max_chars=20)]
    assert pieces == ["A heading", "alpha beta gamma,", "delta epsilon"]


@pytest.mark.parametrize(
    ("language", "a", "b"),
    [
        ("en", "the running dogs", "Dog runs"),
        ("en", "1,230", "1230"),
        ("ru", "в Москве", "Москва"),
        ("pt", "as eleições", "eleicao"),
        ("es", "las canciones", "canción"),
        ("zh", "北京的人口是多少", "北京 人口"),
    ],
)
def test_forms_of_the_same_words_give_the_same_terms(language, a, b):
    assert set(terms(a, language)) == set(terms(b, language)) != set()


def test_terms_keep_what_only_looks_like_a_function_word_or_punctuation():
    assert terms("who is the WHO", "en") == ["who"]
    assert terms("C++ or C#", "en") == ["c++", "c#"]


def test_keywords_are_as_written_and_each_once():
    assert keywords("What is functools.lru_cache in Python, python?", "en") == [
        "functools.lru_cache",
        "Python",
    ]


def test_fold():
    assert fold("Ёлка Йод São Ｐaulo Łódź") == "елка йод sao paulo lodz"


def test_coverage():
    assert coverage(["a", "a", "b"], {"a"}) == 0.5
    assert coverage([], {"a"}) == 0


def test_a_character_costs_more_tokens_outside_english():
    assert estimate_tokens("") == 0
    assert estimate_tokens("a" * 100) < estimate_tokens("я" * 100) < estimate_tokens("字" * 100)


def test_an_accent_tells_portuguese_from_spanish():
    assert detect_language("Conte a história de Newcastle.") == "pt"
    assert detect_language("Cuenta la historia de Newcastle.") == "es"


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("Use http.cookies.Morsel for it.", 1),
        ("See filecmp.DEFAULT_IGNORES too.", 1),
        ("It ended.The next began.", 2),
    ],
)
def test_a_dotted_name_ends_no_sentence(text, count):
    assert len(split_sentences(text, "en")) == count


def test_two_parts_of_one_date_do_not_disagree():
    assert same_value("April 1793", "6 April", "en") and not same_value("April 1793", "6 May", "en")
