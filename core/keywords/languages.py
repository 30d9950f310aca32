"""The languages that keywords can be found in, each with its stop words and general word frequencies."""

import math
import tomllib
from dataclasses import dataclass
from functools import cache

import Stemmer
from stop_words import AVAILABLE_LANGUAGES, LANGUAGE_MAPPING, get_stop_words

from core.base.errors import HeedlabError
from core.base.lexicon import closed_classes
from core.base.paths import ASSETS
from core.base.segmenting import UNSPACED_LANGUAGES
from core.keywords.tagging import STOP_CLASSES

# Japanese and Chinese need no stemmer: their nouns have one form.
LANGUAGES = tuple(sorted(set(AVAILABLE_LANGUAGES) & {*Stemmer.algorithms(), *UNSPACED_LANGUAGES}))
NAMES_BY_CODE = LANGUAGE_MAPPING | {"no": "norwegian", "nn": "norwegian"}
GENERAL_TEXT_WORDS = 200  # the length of an imagined document of general text, about that of an abstract
RAREST_SHARE = 1e-6  # wordfreq's short lists end at one word in a million
STOP_WORD_CORRECTIONS = ASSETS / "keywords" / "stop_words.toml"
# The word that makes one term of two nouns, where English just sets them side by side: "sistema de salud".
JOINERS = dict.fromkeys(("catalan", "french", "portuguese", "romanian", "spanish"), "de") | {"italian": "di"}


@dataclass(frozen=True, eq=False)
class Language:
    name: str
    stop_words: frozenset[str]
    shares: dict[str, float]  # each word's share of all general text

    def idf(self, word: str) -> float:
        """The inverse document frequency of a lower-case word in general text."""
        return idf_of_share(self.shares.get(word.casefold(), RAREST_SHARE))


@cache
def idf_of_share(share: float) -> float:
    """The inverse document frequency of a word that is this share of all text, if it falls at random."""
    return -math.log(-math.expm1(-share * GENERAL_TEXT_WORDS))


RAREST_IDF = idf_of_share(RAREST_SHARE)


def language(name: str) -> Language:
    """The language with this English name or two-letter code."""
    plain = name.strip().lower()
    plain = NAMES_BY_CODE.get(plain, plain)
    if plain not in LANGUAGES:
        raise HeedlabError(
            f"Keywords cannot be found in the language '{name}': it lacks a Snowball stemmer or a stop list. "
            f"They can be found in {', '.join(LANGUAGES)}."
        )
    return _load(plain)


@cache
def stop_words(name: str) -> frozenset[str]:
    if name == "english":
        return frozenset(word for word, tag in closed_classes().items() if tag in STOP_CLASSES)
    corrections = tomllib.loads(STOP_WORD_CORRECTIONS.read_text("utf-8")).get(name, {})
    listed = frozenset(word.strip().lower() for word in get_stop_words(name))
    own = listed.union(corrections.get("add", "").split()).difference(corrections.get("remove", "").split())
    # The words in Latin letters of a Japanese or Chinese text are most often English.
    return own | stop_words("english") if name in UNSPACED_LANGUAGES else own


@cache
def _load(name: str) -> Language:
    import wordfreq  # slow to import, and a list of the languages does not need it

    code = next(code for code, named in LANGUAGE_MAPPING.items() if named == name)
    return Language(name, stop_words(name), wordfreq.get_frequency_dict(code, "small"))
