"""How well a model agrees with a study's own labels, and rescaling it so that it predicts them."""

import numpy as np
import pandas as pd
from msgspec.structs import replace

from core.attention.evaluation.agreement import Agreement
from core.attention.evaluation.out_of_fold import ESTIMATES, too_little
from core.attention.inference.cards import Calibration, fingerprints
from core.attention.inference.estimates import Model, calibrated, estimate, load_model
from core.attention.models.families import get_family
from core.attention.training.dataset import ALL_UNDER_SPOTLIGHT, judged
from core.attention.training.scaling import fit_scaling
from core.attention.training.splits import SPLITS, TEST
from core.base.chunks import chunks
from core.base.errors import HeedlabError
from core.recordings.exposure import NO_IMPRESSION
from core.recordings.labels import SOURCES
from core.store.database import Store
from core.store.recordings import load_recordings
from core.store.tables import recordings_table, slots_table
from core.studies.study import Study
from core.workflows.library import add_model, check_name, choose_model, free_name, model_for, name_for


def agreement(store: Store, study: Study, model: Model, label: str = "auto") -> Agreement:
    """The model's estimates beside the study's labels, for the participants that it has never seen."""
    recordings, slots = recordings_table(store, study), slots_table(store, study)
    if len(recordings) and recordings.under_spotlight.all():
        raise HeedlabError(ALL_UNDER_SPOTLIGHT)
    usable = ~recordings.excluded & (recordings.under_spotlight == 0)
    slots = slots[slots.recording.isin(recordings.recording[usable])]
    held = [kind for kind in SOURCES if slots[kind].notna().any()]
    kinds = [kind for kind in (model.card.label, *held) if kind in held and label in (kind, "auto")]
    if not kinds:
        has = f"It has: {', '.join(held)}." if held else "Ask about attention, or import fixations."
        raise HeedlabError(f"'{study.name}' has no {'' if label == 'auto' else label + ' '}labels. {has}")
    slots = slots.assign(label=slots[kinds[0]]).dropna(subset="label")
    slots = slots[judged(slots, kinds[0])].set_index(["recording", "slot"])

    stale = set(recordings.recording[recordings.model != model.version])
    marks: dict[str, tuple[str, str]] = {}
    familiar, fresh = set(), []
    for chunk in chunks(load_recordings(store, study, bare=True)):
        marks |= {recording.name: fingerprints(recording) for recording in chunk}
        familiar |= {r.participant for r in chunk if model.has_seen(r)}
        if again := [r for r in chunk if r.name in stale and r.participant not in familiar]:
            fresh.append(estimate(model, again).set_index(["recording", "slot"])[[*ESTIMATES, "reason"]])
    if fresh:
        estimates = pd.concat(fresh)
        rows = slots.index.isin(estimates.index)
        slots.loc[rows, estimates.columns] = estimates.loc[slots.index[rows]]

    slots = slots[~slots.reason.isin(NO_IMPRESSION)].reset_index()
    known = slots.participant.isin(familiar)
    unseen = slots[~known].astype({"label": int})
    needs_box = get_family(model.card.family).needs_box(model.card.settings)
    unscored = (unseen.reason != "") & (unseen.box_left.notna() | (not needs_box))
    p = unseen.p_noticed.mask(unscored, unseen.label.mean())
    seconds = unseen.attention_s.mask(unscored, unseen.attention_s.mean())
    return Agreement(
        kinds[0],
        unseen.assign(p_noticed=p, score=p, attention_s=seconds, scorable=~unscored),
        [mark for name in unseen.recording.unique() for mark in marks[name]],
        slots.recording[known].nunique(),
    )


def recalibrate(store: Store, study: Study, label: str = "auto", name: str = "") -> str:
    """Rescale the study's model to its labels, keep the result under a new name, and choose it."""
    name = name or free_name(store, f"{study.name}-calibrated")
    check_name(store, name)
    model = model_for(store, study)
    found = agreement(store, study, model, label)
    if found.obstacle:
        raise HeedlabError(found.obstacle)
    rows = found.predictions.dropna(subset="score")
    p, truth, scored = rows.p_noticed.to_numpy(), rows.label.to_numpy(), rows.scorable.to_numpy()
    # A slot that nobody could see gets 0 under any scaling, so it says nothing about the scaling.
    unseen = (p == 0) & (rows.in_view_s == 0).to_numpy()
    scaled = scored & ~unseen
    if shortage := too_little(rows[scaled]):
        raise HeedlabError(shortage)
    after = np.zeros(len(rows))
    for test in SPLITS["folds"].split(rows.participant.to_numpy(), truth, 0) == TEST:
        scaling = fit_scaling(p[~test & scaled], truth[~test & scaled])
        after[test & scaled] = calibrated(p[test & scaled], scaling)
        after[test & ~scored] = truth[~test].mean()
    out_of_fold = Agreement(found.label, rows.assign(p_noticed=after, score=after), [], 0)

    card, step = model.card, fit_scaling(p[scaled], truth[scaled])
    before = card.calibration or Calibration(1, 0)
    source = f"{study.name} (simulated)" if study.simulated else study.name
    data = f"{source}: {scaled.sum():,} labelled slots"
    card = replace(
        card,
        label=found.label,
        credit=" ".join(dict.fromkeys([card.credit, study.credit])).strip(),
        simulated=card.simulated or study.simulated,
        calibration=Calibration(
            step.slope * before.slope,
            step.slope * before.intercept + step.intercept,
            "; ".join(filter(None, [before.data, data])),
        ),
        command=f"{card.command}\nheedlab models recalibrate --study {study.name} --label {found.label}",
        method=f"on {study.name}, with the scaling refitted in {SPLITS['folds'].title}",
        results=out_of_fold.results(name) + found.results(f"{name_for(study)}, before recalibration"),
        seen=" ".join([*card.seen.split(), *found.marks]),
    )
    add_model(store, name, load_model(model.onnx, card))
    choose_model(store, study, name)
    return name
