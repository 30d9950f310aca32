"""How well a model agrees with a study's own labels, and rescaling it so that it predicts them."""

import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.agreement import Agreement
from core.attention.evaluation.model_errors import measure_errors
from core.attention.evaluation.out_of_fold import ESTIMATES
from core.attention.inference.cards import Calibration, fingerprints
from core.attention.inference.estimates import estimate
from core.attention.inference.model import Model, load_model
from core.attention.models.families import get_family
from core.attention.training.dataset import ALL_UNDER_SPOTLIGHT, judged
from core.attention.training.scaling import calibrated_out_of_fold, chained, fit_calibration, scaled_rows
from core.base.chunks import chunks
from core.base.columns import is_among
from core.base.errors import HeedlabError
from core.recordings.exposure import NO_IMPRESSION
from core.recordings.labels import SOURCES
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.tables import labelled_slots_table, recordings_table
from core.studies.study import Study
from core.workflows.library import add_model, check_name, choose_model, free_name, model_for, name_for

ESTIMATED_COLUMNS = [*ESTIMATES, "p_exposure", "basis", "reason"]  # those that depend on the model


def agreement(store: Store, study: Study, model: Model, label: str = "auto") -> Agreement:
    """The model's estimates beside the study's labels, for the participants that it has never seen."""
    recordings, slots = recordings_table(store, study), labelled_slots_table(store, study)
    if len(recordings) and recordings.under_spotlight.all():
        raise HeedlabError(ALL_UNDER_SPOTLIGHT)
    usable = ~recordings.excluded & (recordings.under_spotlight == 0)
    slots = slots[is_among(slots.recording, recordings.recording[usable])]
    label = _label_to_use(study, slots, model, label)
    slots = slots.assign(label=slots[label]).dropna(subset="label")
    slots = slots[judged(slots, label)]

    # Scoring noted whether its model knew a recording. Only those that another model scored are read again.
    is_current = recordings.model == model.version
    familiar = set(recordings.participant[is_current & (recordings.familiar == 1)])
    fresh = []
    for chunk in chunks(load_recordings(store, study, recordings.recording[~is_current].tolist(), bare=True)):
        familiar |= {recording.participant for recording in chunk if model.has_seen(recording)}
        if again := [recording for recording in chunk if recording.participant not in familiar]:
            fresh.append(estimate(model, again))
    if fresh:
        slots = _with_estimates(slots, pd.concat(fresh))

    slots = slots[~slots.reason.isin(NO_IMPRESSION)].reset_index(drop=True)
    known = is_among(slots.participant, familiar)
    unseen = slots[~known].astype({"label": int})
    needs_box = get_family(model.card.family).needs_box(model.card.settings)
    # A slot that the model should have estimated and could not gets the mean, so that it is not let off.
    unscored = (unseen.reason != "") & (unseen.box_left.notna() | (not needs_box))
    p = unseen.p_noticed.mask(unscored, unseen.label.mean())
    seconds = unseen.attention_s.mask(unscored, unseen.attention_s.mean())
    return Agreement(
        label,
        unseen.assign(p_noticed=p, score=p, attention_s=seconds, scorable=~unscored),
        slots.recording[known].nunique(),
    )


def _with_estimates(slots: pd.DataFrame, estimates: pd.DataFrame) -> pd.DataFrame:
    """The slots, with these estimates in place of the stored ones."""
    slots, estimates = (rows.set_index(["recording", "slot"]) for rows in (slots, estimates))
    is_replaced = slots.index.isin(estimates.index)
    slots.loc[is_replaced, ESTIMATED_COLUMNS] = estimates.loc[slots.index[is_replaced], ESTIMATED_COLUMNS]
    return slots.reset_index()


def _label_to_use(study: Study, slots: pd.DataFrame, model: Model, wish: str) -> str:
    """The source of labels that was asked for. For `auto`, the model's own if the study has it, or any."""
    held = [source for source in SOURCES if slots[source].notna().any()]
    for source in (model.card.label, *held) if wish == "auto" else (wish,):
        if source in held:
            return source
    lacking = "labels" if wish == "auto" else f"{wish} labels"
    has = f"It has: {', '.join(held)}." if held else "Ask about attention, or import fixations."
    raise HeedlabError(f"'{study.name}' has no {lacking}. {has}")


def recalibrate(store: Store, study: Study, label: str = "auto", name: str = "") -> str:
    """Rescale the study's model to its labels and fixations, keep that under a new name, and choose it."""
    name = name or free_name(store, f"{study.name}-calibrated")
    check_name(store, name)
    model = model_for(store, study)
    found = agreement(store, study, model, label)
    if found.obstacle:
        raise HeedlabError(found.obstacle)
    rows = found.predictions
    step, out_of_fold = fit_calibration(rows), calibrated_out_of_fold(rows)
    learned_from = load_recordings(store, study, rows.recording.unique().tolist(), bare=True)
    marks = [mark for recording in learned_from for mark in fingerprints(recording)]
    card = model.card
    source = f"{study.name} (simulated)" if study.simulated else study.name
    data = f"{source}: {scaled_rows(rows).sum():,} labelled slots"
    card = replace(
        card,
        label=found.label,
        credit=" ".join(dict.fromkeys([card.credit, study.credit])).strip(),
        simulated=card.simulated or study.simulated,
        calibration=chained(card.calibration or Calibration(1, 0), replace(step, data=data)),
        command=f"{card.command}\nheedlab models recalibrate --study {study.name} --label {found.label}",
        method=f"on {study.name}, with the scaling refitted in five folds by participant",
        results=found.results_after(name, out_of_fold, f"{name_for(study)}, before recalibration"),
        errors=measure_errors(out_of_fold),
        seen=" ".join([*card.seen.split(), *marks]),
    )
    add_model(store, name, load_model(model.onnx, card))
    choose_model(store, study, name)
    return name
