"""`heedlab keywords`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from core.base.errors import HeedlabError
from core.keywords import methods
from dashboard.cli.options import Data, Database, open_store

if TYPE_CHECKING:
    from core.keywords.files import Entry
    from core.keywords.ranking import Keyword
    from core.keywords.study import StudyText

OWN_CORPUS = 10  # a file with this many texts is its own corpus for TF-IDF


def keywords(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="A text, an HTML page, or JSON Lines with `id` and either `text` or `title` and `abstract`. "
            "`-` is standard input. With --study, it picks the study's text that has the same words.",
        ),
    ] = None,
    method: Annotated[
        str, typer.Option(metavar="|".join(methods.METHODS), help="The paper's two methods need --study.")
    ] = "heedlab",
    unit: Annotated[Literal["word", "phrase"], typer.Option(help="What a keyword is.")] = "word",
    top: Annotated[int, typer.Option(min=1, metavar="N", help="How many keywords for each text.")] = 10,
    language: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="FILE's language, such as german or de. Default: detected."),
    ] = None,
    part: Annotated[str, typer.Option(metavar="SELECTOR", help="Only this part of an HTML page.")] = "",
    corpus: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="For tfidf: JSON Lines or a folder of texts to take document frequencies from. "
            f"Default: FILE if it has {OWN_CORPUS} texts or more, else general text.",
        ),
    ] = None,
    weights: Annotated[bool, typer.Option("--weights", help="Also print each keyword's weight.")] = False,
    study: Annotated[
        str | None, typer.Option(metavar="NAME", help="Rank this study's texts, from its readers.")
    ] = None,
    reader: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --study: one participant or recording.")
    ] = None,
    count_parked: Annotated[
        bool, typer.Option("--count-parked", help="With --study: count a parked pointer, as the paper did.")
    ] = False,
    data: Data = None,
    database: Database = None,
) -> None:
    """Find the keywords of texts, alone or from how a study's participants read them."""
    from core.keywords import languages
    from core.keywords.methods.tfidf import Corpus
    from core.keywords.ranking import rank_text

    methods.method(method)
    if language:
        languages.language(language)
    if file is None and study is None:
        raise HeedlabError("Give a FILE, or --study NAME.")
    if study is None and (reader or count_parked or not methods.method(method).text):
        wanted = "--reader" if reader else "--count-parked" if count_parked else f"--method {method}"
        raise HeedlabError(f"{wanted} is about how a text was read, so it needs --study NAME.")
    if corpus and method != "tfidf":
        raise HeedlabError("--corpus gives TF-IDF its document frequencies, so it needs --method tfidf.")

    entries = _read(file, part) if file else []
    others = list(_read_corpus(corpus)) if corpus else entries if len(entries) >= OWN_CORPUS else []
    frequencies = (
        Corpus(entry.document(language) for entry in others) if others and method == "tfidf" else None
    )
    if study is None:
        ranked = [(e.id, rank_text(e.document(language), method, unit, top, frequencies)) for e in entries]
    else:
        from core.keywords.reading_ranking import rank

        ranked = []
        for text, row in _readers(_study_texts(study, entries, data, database), reader):
            readings = text.readings.with_parked() if count_parked else text.readings
            ranked.append((text.name, rank(readings, method, unit, top, row, frequencies)))
    lines = [line for name, found in ranked for line in _lines(name, found, weights)]
    typer.echo("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"), nl=False)


def _lines(name: Any, found: "list[Keyword]", weights: bool) -> list[str]:
    if name is None:
        return [f"{keyword.text}\t{keyword.weight:.6g}" if weights else keyword.text for keyword in found]
    record = {"id": name, "keywords": [keyword.text for keyword in found]}
    if weights:
        record["weights"] = [float(f"{keyword.weight:.6g}") for keyword in found]
    return [json.dumps(record, ensure_ascii=False)]


def _read(file: Path, part: str = "") -> "list[Entry]":
    from core.keywords.files import MAX_FILE_BYTES, read_entries

    if str(file) == "-":
        return read_entries(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input", part)
    with file.open("rb") as opened:
        return read_entries(opened.read(MAX_FILE_BYTES + 1), str(file), part)


def _read_corpus(path: Path) -> "Iterator[Entry]":
    files = sorted(file for file in path.rglob("[!.]*") if file.is_file()) if path.is_dir() else [path]
    if not files:
        raise HeedlabError(f"The corpus {path} holds no files.")
    for file in files:
        yield from _read(file)


def _study_texts(
    name: str, entries: "list[Entry]", data: Path | None, database: str | None
) -> "list[StudyText]":
    from core.store.studies import get_study
    from core.workflows.readings import load_texts
    from core.workflows.scoring import score_pending

    store = open_store(data, database)
    score_pending(store, get_study(store, name))
    loaded = load_texts(store, get_study(store, name))
    if not loaded.texts:
        raise HeedlabError(" ".join(loaded.problems) or f"The study '{name}' has no texts to read.")
    for problem in loaded.problems:
        typer.echo(problem, err=True)
    if not entries:
        return loaded.texts
    given = [
        entry.document(text.readings.document.language.name) for entry in entries for text in loaded.texts
    ]
    wanted = {tuple(filter(None, document.terms)) for document in given}
    if texts := [
        text for text in loaded.texts if tuple(filter(None, text.readings.document.terms)) in wanted
    ]:
        return texts
    raise HeedlabError(f"No text of '{name}' has the words of FILE. Leave FILE out to rank all of its texts.")


def _readers(texts: "list[StudyText]", reader: str | None) -> "list[tuple[StudyText, int | None]]":
    if reader is None:
        for text in texts:
            if not text.readings.moved.any():
                typer.echo(f"No reader has moved the pointer on '{text.name}' yet.", err=True)
        return [(text, None) for text in texts]
    theirs: list[tuple[StudyText, int | None]] = [
        (text, int(row))
        for text in texts
        for row in text.readers.index[
            (text.readers.participant == reader) | (text.readers.recording == reader)
        ]
    ]
    if not theirs:
        raise HeedlabError(f"The study has no reading by '{reader}', or it is excluded.")
    return theirs
