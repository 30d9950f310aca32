"""Splitting a text into tokens, which are its words and punctuation marks, and describing each."""

import threading
import unicodedata
from functools import cache, lru_cache
from typing import NamedTuple

import regex
import Stemmer

from core.base.lexicon import lexicon
from core.base.segmenting import UNSPACED_LANGUAGES, UNSPACED_RUN, carries_meaning, simplified
from core.base.words import HYPHENS, SOFT_HYPHEN, WORD_PATTERNS, WordRule
from core.keywords import tagging
from core.keywords.languages import JOINERS, RAREST_IDF, Language

BREAK = "¶"  # stands for the end of a paragraph or a heading
REMEMBERED_CHUNKS = 50_000
LONGEST_REMEMBERED = 1000  # characters; longer chunks, such as encoded pictures, would fill the memory

# A token's shape. Words are in lower case, capitalised, or acronyms such as DNA and iOS.
LOWER, CAPITALISED, ACRONYM = "a", "A", "X"
SENTENCE_END, OPENING, OTHER_MARK = ".", "(", ","
_SHAPES_OF_MARKS = dict.fromkeys(f".!?:。！？{BREAK}", SENTENCE_END) | dict.fromkeys("([（", OPENING)

_ADDRESS = regex.compile(r"://|\bwww\.|\w@[\w-]{1,63}\.\w")
_AMPERSAND_IN_NAME = r"(?<=\b\p{L}{1,3})&(?=\p{L}{1,2}(?!\p{L}))"  # as in AT&T and R&D, but not salt&pepper
_ARABIC_VOWELS = "".join(map(chr, range(0x064B, 0x0653)))  # marks that a writer may add or leave out
_PLAIN_MARKS = str.maketrans(
    dict.fromkeys(HYPHENS, "-") | dict.fromkeys(SOFT_HYPHEN + _ARABIC_VOWELS, "") | {"’": "'", "İ": "i"}
)
_ELIDED = regex.compile(r"^(?:[cdjlmnst]|un|\p{L}{0,4}(?:ll|qu))['’](?=\p{L})", regex.I)
_POSSESSIVE = regex.compile(r"(?<=\w)['’]s$", regex.I)
# What an apostrophe joins to a word without being part of it.
_CLITICS = {"english": _POSSESSIVE, "french": _ELIDED, "italian": _ELIDED, "catalan": _ELIDED}
_NOTE_NUMBER = regex.compile(r"(?<=\p{Ll}{3})[⁰¹²³⁴-⁹]+$")  # as in "sediment¹", but not in "km²"
_ACRONYMS = ("IT", "US", "WHO", "AM")  # which are English stop words in lower case


class Token(NamedTuple):
    written: str
    term: str  # the stems of its parts; empty for a stop word, a number or a punctuation mark
    in_phrase: str  # how a phrase's term spells it: as its term, or else in brackets, such as "(of)"
    tag: str  # its word class, one of the letters of core.keywords.tagging
    shape: str
    idf: float  # its inverse document frequency in general text


