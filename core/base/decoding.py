"""Turning a user's file into text."""

from bs4.dammit import UnicodeDammit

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
    """What a file is, in words, if it is one that people bring in place of text or HTML; else ""."""
    return next((kind for start, kind in _NOT_TEXT.items() if data.startswith(start)), "")


def decode(data: bytes, is_html: bool = False) -> str:
    """By its byte-order mark, else as UTF-8, else by the charset that a page declares or as Windows-1252."""
    encodings = ["utf-8"] if is_html else ["utf-8", "windows-1252"]
    return (data and UnicodeDammit(data, user_encodings=encodings, is_html=is_html).unicode_markup) or ""
