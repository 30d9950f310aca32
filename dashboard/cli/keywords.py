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
    from core.workflows.keyword_comparison import MethodScore


def keywords(
    file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FILE]",
            help="A PDF, DOCX, Markdown, HTML or plain text, or many texts as CSV, JSON Lines or a folder. "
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
            help="For tfidf: CSV, JSON Lines or a folder of texts to take document frequencies from. "
            "Default: FILE if it has ten texts or more, else general text.",
        ),
    ] = None,
    weights: Annotated[bool, typer.Option("--weights", help="Also print each keyword's weight.")] = False,
    against: Annotated[
        Path | None,
        typer.Option(metavar="LIST", help="Score each method against the keyword list in this file."),
    ] = None,
    evaluate: Annotated[
        bool,
        typer.Option("--evaluate", help="Score each method against the `keywords` of FILE's own records."),
    ] = False,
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
    if study is None:
        about_reading = {
            "--reader": reader,
            "--count-parked": count_parked,
            f"--method {method}": not methods.method(method).text,
        }
        for flag, is_given in about_reading.items():
            if is_given:
                raise HeedlabError(f"{flag} is about how a text was read, so it needs --study NAME.")
    if study is not None and (against or evaluate):
        raise HeedlabError("--against and --evaluate score a FILE. The Keywords page evaluates a study.")
    texts: Texts = file or []
    if str(file) == "-":
        texts = read_entries(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "Standard input", part)
    options: dict[str, Any] = {"unit": unit, "top": top, "corpus": corpus, "part": part}
    if against or evaluate:
        from core.workflows.keyword_comparison import compare_methods

        _print(_score_lines(compare_methods(texts, against, language=language, **options)))
        return
    if study is None:
        rankings = find_keywords(texts, method=method, language=language, **options)
    else:
        from core.workflows.study_keywords import study_keywords

        rankings = study_keywords(
            open_store(data, database),
            study,
            matching=texts,
            method=method,
            reader=reader,
            count_parked=count_parked,
            note=partial(typer.echo, err=True),
            **options,
        )
    _print([line for ranking in rankings for line in _lines(ranking.id, ranking.keywords, weights)])


def _print(lines: list[str]) -> None:
    """As UTF-8, whatever the terminal's own encoding can hold."""
    typer.echo("".join(f"{line}\n" for line in lines).encode(errors="backslashreplace"), nl=False)


def _score_lines(scores: "list[MethodScore]") -> list[str]:
    """A table with tabs between its cells. The matching keywords are named if there is only one text."""
    lines = ["method\ttexts\tmatches\tprecision\trecall\tf\tmatched"]
    for score in scores:
        measures = [f"{measure:.3f}" for measure in (score.precision, score.recall, score.f)]
        matched = "; ".join(score.matches) if len(score.by_text) == 1 else ""
        lines.append(
            "\t".join([score.method, str(len(score.by_text)), str(len(score.matches)), *measures, matched])
        )
    return lines


def _lines(name: Any, found: "list[Keyword]", weights: bool) -> list[str]:
    """A keyword a line for a single text, which has no name, and else one line of JSON."""
    if name is None:
        return [f"{keyword.text}\t{keyword.weight:.6g}" if weights else keyword.text for keyword in found]
    record = {"id": name, "keywords": [keyword.text for keyword in found]}
    if weights:
        record["weights"] = [float(f"{keyword.weight:.6g}") for keyword in found]
    return [json.dumps(record, ensure_ascii=False)]
