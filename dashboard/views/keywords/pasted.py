"""Keywords of any text that is pasted or uploaded, scored against the user's own list. Nothing is stored."""

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from core.base.plurals import counted
from core.keywords.document import Document, Unit
from core.keywords.files import SUFFIXES, SourceText, read_entries, typed_entry
from core.keywords.languages import LANGUAGES
from core.keywords.matching import Match, match_list
from core.keywords.methods import METHODS, TEXT_METHODS
from core.keywords.methods.tfidf import Corpus
from core.keywords.ranking import rank_text
from core.keywords.scores import MEASURES
from core.workflows.keywords import corpus_for
from dashboard import state, widgets
from dashboard.views.keywords.rankings import METHODS_HELP, NO_TERMS, show_rankings, unit_and_top

MAX_SHOWN_CHARACTERS = 1_000_000
MAX_UPLOAD_MB = 50
KEPT_S = 3600  # how long an upload's texts stay in memory
FORMATS = "PDF, DOCX, Markdown, HTML or plain text, or many texts as CSV or JSON Lines"
LIST_HELP = (
    "Separate them with commas, semicolons or lines. Each method is then scored against them. "
    "A file of many texts can bring a list for each, in a column called `keywords`."
)
SCORES_HELP = (
    "**Precision** is the share of a method’s keywords that are on your list, **recall** the share of your "
    "list that it found, and **F** a balance of the two. Capitals and word endings do not matter. Phrases "
    "must match whole, and among words a listed phrase counts as its words."
)


def show_pasted() -> None:
    left, right = st.columns([3, 2])
    text = left.text_area(
        "Paste any text",
        height=230,
        placeholder="An abstract, an article, a report…",
        key="pasted-text",
        persist_state="session",
    )
    with right:
        about = f"{FORMATS}. A file takes the place of the pasted text."
        upload = _uploader("Or choose a file", "pasted-file", about)
        typed_list = st.text_area(
            "Your own keywords (optional)",
            height=100,
            help=LIST_HELP,
            key="pasted-list",
            persist_state="session",
        )
    is_asked = st.button("Find keywords", type="primary")  # leaving a field for the button sends its text
    with st.container(horizontal=True, vertical_alignment="bottom"):
        entries = _entries(upload) if upload else [typed_entry(text, "The pasted text")]
        entry = _text_picker(entries, upload.file_id) if upload else entries[0]
        unit, top = unit_and_top()
        language = st.selectbox(
            "Language",
            [None, *LANGUAGES],
            format_func=lambda name: (name or "detect").title(),
            width=150,
            key="pasted-language",
            persist_state="session",
        )
        with st.popover("Your corpus"):
            others = _uploader(
                "CSV or JSON Lines with a `text` in each row",
                "pasted-corpus",
                "TF-IDF then compares the text with your own texts, in place of general text.",
            )
    if not upload and not text.strip():
        if is_asked:
            st.info("Paste a text or choose a file first.")
        return
    if len(entry.text) > MAX_SHOWN_CHARACTERS:
        limit = f"{MAX_SHOWN_CHARACTERS:,} characters"
        st.error(f"This page takes a text of up to {limit}. For more, run `heedlab keywords FILE`.")
        return
    document = entry.document(language)
    if not document.first:
        st.info(NO_TERMS)
        return
    source = others or upload
    corpus = _corpus(source.file_id, bool(others), document.language.name, source) if source else None
    _show_keywords(document, unit, top, corpus, typed_list.strip() or entry.own_list)


def _uploader(label: str, key: str, about: str) -> UploadedFile | None:
    return state.upload(label, key, type=SUFFIXES, help=about, max_upload_size=MAX_UPLOAD_MB)


@st.cache_resource(
    max_entries=4,
    ttl=KEPT_S,
    show_spinner="Reading the file…",
    hash_funcs={UploadedFile: lambda f: f.file_id},
)
def _entries(upload: UploadedFile) -> list[SourceText]:
    return read_entries(upload.getvalue(), upload.name)


@st.cache_resource(max_entries=2, ttl=KEPT_S, show_spinner="Counting the corpus’s words…")
def _corpus(file_id: str, was_chosen: bool, language: str, _upload: UploadedFile) -> Corpus | None:
    """The corpus that the user chose, or else their own texts if those are enough to be one."""
    entries = _entries(_upload)
    return corpus_for(entries, entries if was_chosen else None, language)


def _text_picker(entries: list[SourceText], file_id: str) -> SourceText:
    if len(entries) == 1:
        return entries[0]

    def label(row: int) -> str:
        return f"{entries[row].id}: {entries[row].text[:60]}"

    row = st.selectbox(
        f"Text (of {len(entries):,})",
        range(len(entries)),
        format_func=label,
        key=f"pasted-row-{file_id}",
        persist_state="session",
    )
    return entries[row]


def _show_keywords(document: Document, unit: Unit, top: int, corpus: Corpus | None, own_list: str) -> None:
    ranked = {method: rank_text(document, method, unit, top, corpus) for method in TEXT_METHODS}
    scores = {method: match_list(document, ranked[method], own_list, unit) for method in ranked if own_list}
    if scores:
        with st.card("Each method against your list", help=SCORES_HELP, height="content"):
            _show_scores(scores, unit)
    with st.card("Keywords by each method", help=METHODS_HELP, height="content"):
        size = f"{counted(len(document.words), 'word')} in {document.language.name.title()}"
        against = f"your corpus of {counted(corpus.size, 'text')}" if corpus else "general text"
        st.caption(f"{size}. TF-IDF compares them with {against}.")
        show_rankings(ranked, "keywords", matched={method: score.matches for method, score in scores.items()})


def _show_scores(scores: dict[str, Match], unit: Unit) -> None:
    st.caption(f"Your list has {counted(scores['heedlab'].wanted, f'distinct {unit}')}.")
    table = pd.DataFrame(
        {
            "method": METHODS[method].title,
            "matches": len(score.matches),
            "precision": score.precision,
            "recall": score.recall,
            "f": score.f,
            "matched": ", ".join(score.matches),
        }
        for method, score in scores.items()
    )
    shares = {name: st.column_config.NumberColumn(name.title(), format="percent") for name in MEASURES}
    titles = {"method": "Method", "matches": "Matches", "matched": "Which"}
    widgets.table(table, "keyword-scores", titles | shares)
