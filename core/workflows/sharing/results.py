"""The figures of the Results and Auctions pages that a snapshot tries to clear, the most important first."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import compress

import pandas as pd

from core.attention.inference.gaze_map import gaze_points, has_gaze_map, has_gaze_points
from core.attention.inference.model import Model
from core.base.chunks import chunks
from core.base.columns import is_among, places_among
from core.recordings.basis import CURSOR
from core.recordings.labels import SOURCES
from core.recordings.spotlight import SPOTLIGHT_NUMBERS
from core.results.beside_labels import compared_with_labels
from core.results.completion import completion
from core.results.correction import LEAST_LABELLED_PEOPLE, correcting_labels
from core.results.data import MEASURED, Data
from core.results.layers import GAZE, Mapped
from core.results.maps import known_layers, usable_points
from core.results.measures import focus
from core.results.privacy import (
    COMPARED,
    CORRECTING,
    CURSOR_ADDS,
    ESTIMATED,
    EVERY_SLOT,
    MIN_PEOPLE,
    RECOGNITION,
    RECORDINGS,
    SERVED,
    Tally,
    trait_column,
)
from core.results.recognition_answers import analysed_answers
from core.store.database import Store
from core.store.recordings import load_recordings
from core.studies.quality import FLAGS
from core.studies.study import Study
from core.workflows.auctions import EVIDENCE
from core.workflows.library import model_for
from core.workflows.maps import map_purpose, sample_for
from core.workflows.sharing.audit import EVENTS, Audit, Pseudonyms, numbers
from core.workflows.sharing.seconds import clear_seconds

NOTICED = ["p_noticed", *SOURCES]
# The shares of a ledger that lesser figures may fill. The rest is kept for later snapshots' main figures.
LESSER_ROOM, FILTERED_ROOM = 0.4, 0.2
MOST_MAP_VIEWS = 25  # each takes a reading of its recordings


class ResultFigures:
    def __init__(self, data: Data, pseudonyms: Pseudonyms, audit: Audit) -> None:
        self.data, self.pseudonyms, self.audit = data, pseudonyms, audit
        self.recordings = pseudonyms.label(data.recordings)
        slots = pseudonyms.label(data.slots)
        self.every_slot = slots.assign(key=numbers(slots[["key", "slot"]]), **{EVERY_SLOT: True})
        about = self.every_slot.loc[focus(data)[0].index]
        person = places_among(about.participant, data.traits.index)
        traits = {trait_column(str(name)): groups.array.take(person) for name, groups in data.traits.items()}
        marks = {COMPARED: compared_with_labels(data), ESTIMATED: about.p_noticed.notna()}
        self.focus = about.assign(**traits, **marks)
        self.filters: list[str] = []
        self._parts_tried: set[tuple[str, ...]] = set()

    def clear_main(self) -> dict[str, bool]:
        """The totals, and the comparisons of formats, conditions and creatives. Tells which were cleared."""
        outcomes = {RECORDINGS: self._clear_recordings()}
        if not outcomes[RECORDINGS]:
            return outcomes
        one_kind = self.focus.format.nunique() == self.focus.condition.nunique() == 1
        known = [quantity for quantity in MEASURED if self.focus[quantity].notna().any()]
        lacking = set()
        for columns in ([], ["format"], ["condition"], *([["format", "title"]] if one_kind else [])):
            for quantity in [SERVED, *known]:
                cleared = outcomes[" by ".join([quantity, *columns])] = self._clear(quantity, *columns)
                if not cleared:
                    lacking.add(quantity)
        if not self.data.recognition.empty:
            outcomes[RECOGNITION] = self._clear_recognition()
        if self.data.study.may_grow:
            self.audit.reserved = lacking
        return outcomes

    def clear_the_rest(self) -> None:
        """Traits, filters, single slots and attentive seconds."""
        self.audit.room = LESSER_ROOM
        self._clear_parts_of_estimates()
        self._clear_view()
        for trait in self.data.traits:
            for quantity in NOTICED:
                self._clear(quantity, trait_column(str(trait)))
        self._clear_slots()
        for column in ("condition", "page"):
            if self._clear_recordings(*self.filters, column):
                self.filters.append(column)
        self.audit.room = FILTERED_ROOM
        for count in range(1, len(self.filters) + 1):
            self._clear_view(*self.filters[:count])
            self._clear_slots(*self.filters[:count])
        self._clear_parts_of_estimates()
        for trait in self.data.traits:  # groups are compared within conditions
            for quantity in NOTICED:
                self._clear(quantity, trait_column(str(trait)), "condition")
        self.audit.room = LESSER_ROOM
        clear_seconds(self.audit, self.data, self.focus, self.filters, partial(self._clear, SERVED))

    def clear_completion(self) -> Tally | None:
        scored = self.data.scored
        verdicts = pd.Series(numbers(scored[["recording", "excluded", "decision", *FLAGS]]), scored.index)
        of_each = verdicts.groupby(scored.participant).sum()
        people = self.pseudonyms.label(self.data.participants, "participant")
        people = people.assign(verdicts=of_each.reindex(people.participant, fill_value=0).to_numpy())
        if not self.audit.admit("completion", people, ["status", "verdicts"]):
            return None
        section = completion(self.data, by_condition=False)
        tables = {
            title: {str(c): table[c].tolist() for c in table} for title, table in section.tables.items()
        }
        return Tally(section.sentences, tables)

    def clear_maps(self, store: Store) -> None:
        """Each layer for all recordings, then for each condition and page that can be chosen."""
        model = cache(partial(model_for, store, self.data.study))
        views = list(self._map_views())[:MOST_MAP_VIEWS]
        layers = [layer for layer in known_layers(self.data) if layer != GAZE or has_gaze_map(model())]
        samples = {layer: [sample_for(view, layer) for view in views] for layer in layers}
        on_map = _on_maps(store, self.data.study, model, samples)
        for layer in layers:
            for sample in samples[layer]:
                mapped = sample[is_among(sample.recording, on_map[layer])]
                self.audit.admit_set(map_purpose(layer), mapped, EVENTS)

    def _map_views(self) -> Iterator[pd.DataFrame]:
        yield self.recordings
        for columns in (["condition"], ["page"], ["condition", "page"]):
            if set(columns) <= set(self.filters) and all(self.recordings[c].nunique() > 1 for c in columns):
                for _, rows in self.recordings.groupby(columns):
                    if len(rows) >= MIN_PEOPLE:
                        yield rows

    def _clear_view(self, *filters: str) -> None:
        """The sections that compare formats and conditions, under these filters."""
        for columns in ([], ["format"], ["condition"]):
            for quantity in (*MEASURED, *SPOTLIGHT_NUMBERS):
                self._clear(quantity, *filters, *columns)
        if "page" not in filters:  # a page filter changes which slots are compared
            for quantity in NOTICED:
                self._clear(quantity, *filters, "format", COMPARED)

    def _clear_slots(self, *filters: str) -> None:
        """Single slots: the ads for the answer and for auctions, and then all of them."""
        for quantity in (*NOTICED, *SPOTLIGHT_NUMBERS):
            self._clear(quantity, *filters, "format", "title")
            self._clear(quantity, *filters, "format", "title", EVERY_SLOT)
        for quantity in EVIDENCE.values():
            self._clear(quantity, *filters, "format", "title", "slot")
        self._clear("p_noticed", *filters, "format", "title", "slot", EVERY_SLOT)
        self._clear("clicked", *filters, "format", "slot", ESTIMATED)

    def _clear_parts_of_estimates(self) -> None:
        """Wherever estimates may be shown: what the cursor adds, and the correction by labels.

        Each of these is about only some of a group's people, who must be enough by themselves.
        """
        groupings = [sorted(by) for quantity, by in self.audit.groupings if quantity == "p_noticed"]
        for by in sorted(groupings, key=lambda by: (len(by), by)):
            if {COMPARED, "slot"} & set(by) or tuple(by) in self._parts_tried:
                continue
            self._parts_tried.add(tuple(by))
            has_others = len(self.every_slot) > len(self.focus)
            rows = self.every_slot if EVERY_SLOT in by and has_others else self.focus
            by_cursor = rows[(rows.basis == CURSOR) & rows.p_exposure.notna()]
            if len(by_cursor):
                self.audit.admit_grouping(CURSOR_ADDS, by_cursor, ["p_noticed", "p_exposure"], by)
            labelled = rows[correcting_labels(self.data, rows).notna()]
            if self.data.estimator and labelled.person.nunique() >= LEAST_LABELLED_PEOPLE:
                quantities = (self.data.estimator.label, "p_noticed")
                if all(self.audit.admit(quantity, labelled, [quantity], by) for quantity in quantities):
                    self.audit.groupings.add((CORRECTING, frozenset(by)))

    def _clear_recognition(self) -> bool:
        """The hits and the false alarms of each creative, for the whole study."""
        answers = self.pseudonyms.label(analysed_answers(self.data), "creative")
        return self.audit.admit_grouping(RECOGNITION, answers, ["said_seen"], by=["creative", "was_shown"])

    def _clear_recordings(self, *columns: str) -> bool:
        return self.audit.admit_grouping(RECORDINGS, self.recordings, EVENTS, columns)

    def _clear(self, quantity: str, *columns: str) -> bool:
        """A rate also tells for how many slots it is known, so the slots served must be cleared with it."""
        rows = self.every_slot if EVERY_SLOT in columns else self.focus
        by = sorted({*columns, EVERY_SLOT} if len(rows) == len(self.every_slot) else set(columns))
        if (quantity, frozenset(by)) in self.audit.groupings:
            return True
        if quantity == SERVED:
            return self.audit.admit_grouping(SERVED, rows, [], by)
        served_by = [column for column in columns if column not in (COMPARED, ESTIMATED)]
        known = rows.loc[rows[quantity].notna(), ["key", "person", "under_spotlight", quantity, *by]]
        return self._clear(SERVED, *served_by) and self.audit.admit_grouping(quantity, known, [quantity], by)


def _on_maps(
    store: Store, study: Study, model: Callable[[], Model], samples: dict[str, list[pd.DataFrame]]
) -> dict[str, list[str]]:
    """For each layer, which of the sampled recordings would add anything to its maps, by name."""
    wanted = {layer: set(pd.concat(views).recording) for layer, views in samples.items()}
    on_map: dict[str, list[str]] = {layer: [] for layer in samples}
    for some in chunks(load_recordings(store, study, set().union(*wanted.values()), bare=True)):
        mapped = Mapped(some, lambda one: gaze_points(model(), one))
        for layer, names in wanted.items():
            if layer == GAZE:  # asking whether there would be any gaze is far quicker than estimating it
                on_map[layer] += [r.name for r in some if r.name in names and has_gaze_points(model(), r)]
            else:
                on_map[layer] += [r.name for r in compress(some, usable_points(mapped, layer)[1])]
    return on_map