class Tokenizer:
    """Turns a chunk, which is a run of characters without spaces, into tokens."""

    def __init__(self, language: Language, rule: WordRule) -> None:
        self.language = language
        self.tokens = lru_cache(REMEMBERED_CHUNKS)(self._tokens)
        word = WORD_PATTERNS[rule]
        self._word_or_mark = regex.compile(rf"({word}(?:{_AMPERSAND_IN_NAME}{word})*+)|(\S)")
        self._is_english = language.name == "english"
        self._is_unspaced = language.name in UNSPACED_LANGUAGES
        # The words in Latin letters of a Japanese or Chinese text are most often English.
        self._stemmer = Stemmer.Stemmer("english" if self._is_unspaced else language.name, 0)
        self._stemmer_lock = threading.Lock()  # a stemmer serves one thread at a time

    def bare(self, written: str) -> str:
        """The word without soft hyphens, a note's number, the 's of "reader's" or the l' of "l'analyse"."""
        if not written.isascii():
            written = _NOTE_NUMBER.sub("", written.replace(SOFT_HYPHEN, ""))
        if ("'" in written or "’" in written) and self.language.name in _CLITICS:
            return _CLITICS[self.language.name].sub("", written)
        return written

    def _tokens(self, chunk: str) -> tuple[Token, ...]:
        if chunk.isalpha():
            return (self._word(chunk),)
        if chunk[-1] in ",.;:)" and chunk[:-1].isalpha():  # the commonest case, spared the search below
            return self.tokens(chunk[:-1]) + self.tokens(chunk[-1])
        found = self._word_or_mark.findall(chunk)
        if _ADDRESS.search(chunk):
            return tuple(_part_of_address(word) if word else _mark(mark) for word, mark in found)
        if len(found) > 1:
            return tuple(token for word, mark in found for token in self.tokens(word or mark))
        return tuple(self._word(word) if word else _mark(mark) for word, mark in found)

    def _word(self, word: str) -> Token:
        lower, tag, shape = word.lower(), tagging.NOUN, _shape(word)
        if not word.isascii():
            lower = unicodedata.normalize("NFKC", _NOTE_NUMBER.sub("", word)).translate(_PLAIN_MARKS).lower()
            if self.language.name == "chinese":
                lower = simplified(lower)
        if shape == ACRONYM and len(word) > 3 and word.endswith("s") and word[:-1].isupper():
            lower = lower.removesuffix("s")  # a stemmer leaves "SVMs" as it is, since it has no vowel
        if self._is_label(word, lower):
            return Token(word, "", f"({lower})", tagging.NUMBER, LOWER, 0)
        if "'" in lower and lower not in self.language.stop_words and (bare := self.bare(lower)) != lower:
            lower, tag = bare, tagging.AFTER_ELISION
            shape = _shape(self.bare(word))
        if self._is_english:
            if word in _ACRONYMS:
                return Token(word, word, word, tagging.NOUN, ACRONYM, RAREST_IDF)
            tag = lexicon().get(lower) or tagging.guess_class(word, lower)
        if lower == JOINERS.get(self.language.name):
            tag = tagging.JOINER
        if self._is_stop_word(lower):
            tag = tag if tag in tagging.STOP_CLASSES else tagging.OTHER_STOP_WORD
            return Token(word, "", f"({lower})", tag, shape, 0)
        with self._stemmer_lock:
            if "-" in lower:
                parts = lower.split("-")
                term, idf = " ".join(self._stemmer.stemWords(parts)), max(map(self.language.idf, parts))
            else:
                term, idf = self._stemmer.stemWord(lower) or lower, self.language.idf(lower)
        return Token(word, term, term, tag, shape, idf)

    def _is_label(self, word: str, lower: str) -> bool:
        """Whether it is a number or a lone capital, which may end a phrase: "Top 14", "vitamin D"."""
        if len(word) == 1 and word.isupper():
            return lower not in self.language.stop_words
        return not any(map(str.isalpha, lower))

    def _is_stop_word(self, lower: str) -> bool:
        if lower in self.language.stop_words:
            return True
        if self._is_unspaced and UNSPACED_RUN.fullmatch(lower):
            return not carries_meaning(lower, self.language.name)
        return len(lower) == 1


tokenizer = cache(Tokenizer)


def _shape(word: str) -> str:
    lower = word.lower()
    if lower == word:
        return LOWER
    return CAPITALISED if word[1:] == lower[1:] else ACRONYM


def _mark(mark: str) -> Token:
    return Token(mark, "", "", tagging.PUNCTUATION, _SHAPES_OF_MARKS.get(mark, OTHER_MARK), 0)


def _part_of_address(word: str) -> Token:
    return Token(word, "", "", tagging.ADDRESS, LOWER, 0)
