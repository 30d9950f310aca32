"""The study's factors: what varies, and whether between participants or within each of them."""

from functools import partial

import streamlit as st

from core.base.names import free_name
from core.recordings.recording import slot_kind
from core.results.words import kind_title
from core.studies.design_data import data_of
from core.studies.factors import CONDITION, Factor, Level
from core.studies.references import known_names
from core.studies.stimuli import possible_ads
from core.studies.stimuli.variant import EVERY_AD
from dashboard.views.builder import planning
from dashboard.views.builder.draft import Data, Draft, identity, key_of
from dashboard.views.builder.fields import Fields
from dashboard.widgets import plain


def show(draft: Draft) -> None:
    factors = draft.data["factors"]
    st.caption(
        "A factor is something that you vary, and each of its levels changes the page in its own way. "
        "Every combination of levels is a condition, and they all end up equally full."
    )
    if not factors:
        st.info("Nothing varies yet, so everyone sees the pages as they are.")
    for number, factor in enumerate(factors, 1):
        with st.container(border=True, key=f"factor-{number}"):
            _factor(Fields(draft, factor))
    Fields(draft, draft.data).button("Add a factor", "add", partial(_add_factor, factors))
    planning.show_advice(draft.design)
    planning.show(draft)


def _add_factor(factors: list[Data]) -> None:
    name = free_name("factor", [factor["name"] for factor in factors]) if factors else CONDITION
    factors.append(data_of(Factor(name=name, levels=(Level(name="a"), Level(name="b"))), defaults=True))


def _factor(fields: Fields) -> None:
    draft, factor = fields.draft, fields.part
    with st.container(horizontal=True, vertical_alignment="bottom"):
        fields.text("name", "Factor", width=220, help="Its name in Results and in exports.")
        fields.tick(
            "within",
            "Each participant meets every level",
            width="stretch",
            help="The factor then varies within participants, and Latin squares balance pages and order. "
            "Otherwise each participant is given one level.",
        )
        fields.button(
            "Remove factor", "delete", partial(draft.data["factors"].remove, factor), type="tertiary"
        )
    # Only one factor can say which ad stays, so the others are not asked.
    showing = [other for other in draft.data["factors"] if any(level["show"] for level in other["levels"])]
    ads = _ads(draft) if factor in showing or not showing else []
    for level in factor["levels"]:
        with st.container(horizontal=True, vertical_alignment="bottom", key=f"row-{identity(level)}"):
            _level(Fields(draft, level), factor["levels"], ads)
    fields.button("Add a level", "add", partial(_add_level, draft, factor["levels"]), type="tertiary")


def _add_level(draft: Draft, levels: list[Data]) -> None:
    """Where the other levels each show one ad, the new one shows the next."""
    shown = {level["show"] for level in levels} - {None}
    unused = [slot for slot in _ads(draft) if slot not in shown] if shown else []
    name = free_name("level", [level["name"] for level in levels])
    levels.append(data_of(Level(name=name, show=next(iter(unused), None)), defaults=True))


def _level(fields: Fields, levels: list[Data], ads: list[str]) -> None:
    level = fields.part
    labels = "visible" if level is levels[0] else "collapsed"
    fields.text("name", "Level", width=220, label_visibility=labels)
    if ads:
        titles = {slot: f"Only {slot} ({kind_title(slot_kind(slot)).lower()})" for slot in ads}
        fields.choice(
            "show", "Shows", {"": "Every ad"} | titles, blank=None, width=300, label_visibility=labels
        )
    with st.popover("More" if ads else "Changes", key=key_of(level, "more")):
        _rarer_settings(fields)
    st.caption(plain(_summary(level)), width="stretch")
    fields.button(
        "Remove", "delete", partial(levels.remove, level), type="tertiary", disabled=len(levels) < 2
    )


def _rarer_settings(fields: Fields) -> None:
    draft = fields.draft
    pages = draft.design.stimuli
    slots = list(dict.fromkeys(slot for page in pages for slot in page.slot_names()))
    if slots:
        kinds = list(dict.fromkeys(map(slot_kind, slots)))
        fields.several(
            "remove",
            "Removes",
            [EVERY_AD, *kinds, *slots],
            placeholder="Nothing",
            help="`ads` is every ad, and a name without a number is every slot of that kind.",
        )
    fields.several(
        "stimuli",
        "Only these pages",
        known_names(draft.data["stimuli"]),
        placeholder="Any page",
        help="If the levels have versions of the same pages, list them in the same order. "
        "Nobody then sees two versions of one page.",
    )
    creatives = known_names(draft.data["creatives"])
    fillable = dict.fromkeys(slot for page in pages for slot in page.slots_to_fill())
    if creatives:
        for slot in fillable | fields.part["creatives"]:
            _creative(fields, slot, creatives)
    elif fillable:
        st.caption("To put a creative in a slot, first upload it under **Creatives**.")


def _creative(fields: Fields, slot: str, creatives: list[str]) -> None:
    level = fields.part
    key = key_of(level, f"creative-{slot}")

    def fill() -> None:
        level["creatives"].pop(slot, None)
        if st.session_state[key]:
            level["creatives"][slot] = st.session_state[key]

    st.session_state[key] = level["creatives"].get(slot)
    st.selectbox(
        f"Creative in {plain(slot)}",
        creatives,
        None,
        key=key,
        placeholder="The page's own",
        on_change=fields.draft.change,
        args=(fill,),
    )


def _summary(level: Data) -> str:
    """The settings that are folded away, in a few words."""
    sentences = [f"Puts {name} in {slot}." for slot, name in level["creatives"].items()]
    if level["remove"]:
        sentences.append(f"Removes {', '.join(level['remove'])}.")
    if level["stimuli"]:
        sentences.append(f"Only {', '.join(level['stimuli'])}.")
    return " ".join(sentences)


def _ads(draft: Draft) -> list[str]:
    return sorted({slot for page in draft.design.stimuli for slot in possible_ads(page)})
