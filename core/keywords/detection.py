"""Telling which language a text is in."""

from functools import cache
from typing import Any

import regex

from core.base.lexicon import ENGLISH_SHARE, FOREIGN_SHARE, english_share
from core.base.segmenting import unspaced_language
from core.keywords.languages import LANGUAGES, NAMES_BY_CODE, stop_words

SAMPLES, SAMPLE_CHARACTERS = 10, 150
FEWEST_WORDS = 3  # a text in Latin letters with fewer distinct words is too short to tell
SURE_WORDS = 8  # and one with fewer than this is too short to be refused for its language
OFFERED_ODDS = 20  # in a close call, as of Portuguese and Galician, a language with keywords is favoured
ENGLISH_RULED_OUT = 0.01  # the classifier's probability of English, below which it is believed
_ONLY_ENGLISH = {"the", "and", "with", "that", "this", "which", "from"}  # unlike "a", "in" or "of"
_WITHOUT_MARKS = str.maketrans("", "", ',.:;!?()"')
# For messages. A language that has no name here is called by its code.
_NAMES = NAMES_BY_CODE | {"hr": "croatian", "bs": "bosnian", "sr": "serbian", "sl": "slovene", "th": "thai"}
_NAMES |= {"et": "estonian", "lt": "lithuanian", "lv": "latvian", "bn": "bengali", "ur": "urdu"}


def detect_language(text: str) -> str:
    """The English name of the text's language, which may be one that keywords cannot be found in.

    A text in Latin letters that gives too little to go by, such as a title, is taken to be English.
    """
    if unspaced := unspaced_language(text):
        return unspaced
    sample = _sample(text.strip()).lower()
    distinct = set(filter(str.isalpha, sample.translate(_WITHOUT_MARKS).split()))
    if distinct & _ONLY_ENGLISH and english_share(distinct) >= ENGLISH_SHARE:
        return "english"

    letters = "".join(regex.findall(r"\p{L}[\p{L}\p{M}]+", sample))  # a lone letter may be a symbol, as µ is
    is_latin = 2 * len(regex.findall(r"\p{Latin}", letters)) >= len(letters)
    if is_latin and len(distinct) < FEWEST_WORDS:
        return "english"
    probabilities = dict(_identifier().rank(sample))
    code = max(probabilities, key=lambda code: probabilities[code] * _prior(code))
    name = _NAMES.get(code, code)
    if not is_latin:
        return name
    is_not_english = probabilities["en"] < ENGLISH_RULED_OUT
    if name in LANGUAGES:
        has_its_stop_words = len(distinct & stop_words(name)) > len(distinct & stop_words("english"))
        # A title may have no stop word, and then the classifier and the lexicon must agree.
        is_foreign = is_not_english and english_share(distinct) <= FOREIGN_SHARE
        return name if has_its_stop_words or is_foreign else "english"
    return name if is_not_english and len(distinct) >= SURE_WORDS else "english"


def _prior(code: str) -> int:
    return OFFERED_ODDS if _NAMES.get(code) in LANGUAGES else 1


def _sample(text: str) -> str:
    """Parts from across the text, since a title page or an abstract may be in another language."""
    if len(text) <= SAMPLES * SAMPLE_CHARACTERS:
        return text
    starts = (len(text) * number // SAMPLES for number in range(SAMPLES))
    return " ".join(text[start : start + SAMPLE_CHARACTERS] for start in starts)


@cache
def _identifier() -> Any:
    """The classifier takes half a second to load, which plain English is spared."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The longer codes are mostly dialects and creoles, which would claim texts from their larger neighbours.
    identifier.set_languages([code for code in identifier.nb_classes if len(code) == 2])
    return identifier
