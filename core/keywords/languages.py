"""A language's stop list, stemmer and background frequencies, and the tokens that they make of a text."""

import gzip
import math
import threading
import unicodedata
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgspec
import regex
import Stemmer
from stop_words import AVAILABLE_LANGUAGES, LANGUAGE_MAPPING, get_stop_words

from core.base.errors import HeedlabError
from core.base.lexicon import closed_classes, lexicon
from core.base.words import HYPHENS, WORD_PATTERN
from core.keywords.tagging import STOP_CLASSES, guess_class

LANGUAGES = tuple(sorted(set(AVAILABLE_LANGUAGES) & set(Stemmer.algorithms())))
CACHED_CHUNKS = 50_000
BACKGROUND_WORDS = 200  # the length of a background document, about that of an abstract

_ADDRESS = regex.compile(r"://|\bwww\.|\w@[\w-]{1,63}\.\w")
_TOKEN = regex.compile(rf"({WORD_PATTERN})|\S")
_PLAIN = str.maketrans({**dict.fromkeys(HYPHENS, "-"), "’": "'", "\u00ad": "", "İ": "i"})
_ELIDED = regex.compile(r"^(?:[cdjlmnst]|un|\p{L}{0,4}(?:ll|qu))['’](?=\p{L})", regex.I)
_POSSESSIVE = regex.compile(r"(?<=\w)['’]s$", regex.I)
# What an apostrophe joins to a word without being part of it.
_CLITICS = {"english": _POSSESSIVE, "french": _ELIDED, "italian": _ELIDED, "catalan": _ELIDED}
_ACRONYMS = ("IT", "US", "WHO", "AM")  # which are stop words in lower case

# As written; its term (the stems of its parts, or nothing for stop words, numbers and punctuation); its class
# in core.keywords.tagging; and its inverse document frequency in general text. Plain tuples are made faster.
Token = tuple[str, str, str, float]


def _idf(share: float) -> float:
    """The inverse document frequency of a word that is this share of all text, if it falls at random."""
    return -math.log(-math.expm1(-share * BACKGROUND_WORDS))


RAREST = _idf(1e-6)  # the background lists end at one word in a million


class Language(dict[str, tuple[Token, ...]]):
    """Maps a run of characters without spaces to its tokens, and remembers the answer."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.stop_words = _stop_words(name)
        self.background = _background(name)
        self._lexicon = lexicon() if name == "english" else {}
        self._stem = Stemmer.Stemmer(name, 0).stemWord
        self._lock = threading.Lock()  # a stemmer serves one thread at a time

    def __missing__(self, chunk: str) -> tuple[Token, ...]:
        if len(self) >= CACHED_CHUNKS:
            self.clear()
        if chunk.isalpha():
            tokens: tuple[Token, ...] = (self._word(chunk),)
        elif chunk[-1] in ",.;:)" and chunk[:-1].isalpha():
            tokens = self[chunk[:-1]] + self[chunk[-1]]
        elif chunk[0] == "(" and chunk[1:].isalpha():
            tokens = self["("] + self[chunk[1:]]
        else:
            word = _no_term if _ADDRESS.search(chunk) else self._word
            tokens = tuple(word(m[0]) if m[1] else (m[0], "", ".", 0) for m in _TOKEN.finditer(chunk))
        if len(chunk) < 100:
            self[chunk] = tokens
        return tokens

    def bare(self, written: str) -> str:
        """Without soft hyphens, the 's of "reader's" or the l' of "l'analyse"."""
        written = written.replace("\u00ad", "")
        if ("'" in written or "’" in written) and self.name in _CLITICS:
            return _CLITICS[self.name].sub("", written)
        return written

    def _word(self, word: str) -> Token:
        english, tag = self.name == "english", "N"
        lower = word.lower()
        if not (word.isascii() and word.isalpha()):
            lower = unicodedata.normalize("NFKC", word).translate(_PLAIN).lower()
            if not any(map(str.isalpha, lower)):
                return _no_term(word)
            if lower not in self.stop_words and (bare := self.bare(lower)) != lower:
                lower, tag = bare, "L"
        if english:
            tag = self._lexicon.get(lower) or guess_class(word, lower)
        if len(lower) == 1 or lower in self.stop_words:
            if english and word in _ACRONYMS:
                return (word, word, "N", RAREST)
            return (word, "", tag if tag in STOP_CLASSES else "o", 0)
        with self._lock:
            if "-" not in lower:
                return (word, self._stem(lower) or lower, tag, self.background.get(lower.casefold(), RAREST))
            parts = lower.split("-")
            idf = max(self.background.get(part.casefold(), RAREST) for part in parts)
            return (word, " ".join(map(self._stem, parts)), tag, idf)


def _no_term(word: str) -> Token:
    """A number, or a part of a web or e-mail address."""
    return (word, "", "#", 0)


def _background(name: str) -> dict[str, float]:
    """Each word's inverse document frequency in general text; empty where wordfreq has no list.

    Importing wordfreq would double the command's start, so its file is read as it documents: after a
    header, list i holds the words whose share of all text is 10 ** (-i / 100).
    """
    package = find_spec("wordfreq")
    assert package and package.origin
    codes = [code for code, named in LANGUAGE_MAPPING.items() if named == name]
    idf: dict[str, float] = {}
    for code in codes:
        if (file := Path(package.origin).parent / "data" / f"small_{code}.msgpack.gz").exists():
            for index, words in enumerate(msgspec.msgpack.decode(gzip.decompress(file.read_bytes()))[1:]):
                idf.update(dict.fromkeys(words, _idf(10 ** (-index / 100))))
    return idf


@cache
def _stop_words(name: str) -> frozenset[str]:
    if name == "english":
        return frozenset(word for word, tag in closed_classes().items() if tag in STOP_CLASSES)
    return frozenset(word.strip().lower() for word in get_stop_words(name))


_language = cache(Language)


def language(name: str) -> Language:
    """The language with this English name or two-letter code."""
    plain = name.strip().lower()
    plain = LANGUAGE_MAPPING.get(plain, plain)
    if plain not in LANGUAGES:
        raise HeedlabError(
            f"Keywords cannot be found in the language '{name}': it lacks a Snowball stemmer or a stop list. "
            f"Heedlab has both for {', '.join(LANGUAGES)}."
        )
    return _language(plain)


def detect_language(text: str) -> str:
    """The language with most stop words at the text's start; English if none stands out."""
    start = text.lstrip()[:1000]
    words = set(start.lower().split())

    def count(name: str) -> int:
        return len(_stop_words(name) & words)

    if count("english") >= min(0.2 * len(words), 10):
        return "english"
    best = max((*LANGUAGES, *sorted(AVAILABLE_LANGUAGES)), key=count)
    if count(best) >= max(3, 0.1 * len(words), 2 * count("english")):
        return best
    if 2 * len(regex.findall(r"\p{Latin}", start)) >= len(regex.findall(r"\p{L}", start)):
        return "english"
    if count(best):
        return best
    raise HeedlabError(
        "The text's language was not recognised. Keywords need a Snowball stemmer and a stop list, which "
        f"Heedlab has for {', '.join(LANGUAGES)}. If it is one of these, name the language."
    )
