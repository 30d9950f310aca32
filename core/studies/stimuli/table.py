"""Built-in result pages as a table, with a row for each result, ad, product or paragraph of an answer."""

from collections.abc import Iterable

import pandas as pd
from msgspec.structs import asdict

from core.base.errors import HeedlabError
from core.base.names import loosely
from core.base.tables import Column, read_table
from core.studies.stimuli.built_in import DRAWINGS, paragraphs_of
from core.studies.stimuli.results import Listing, Product, ResultPage

KINDS = {"result": "results", "ad": "ads", "product": "products", "carousel": "carousel"}
ANSWER = "answer"  # the kind of a row that holds a paragraph of the generated answer, as its title
MAX_ROWS = 20_000

_COLUMNS = (
    Column("query", ("search",)),
    Column("kind", ("type",), required=False),
    Column("title", ("headline", "name")),
    Column("url", ("link", "address"), required=False),
    Column("snippet", ("description", "text"), required=False),
    Column("price", required=False),
    Column("shop", ("store", "seller"), required=False),
    Column("picture", ("image",), required=False),
)
_NAMES = [column.name for column in _COLUMNS]


def read_result_pages(data: bytes, name: str) -> list[ResultPage]:
    """A page for each query, in the table's order. The pages are yet to be named."""
    table = read_table(data, name, _COLUMNS).reindex(columns=_NAMES, fill_value="")
    if not 0 < len(table) <= MAX_ROWS:
        raise HeedlabError(f"{name} has {len(table):,} rows, and needs between 1 and {MAX_ROWS:,}.")
    pages: dict[str, dict[str, list]] = {}
    answers: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}  # rows that spell a query a little differently are on one page
    for line, row in table.to_dict("index").items():
        kind = row["kind"].lower().removesuffix("s") or "result"
        if kind not in (*KINDS, ANSWER):
            raise HeedlabError(
                f"{name}, line {line}: the kind '{row['kind']}' is none of {', '.join(KINDS)}, {ANSWER}."
            )
        query = spellings.setdefault(loosely(row["query"]), row["query"])
        if loosely(row["picture"]) in DRAWINGS:
            row["picture"] = loosely(row["picture"])
        page = pages.setdefault(query, {field: [] for field in KINDS.values()})
        if kind == ANSWER:
            answers.setdefault(query, []).extend(filter(None, (row["title"], row["snippet"])))
        else:
            part = Product if kind in ("product", "carousel") else Listing
            page[KINDS[kind]].append(part(**{field: row[field] for field in part.__struct_fields__}))
    return [
        ResultPage(
            name="",
            query=query,
            answer="\n\n".join(answers.get(query, ())),
            **{field: tuple(items) for field, items in page.items()},
        )
        for query, page in pages.items()
    ]


def result_table(pages: Iterable[ResultPage]) -> pd.DataFrame:
    rows = []
    for page in pages:
        for kind, field in KINDS.items():
            rows += [{"query": page.query, "kind": kind, **asdict(item)} for item in getattr(page, field)]
        rows += [{"query": page.query, "kind": ANSWER, "title": text} for text in paragraphs_of(page.answer)]
    return pd.DataFrame(rows, columns=_NAMES).fillna("")
