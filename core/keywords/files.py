"""Texts from a user's file: plain text, an HTML page, or JSON Lines."""

import json
import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from core.base.decoding import decode, other_format
from core.base.errors import HeedlabError
from core.keywords.document import Document, analyse

MAX_FILE_BYTES = 200 * 2**20
_HTML = re.compile(
    r"\s*<(?:!doctype|\?xml|!--|html|head|body|meta|div|p|h[1-6]|article|main)\b|\s*<!--", re.I
)
_JSON = re.compile(r'\s*(?:```\w*\s*)?(?:\[\s*)?\{\s*"')
# Abstracts from publishers' feeds keep some of their markup.
_LEFTOVER_TAG = re.compile(r"</?(?:(i|b|em|strong|sub|sup)|p|br|div|span|jats:\w+)(?: [^<>]*\"| ?/)?>")
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]\ufeff\x1a]|```\w*)*+")


class Entry(NamedTuple):
    id: Any  # as in the file; None where the file is one text
    text: str
    place: str  # for messages

    def document(self, language: str | None) -> Document:
        try:
            return analyse(self.text, language)
        except HeedlabError as error:
            raise HeedlabError(f"{self.place}: {error}") from error


def typed_entry(text: str, place: str, part: str = "") -> Entry:
    """A text that was typed or pasted. Of HTML, only the prose is kept."""
    if _HTML.match(text):
        from core.studies.texts import page_text

        return Entry(None, page_text(text, part), place)
    if part:
        raise HeedlabError(f"{place} is not HTML, so it has no part to select.")
    return Entry(None, text, place)


def entries_at(path: Path, part: str = "") -> list[Entry]:
    """The texts of a file, or of every file in a folder. In a folder, a file's name is its text's id."""
    if not path.is_dir():
        with path.open("rb") as opened:
            return read_entries(opened.read(MAX_FILE_BYTES + 1), str(path), part)
    files = sorted(file for file in path.rglob("[!.]*") if file.is_file())
    if not files:
        raise HeedlabError(f"The folder {path} holds no files.")
    return [
        entry._replace(id=file.relative_to(path).as_posix()) if entry.id is None else entry
        for file in files
        for entry in entries_at(file, part)
    ]


def read_entries(data: bytes, name: str, part: str = "") -> list[Entry]:
    """The file's texts. Its kind is told by its ending or its start. `part` is a CSS selector, for HTML."""
    if len(data) > MAX_FILE_BYTES:
        raise HeedlabError(f"{name} is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    suffix = PurePath(name).suffix.lower()
    named_html = suffix in (".html", ".htm", ".xhtml")
    text = decode(data, named_html)
    kind = other_format(data)
    if kind or "\0" in text.rstrip("\0"):
        raise HeedlabError(f"{name} is {kind or 'not text'}. Save it as plain text in UTF-8, or as HTML.")
    if named_html or _HTML.match(text):
        from core.studies.texts import page_text

        entries = [Entry(None, page_text(text, part), name)]
    elif part:
        raise HeedlabError(f"{name} is not HTML, so it has no part to select.")
    elif suffix in (".jsonl", ".ndjson", ".json") or _JSON.match(text):
        entries = [_entry(record, f"{name}, line {line}") for line, record in _records(text, name)]
    else:
        entries = [Entry(None, text, name)]
    if not entries or (entries[0].id is None and not entries[0].text.strip()):
        raise HeedlabError(f"{name} holds no text.")
    return entries


def _records(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value and its line. An array of records, and records over several lines, are read too."""
    decoder = json.JSONDecoder(strict=False)
    line, start, end = 1, 0, 0
    while (between := _BETWEEN_RECORDS.match(text, end)) and between.end() < len(text):
        line += text.count("\n", start, between.end())
        start = between.end()
        try:
            record, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "it is too large").removesuffix(" at")
            raise HeedlabError(f"{name}, line {line}: this is not valid JSON ({cause}).") from error
        yield line, record


def _entry(record: Any, place: str) -> Entry:
    given = record.items() if isinstance(record, dict) else ()
    fields = {key.strip().lower(): value for key, value in given}
    names = [name for name in ("text", "title", "abstract") if name in fields]
    if fields.get("id") is None or not names:
        raise HeedlabError(f"{place}: each record needs `id`, and either `text` or `title` and `abstract`.")
    texts = [fields[name] for name in (["text"] if fields.get("text") else names) if fields[name] is not None]
    if not all(isinstance(text, str) for text in texts):
        raise HeedlabError(f"{place}: `text`, `title` and `abstract` must be strings.")
    text = _LEFTOVER_TAG.sub(lambda tag: "" if tag[1] else " ", ". ".join(filter(None, texts)))
    return Entry(fields["id"], unescape(text), place)
