"""Texts as users bring them: one in a document, or many in JSON Lines, a CSV file or a folder."""

import json
import re
from collections.abc import Iterator
from html import unescape
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from core.base.errors import HeedlabError
from core.base.prose import PROSE_SUFFIXES, Prose, looks_like_html, read_prose
from core.keywords.document import Document, analyse

MAX_FILE_BYTES = 200 * 2**20
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv")
SUFFIXES = (*PROSE_SUFFIXES, *JSON_SUFFIXES, *TABLE_SUFFIXES)
LIST_FIELDS = ("keywords", "keyphrases", "author_keywords")  # where a record keeps its own keyword list

_LIST_HEADING = re.compile(r'(?:^|[,;\t])[" ]*key ?(?:word|phrase)s?[" ]*(?:[,;\t]|\r?$)', re.I | re.M)
_OPENS_AS_JSON = re.compile(r'\s*(?:```\w*\s*)?(?:\[\s*)?\{\s*"')
_BETWEEN_RECORDS = re.compile(r"(?:[\s,\[\]\ufeff\x1a]|```\w*)*+")
# Abstracts from publishers' feeds keep some of their markup. The first group's tags may stand within a word.
_LEFTOVER_TAG = re.compile(
    r"</?(?:(i|b|em|strong|sub|sup)|a|p|br|div|span|ul|ol|li|h[1-6]|jats:\w+)(?: [^<>]*\"| ?/)?>"
)


class SourceText(NamedTuple):
    """One text, not yet analysed."""

    id: Any  # as in the file; None where the file is one text
    text: str
    place: str  # where it came from, for messages
    own_list: str = ""  # the keywords that came with it, as typed

    def document(self, language: str | None) -> Document:
        try:
            return analyse(self.text, language)
        except HeedlabError as error:
            raise HeedlabError(f"{self.place}: {error}") from error


def typed_entry(text: str, place: str, part: str = "") -> SourceText:
    """A text that was typed or pasted. Of HTML, only the prose is kept."""
    return _single_entry(Prose(text, looks_like_html(text)), place, part)


def entries_at(path: Path, part: str = "") -> list[SourceText]:
    """The texts of a file, or of every file in a folder. In a folder, a file's name is its text's id."""
    if not path.is_dir():
        return read_entries(_file_bytes(path), str(path), part)
    inside = (file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file())
    files = [file for file in inside if not any(name.startswith(".") for name in file.parts)]
    if not files:
        raise HeedlabError(f"The folder {path} holds no files.")
    return [
        entry._replace(id=file.as_posix()) if entry.id is None else entry
        for file in files
        for entry in entries_at(path / file, part)
    ]


def _file_bytes(path: Path) -> bytes:
    """The file's bytes, or enough of them to show that it is over the limit."""
    try:
        with path.open("rb") as opened:
            return opened.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise HeedlabError(f"{path} cannot be read: {error.strerror}.") from error


def read_entries(data: bytes, name: str, part: str = "") -> list[SourceText]:
    """The texts of the file called `name`. `part` is a CSS selector, for HTML."""
    if len(data) > MAX_FILE_BYTES:
        raise HeedlabError(f"{name} is over the limit of {MAX_FILE_BYTES >> 20} MB. Split it.")
    suffix = PurePath(name).suffix.lower()
    if suffix in TABLE_SUFFIXES:
        records = _table_records(data, name)
    else:
        body, is_html = read_prose(data, name)
        if is_html or not (suffix in JSON_SUFFIXES or _OPENS_AS_JSON.match(body)):
            entry = _single_entry(Prose(body, is_html or looks_like_html(body)), name, part)
            if not entry.text.strip():
                raise HeedlabError(f"{name} holds no text.")
            return [entry]
        records = _json_records(body, name)
    if part:
        raise HeedlabError(f"{name} is not HTML, so it has no part to select.")
    entries = [_record_entry(record, f"{name}, line {line}") for line, record in records]
    if not entries:
        raise HeedlabError(f"{name} holds no text.")
    return entries


def list_in_file(path: Path) -> str:
    """The keyword list that a file holds, as if it had been typed. Of a table, its column of keywords."""
    data = _file_bytes(path)
    typed = _single_entry(read_prose(data, str(path)), str(path), "").text
    if path.suffix.lower() not in TABLE_SUFFIXES or not _LIST_HEADING.search(typed):
        return typed
    from core.base.tables import Column, read_table  # which imports pandas

    column = Column("keyword", ("keyphrase", *LIST_FIELDS), required=False)
    return "\n".join(read_table(data, str(path), [column])["keyword"])


def _single_entry(prose: Prose, place: str, part: str) -> SourceText:
    if prose.is_html:
        from core.studies.texts import page_text  # plain text is spared the import of the HTML parser

        return SourceText(None, page_text(prose.body, part), place)
    if part:
        raise HeedlabError(f"{place} is not HTML, so it has no part to select.")
    return SourceText(None, prose.body, place)


def _table_records(data: bytes, name: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each row and its line. Rows are numbered from 1 where the table has no `id`."""
    from core.base.tables import Column, read_table  # which imports pandas

    text = Column("text", ("abstract", "body", "content"), required=False)  # so that a cell may be empty
    table = read_table(data, name, [text, Column("title", required=False)])
    if "text" not in table:
        raise HeedlabError(f"{name} has no column called 'text' or 'abstract'.")
    for number, (line, row) in enumerate(zip(table.index, table.to_dict("records"), strict=True), 1):
        record = {str(heading): cell for heading, cell in row.items()}
        yield line, record | {"id": row.get("id") or number, "text": "", "abstract": row["text"]}


def _json_records(text: str, name: str) -> Iterator[tuple[int, Any]]:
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


def _record_entry(record: Any, place: str) -> SourceText:
    """The record's `text`, or else its `title` and `abstract` as one text."""
    given = record.items() if isinstance(record, dict) else ()
    fields = {key.strip().lower(): value for key, value in given}
    if fields.get("id") is None or not fields.keys() & {"text", "title", "abstract"}:
        raise HeedlabError(f"{place}: each record needs `id`, and either `text` or `title` and `abstract`.")
    names = ["text"] if fields.get("text") else ["text", "title", "abstract"]
    texts = [fields[name] for name in names if fields.get(name) is not None]
    if not all(isinstance(text, str) for text in texts):
        raise HeedlabError(f"{place}: `text`, `title` and `abstract` must be strings.")
    text = _LEFTOVER_TAG.sub(lambda tag: "" if tag[1] else " ", ". ".join(filter(None, texts)))
    listed = next(filter(None, map(fields.get, LIST_FIELDS)), "")
    own_list = "\n".join(map(str, listed)) if isinstance(listed, list) else str(listed)
    return SourceText(fields["id"], unescape(text), place, own_list)
