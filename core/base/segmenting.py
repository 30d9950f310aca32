"""Finding the words of Japanese and Chinese, which are written without spaces.

MeCab with the IPA dictionary splits Japanese, and jieba splits Chinese, after OpenCC has simplified its
characters. All come with the `cjk` extra.
"""

import threading
from functools import cache
from importlib import import_module
from itertools import accumulate, pairwise
from typing import Any

import regex

from core.base.errors import HeedlabError

UNSPACED_LANGUAGES = ("chinese", "japanese")
UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}ーｰﾞﾟ]"
UNSPACED_RUN = regex.compile(rf"(?:{UNSPACED_LETTER}\p{{M}}*){{1,2000}}")  # a limit keeps MeCab's work small
LETTERS_PER_CHARACTER = 3  # an alphabet needs about this many letters for what one Chinese character says
KANA_SHARE = 0.1  # Japanese prose is about half kana, and Chinese has none

_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_OTHER_WORD = regex.compile(rf"(?V1)[\p{{L}}--{UNSPACED_LETTER}]+")
_JAPANESE_NOUN, _JAPANESE_PREFIX = "名詞", "接頭詞"
_JAPANESE_EMPTY_NOUNS = ("非自立", "代名詞", "数", "副詞可能")  # dependent, pronoun, numeral, adverbial
_CHINESE_CONTENT = tuple("nvabijlstzx")  # the first letters of jieba's tags for words that carry meaning
_mecab_lock = threading.Lock()  # MeCab serves one thread at a time


def unspaced_language(text: str) -> str | None:
    """The name of the language if most of the text is Japanese or Chinese, and otherwise None."""
    if text.isascii():
        return None
    characters = sum(map(len, UNSPACED_RUN.findall(text)))
    if not characters or characters * LETTERS_PER_CHARACTER < sum(map(len, _OTHER_WORD.findall(text))):
        return None
    return "japanese" if len(_KANA.findall(text)) >= KANA_SHARE * characters else "chinese"


def cut_between_words(text: str, language: str | None = None) -> list[str]:
    """The text in pieces, which join up to it again. Only a Japanese or Chinese text has more than one."""
    language = language or unspaced_language(text)
    if language is None:
        return [text]
    pieces, done = [], 0
    for run in UNSPACED_RUN.finditer(text):
        pieces.append(text[done : run.start()])
        pieces.extend(_split_japanese(run[0]) if language == "japanese" else _split_chinese(run[0]))
        done = run.end()
    return [*pieces, text[done:]]


def carries_meaning(word: str, language: str) -> bool:
    """Whether a Japanese or Chinese word can be a keyword, as a particle or a pronoun cannot."""
    if language == "japanese":
        with _mecab_lock:
            kind, subkind = _mecab()(word)[-1].feature[:2]
        return kind in (_JAPANESE_NOUN, _JAPANESE_PREFIX) and subkind not in _JAPANESE_EMPTY_NOUNS
    tag = _jieba().tag(word)[-1][1]
    return tag.startswith(_CHINESE_CONTENT if len(word) > 1 else "n")


def simplified(chinese: str) -> str:
    """The text with each traditional character in its simplified form, which the dictionaries know."""
    return "".join(map(_simplified_character, chinese))


@cache
def _simplified_character(character: str) -> str:
    return _opencc().convert(character)


def _split_chinese(run: str) -> list[str]:
    cuts = accumulate(map(len, _jieba().cut(simplified(run))), initial=0)
    return [run[start:end] for start, end in pairwise(cuts)]


def _split_japanese(run: str) -> list[str]:
    with _mecab_lock:
        return [word.surface for word in _mecab()(run)]


@cache
def _mecab() -> Any:
    return _from_extra("fugashi", "Japanese").GenericTagger(_from_extra("ipadic", "Japanese").MECAB_ARGS)


def _jieba() -> Any:
    return _from_extra("rjieba", "Chinese")


@cache
def _opencc() -> Any:
    return _from_extra("opencc", "Chinese").OpenCC("t2s")


def _from_extra(module: str, language: str) -> Any:
    """A module of the `cjk` extra, or an error that says how to add it."""
    try:
        return import_module(module)
    except ImportError as error:
        from core.base.extras import how_to_add

        raise HeedlabError(
            f"Splitting {language} into words needs a dictionary. {how_to_add('cjk')}"
        ) from error
