"""The keyword methods. A new one is a file here and a line in the table."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from core.base.errors import HeedlabError


@dataclass(frozen=True)
class Method:
    """`text` and `reading` name functions as "module:function", which are imported when first used.

    The evaluation takes it that a reader's own ranking depends on no other reader, except in paper-multi.
    """

    title: str
    about: str
    text: str = ""  # (Document, Unit) -> Scores
    reading: str = ""  # (Readings, Unit, together) -> Weights


METHODS = {
    "heedlab": Method(
        "Heedlab",
        "What a model picks from the text, raised where readers lingered, went back or selected.",
        text="fitted:weigh",
        reading="blend:weigh",
    ),
    "paper": Method(
        "Paper",
        "He and Takaku's weight, from the pointer alone: dwell per character, passes and selections.",
        reading="paper:weigh",
    ),
    "paper-multi": Method(
        "Paper-multi",
        "The paper's multi-reader form, which raises terms in at least half of the readers' top 20.",
        reading="paper:weigh_multi",
    ),
    "tfidf": Method("TF-IDF", "Words that are frequent in this text and rare in others.", text="tfidf:weigh"),
    "textrank": Method(
        "TextRank", "Words that stand beside many other well-linked words.", text="textrank:weigh"
    ),
    "first": Method("First words", "The text's opening words, less stop words.", text="first:weigh"),
}
TEXT_METHODS = tuple(name for name, method in METHODS.items() if method.text)  # which need no readers


def method(name: str) -> Method:
    """The method with this name, or an error that lists the names."""
    if name not in METHODS:
        raise HeedlabError(f"There is no keyword method '{name}'. Choose from {', '.join(METHODS)}.")
    return METHODS[name]


def function(place: str) -> Callable[..., Any]:
    """The function that a Method names as "module:function"."""
    module, name = place.split(":")
    return getattr(import_module(f"{__name__}.{module}"), name)
