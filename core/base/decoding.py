"""Turning a user's file into text."""

import webencodings
from bs4.dammit import EncodingDetector, UnicodeDammit

HEAD_BYTES = 100_000  # a page may declare its charset this late, after scripts and styles
_NOT_TEXT = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a Word file or a zip",
    b"\xd0\xcf\x11\xe0": "a Word file",
    b"{\\rtf": "rich text",
    b"\x1f\x8b": "compressed",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"bplist": "a Safari web archive",
}


def other_format(data: bytes) -> str:
    """What kind of file this is, such as "a PDF", if its first bytes show that it is not text. Else ""."""
    return next((kind for start, kind in _NOT_TEXT.items() if data.startswith(start)), "")


def decode(data: bytes, is_html: bool = False, charset: str = "") -> str:
    """The text, in the first encoding that fits it. Nothing is guessed.

    The order is: the byte-order mark, the `charset` that came with the file (as in an MHTML part's header),
    UTF-8, the charset that a page declares, and Windows-1252. Latin-1 ends the list because it fits any
    bytes, which keeps the library from going on to guess.
    """
    head = data[:HEAD_BYTES] if is_html else b""
    declared = EncodingDetector.find_declared_encoding(head, is_html=True, search_entire_document=True)
    labels = (charset, "utf-8", declared or "", "windows-1252")
    # Labels mean what they mean to a browser, to which `iso-8859-1` is Windows-1252.
    encodings = [found.codec_info.name for label in labels if (found := webencodings.lookup(label))]
    if not data:
        return ""
    return UnicodeDammit(data, user_encodings=[*encodings, "latin-1"]).unicode_markup or ""
