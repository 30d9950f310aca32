"""Reading the rows that a study's results are computed from."""

import math
from dataclasses import replace

import pandas as pd

from core.attention.inference.estimates import PREDICTED, TOO_SHORT
from core.base.columns import is_among, places_among
from core.recordings.exposure import NO_IMPRESSION
from core.recordings.spotlight import SPOTLIGHT_NUMBERS
from core.results.data import MEASURED, NO_CONDITION, Data, titled
from core.results.recognition_answers import recognition_answers
from core.results.traits import DEVICES, group_traits, with_devices
from core.store.database import Store
from core.store.files import pictured_recordings
from core.store.schema import SLOT_NUMBERS
from core.store.studies import get_design
from core.store.tables import answers_table, participants_table, recordings_table, slots_table
from core.studies.design import Design
from core.studies.factors import factor_columns
from core.studies.layouts import layouts
from core.studies.stimuli.image import WHOLE_PICTURE
from core.studies.study import Study
from core.workflows.estimators import estimator_of

_SLOT_COLUMNS = ["recording", "participant", "slot", "kind", "is_ad", "basis", "sticky", "p_exposure"]


def load_data(store: Store, study: Study, with_slots: bool = True) -> Data:
    """The study as it is now. Most of its rows are slots, and without them `slots` is empty."""
    return data_of(store, study, recordings_table(store, study), with_slots)


def data_of(store: Store, study: Study, scored: pd.DataFrame, with_slots: bool = True) -> Data:
    """The study as it would be if these rows of its `recordings_table` were all that it had."""
    scored = scored.reset_index(drop=True)
    if (scored.condition != "").any():
        scored["condition"] = scored.condition.replace("", NO_CONDITION)
    scored["pictured"] = is_among(scored.recording, pictured_recordings(store, study))
    scored["page"] = scored.stimulus.mask(scored.pictured & (scored.stimulus == ""), scored.recording)
    recordings = scored[~scored.excluded]
    slots, version, set_aside = _of_one_model(_impressions(store, study, recordings, with_slots))
    design_ids = sorted({int(i) for i in scored.design_id.dropna().unique()} | {study.design_id or 0})
    designs = [get_design(store, design_id) for design_id in design_ids if design_id]
    answers = answers_table(store, study)
    traits = with_devices(group_traits(answers, scored.participant, designs), scored)
    participants = participants_table(store, study)
    recognition = recognition_answers(answers, designs)
    slots = titled(
        _with_creatives(slots, dict(zip(filter(None, design_ids), designs, strict=True))), study.slot_names
    )
    data = Data(study, participants, scored, recordings, slots, traits, recognition, layouts(*designs))
    return replace(
        data, estimator=estimator_of(store, study, version) if version else None, set_aside=set_aside
    )


def _impressions(store: Store, study: Study, recordings: pd.DataFrame, with_slots: bool) -> pd.DataFrame:
    """The slots that were served in these recordings, with the recordings' columns that results group by."""
    columns = [*_SLOT_COLUMNS, *MEASURED, *SPOTLIGHT_NUMBERS, "attention_s", "fixation_s"]
    empty = () if (recordings.under_spotlight == 1).any() else SPOTLIGHT_NUMBERS  # these need not be read
    numbers = [name for name in columns if name in SLOT_NUMBERS and name not in empty]
    slots = slots_table(store, study, None if with_slots else [], numbers)
    slots = slots.assign(**dict.fromkeys(empty, math.nan))
    its_recording = places_among(slots.recording, recordings.recording)
    is_served = (slots.slot != WHOLE_PICTURE) & ~slots.reason.isin(NO_IMPRESSION)
    is_kept = is_served.to_numpy() & (its_recording >= 0)
    slots = slots[columns].assign(too_short=slots.reason == TOO_SHORT)[is_kept]
    about = ["condition", "page", "under_spotlight", "model", *factor_columns(recordings), "design_id"]
    shown = recordings[about].assign(device=recordings.pointer.map(DEVICES)).take(its_recording[is_kept])
    return pd.concat([slots.reset_index(drop=True), shown.reset_index(drop=True)], axis="columns")


def _with_creatives(slots: pd.DataFrame, designs: dict[int, Design]) -> pd.DataFrame:
    """Swap `design_id` for the name of the `creative` in each slot, or "" if the page's own ad stayed."""
    filled = [
        (float(design_id), condition, slot, creative.name)
        for design_id, design in designs.items()
        for condition, cell in design.cells.items()
        for slot, creative in cell.variant.creatives.items()
    ]
    if not filled:
        return slots.drop(columns="design_id").assign(creative="")
    keys = ["design_id", "condition", "slot"]
    joined = slots.merge(pd.DataFrame(filled, columns=[*keys, "creative"]), how="left", on=keys)
    return joined.drop(columns="design_id").fillna({"creative": ""})


def _of_one_model(slots: pd.DataFrame) -> tuple[pd.DataFrame, str, int]:
    """Keep only the estimates of the model that gave most of them.

    Returns the slots, that model's version, and the number of recordings whose estimates were taken out.
    A study holds two models' estimates only while it is being scored again.
    """
    versions = slots.model[slots.p_noticed.notna()].value_counts().sort_index()
    if versions.empty:
        return slots, "", 0
    version = str(versions.idxmax())
    if len(versions) == 1:
        return slots, version, 0
    other = (slots.model != version) & slots.p_noticed.notna()
    emptied = {column: slots[column].mask(other) for column in PREDICTED if column in slots}
    return (
        slots.assign(**emptied, basis=slots.basis.mask(other, "")),
        version,
        slots.recording[other].nunique(),
    )
