"""The catalogues, rewording, and what participants type in other languages."""

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from core.base.errors import HeedlabError
from core.studies.design_file import format_design, parse_design
from core.studies.languages import (
    SHIPPED,
    SOURCE,
    catalogue,
    is_machine_made,
    locale_of,
    preferred_language,
)
from core.studies.typed import count_words, read_number
from core.studies.wording import PLACEHOLDER, Words, messages, rewording_problem

TRANSLATED = [language for language in SHIPPED if language != SOURCE]
DESIGN = "title: T\nconsent: C\n"


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_six_languages_are_shipped():
    assert set(SHIPPED) == {"en", "de", "es", "fr", "ja", "ar"}


@pytest.mark.parametrize("language", TRANSLATED)
def test_a_catalogue_has_every_message_of_the_source_with_its_placeholders(language):
    source, own = ({(m.context, m.id): m for m in catalogue(tag) if m.id} for tag in (SOURCE, language))
    assert own.keys() == source.keys()
    for message in own.values():
        texts, wanted = forms(message.string), set(PLACEHOLDER.findall(forms(message.id)[-1]))
        assert all(texts) and not message.fuzzy, message.id
        assert len(texts) == (catalogue(language).num_plurals if message.pluralizable else 1), message.id
        assert set(PLACEHOLDER.findall(texts[-1])) == wanted, message.id
        assert all(set(PLACEHOLDER.findall(text)) <= wanted for text in texts), message.id
        assert texts[0].count("·") == forms(message.id)[0].count("·")
    assert is_machine_made(language)
    assert "Machine-made" in catalogue(language).header_comment


@pytest.mark.parametrize("language", [*SHIPPED, "pl", "de-CH"])
def test_what_the_builder_offers_to_reword_is_accepted_as_it_stands(language):
    entries = list(Words(language).entries())
    assert {entry.name for entry in entries} >= set(messages())
    assert [entry.name for entry in entries if rewording_problem(entry.name, entry.shipped)] == []


@pytest.mark.parametrize(
    ("language", "count", "part"),
    [
        ("en", 1, "one minute "),
        ("en", 2, "2 minutes"),
        ("de-AT", 1, "eine Minute "),
        ("fr", 1, "1 minute "),
        ("fr", 5, "5 minutes"),
        ("ja", 1, "1分"),
        ("ar", 2, "دقيقتان"),
        ("ar", 5, "5 دقائق"),
        ("ar", 11, "11 دقيقة"),
    ],
)
def test_a_count_chooses_its_form(language, count, part):
    assert part in Words(language)("minutes_allowed", count=count)


def test_a_language_without_a_catalogue_can_be_reworded_form_by_form():
    words = Words("pl", {"minutes_allowed": "{count} minut", "minutes_allowed.few": "{count} minuty"})
    assert [words("minutes_allowed", count=count) for count in (3, 5)] == ["3 minuty", "5 minut"]
    assert words("start") == "Start"
    assert [Words(tag).direction for tag in ("he", "ar", "ja")] == ["rtl", "rtl", "ltr"]


def test_numbers_are_written_as_the_language_does_and_values_are_not_read_again():
    assert Words("de")("too_low", limit=2.5) == "Bitte geben Sie mindestens 2,5 ein."
    assert "1900" in Words("de")("too_low", limit=1900.0)
    assert "10.000" in Words("de")("too_long", limit=10_000)
    assert Words()("shop", query="{query} {0}") == "Shop {query} {0}"


@pytest.mark.parametrize(
    ("typed", "tag"),
    [("de", "de"), ("DE", "de"), ("German", "de"), ("deutsch", "de"), ("pt_br", "pt-BR"), ("no", "no")],
)
def test_a_language_is_known_by_its_tag_or_its_name(typed, tag):
    assert parse_design(f"{DESIGN}language: {typed}").language == tag


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("language: Elvish", "Line 3.*'Elvish' is not a language"),
        ("wording:\n  agre: Ja", "Line 4.*Write `agree`"),
        ("wording:\n  clock: Noch {zeit}", r"Line 4.*\{zeit\} is not a placeholder.*It has \{time\}"),
        ("wording:\n  clock: Noch {time", r"\{ is not a placeholder"),
        ("wording:\n  clock: Noch {time.real}", "is not a placeholder"),
        ("wording:\n  clock: Noch", r"\{time\} is missing"),
        ("wording:\n  minutes_allowed: Noch %d", r"%d is not a placeholder.*\{count\}"),
        ("wording:\n  start: Los {name}", "It has none"),
        ("wording:\n  start.one: Los", "no plural form"),
        ("wording:\n  start: ''", "it is empty"),
    ],
)
def test_a_wrong_language_or_rewording_gets_its_line_and_cause(lines, message):
    with pytest.raises(HeedlabError, match=message):
        parse_design(DESIGN + lines)


def test_a_design_file_keeps_the_language_and_the_rewording():
    design = replace(parse_design(DESIGN), language="ar", wording={"clock": "{time} «100%»", "start": "No"})
    assert parse_design(format_design(design)) == design


@pytest.mark.parametrize(
    ("language", "typed", "number"),
    [
        ("de", "2,5", "2.5"),
        ("de", "2.5", "2.5"),
        ("de", "1.500", "1500"),
        ("de", "1,500", "1.500"),
        ("de", "0.500", "0.500"),
        ("de", "1.234,5", "1234.5"),
        ("de-CH", "1'234.5", "1234.5"),
        ("en", "2,5", "2.5"),
        ("en", "1,500", "1500"),
        ("en", ".5", "0.5"),
        ("en", "030", "30"),
        ("es-MX", "1,500", "1500"),
        ("fr", "−1\u202f234,5", "-1234.5"),
        ("ja", "３０", "30"),
        ("ja", "ー２。５", "-2.5"),
        ("ar", "\u200f٢٫٥", "2.5"),
        ("ar", "١٬٥٠٠", "1500"),
        ("ar", "١٫٥٠٠", "1.500"),
        ("en", "۴۲", "42"),
        *(
            ("en", typed, None)
            for typed in ("", "-", ".", "nan", "1,2,3", "1 2", "1_0", "9" * 400, "5²", "1½")
        ),
    ],
)
def test_a_number_is_read_as_it_was_meant(language, typed, number):
    assert read_number(typed, language) == number


@given(st.decimals(-(10**9), 10**9, places=3), st.sampled_from([*SHIPPED, "de-CH", "ar-EG", "fa", "sv"]))
def test_a_number_that_is_written_as_the_language_does_is_read_back(number, language):
    assert float(read_number(format_decimal(number, locale=locale_of(language)), language)) == float(number)


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("one, two;three\nfour-five - six", 5),
        ("広告、注意、マウス", 3),
        ("広告　注意・カーソル，情報検索", 4),
        ("私はそのバナーを見ました。", 3),
        ("AIとeye-trackingの研究", 3),
        ("إعلان،انتباه؛مؤشر", 3),
        ("、。!", 0),
    ],
)
def test_words_are_counted_with_or_without_spaces(text, count):
    assert count_words(text) == count


@pytest.mark.parametrize(
    ("header", "language"),
    [("nl,de-DE;q=0.8,en;q=0.5", "de"), ("en-GB,ja", "en"), ("", "en"), ("*;;,", "en")],
)
def test_a_browser_gets_the_first_language_that_there_are_words_in(header, language):
    assert preferred_language(header) == language
