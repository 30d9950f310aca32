"""Numbers and words, as participants type them in any language."""

import math
import unicodedata
from decimal import Decimal

import regex
from babel.numbers import get_decimal_symbol, get_group_symbol

from core.studies.languages import locale_of

# What Arabic and Japanese keyboards give for each sign. The last one only ever groups digits.
_TYPED_FOR = {",": "،、，", ".": "。．", "-": "−–ー－", "+": "＋", " ": "٬"}
_SIGNS = str.maketrans({typed: sign for sign, others in _TYPED_FOR.items() for typed in others})
_ARABIC_DECIMAL = "٫"
_SPACE_IN_NUMBER = regex.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")

_HAN, _HIRAGANA, _KATAKANA = r"\p{Han}", r"\p{Hiragana}", r"\p{Katakana}"
_SEPARATORS = r"\s,;，；、。・،؛"
_WORD = regex.compile(
    rf"{_HAN}{{1,4}}{_HIRAGANA}*"
    rf"|{_KATAKANA}[{_KATAKANA}ー]*{_HIRAGANA}*"
    rf"|{_HIRAGANA}[{_HIRAGANA}ー]*"
    rf"|[^{_SEPARATORS}{_HAN}{_HIRAGANA}{_KATAKANA}]+{_HIRAGANA}*"
)
_LETTER_OR_DIGIT = regex.compile(r"[\p{L}\p{N}]")


def read_number(typed: str, language: str) -> str | None:
    """The number with digits 0 to 9, a decimal point and no groups, or None if it is no number.

    A point or a comma may stand before the decimals. Where it could also group thousands, as in 1.500, the
    language decides.
    """
    text = regex.sub(r"\p{Cf}", "", typed).translate(_SIGNS).strip()  # \p{Cf} are invisible marks
    text = regex.sub(r"\d", lambda digit: str(unicodedata.decimal(digit[0], "?")), text)
    text = _SPACE_IN_NUMBER.sub("", text)
    locale = locale_of(language)
    own = get_decimal_symbol(locale), get_group_symbol(locale)
    for decimal, group in (own, (".", ","), (",", "."), (_ARABIC_DECIMAL, ",")):
        whole = rf"[1-9]\d{{0,2}}(?:{regex.escape(group)}\d{{3}})+|\d*"
        parts = regex.fullmatch(rf"([+-]?)({whole})(?:{regex.escape(decimal)}(\d*))?", text)
        if parts and (parts[2] or parts[3]):
            number = Decimal(f"{parts[1]}0{parts[2].replace(group, '')}.{parts[3] or ''}")
            return f"{number:f}" if math.isfinite(number) else None
    return None


def count_words(text: str) -> int:
    """How many words a text answer has. It needs no dictionary, so every server counts alike.

    Japanese has no spaces. There a word is a run of katakana or up to four kanji, with the hiragana after it.
    """
    words = _WORD.findall(unicodedata.normalize("NFKC", text))
    return sum(1 for word in words if _LETTER_OR_DIGIT.search(word))
