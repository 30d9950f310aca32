"""`heedlab keywords`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from core.base.errors import HeedlabError
from core.keywords import methods
from dashboard.cli.options import Data, Database, open_store

if TYPE_CHECKING:
    from core.keywords.ranking import Keyword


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
            "Default: FILE if it has ten texts or more, else general text.",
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
    from core.keywords.files import MAX_FILE_BYTES, read_entries
    from core.workflows.keywords import Texts, find_keywords

    if file is None and study is None:
        raise HeedlabError("Give a FILE, or --study NAME.")
    if study is None and (reader or count_parked or not methods.method(method).text):
        wanted = "--reader" if reader else "--count-parked" if count_parked else f"--method {method}"
        raise HeedlabError(f"{wanted} is about how a text was read, so it needs --study NAME.")
    texts: Texts = file or []
    if str(file) == "-":
        texts = read_entries(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input", part)
    options: dict[str, Any] = {"method": method, "unit": unit, "top": top, "corpus": corpus}
    if study is None:
        rankings = find_keywords(texts, language=language, part=part, **options)
    else:
        from core.workflows.study_keywords import study_keywords

        rankings = study_keywords(
            open_store(data, database),
            study,
            matching=texts,
            part=part,
            reader=reader,
            count_parked=count_parked,
            note=partial(typer.echo, err=True),
            **options,
        )
    lines = [line for ranking in rankings for line in _lines(ranking.id, ranking.keywords, weights)]
    typer.echo("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"), nl=False)


def _lines(name: Any, found: "list[Keyword]", weights: bool) -> list[str]:
    if name is None:
        return [f"{keyword.text}\t{keyword.weight:.6g}" if weights else keyword.text for keyword in found]
    record = {"id": name, "keywords": [keyword.text for keyword in found]}
    if weights:
        record["weights"] = [float(f"{keyword.weight:.6g}") for keyword in found]
    return [json.dumps(record, ensure_ascii=False)]
