"""Which moment of a study is shared, and when a later one takes its place.

A snapshot holds no measurements. It lists its recordings under pseudonyms, and its figures are worked out
from the store each time. If one of those recordings is erased or changed, the snapshot can no longer be
shown, and nothing is until the study as it then is may be published.
"""

import time
from dataclasses import dataclass, replace

import msgspec
import numpy as np
import pandas as pd

from core.base.columns import is_among
from core.base.plurals import counted
from core.recordings.labels.spotlight import SPOTLIGHT
from core.results.data import MEASURED, Data
from core.results.privacy import MIN_PEOPLE, NOT_YET, RECORDINGS, Clearance
from core.store.database import Store
from core.store.snapshots import pseudonyms_of, read_ledgers, read_snapshot, replace_snapshot
from core.store.tables import answers_table, recordings_table
from core.studies.study import Study
from core.workflows.readings import load_texts
from core.workflows.results import data_of
from core.workflows.sharing.audit import EVENTS, Audit, Pseudonyms, numbers
from core.workflows.sharing.keywords import clear_lists, clear_readers
from core.workflows.sharing.results import ResultFigures

# Every snapshot makes the next harder to clear, so while a study runs they are this share of people apart.
LEAST_CHANGE = 0.1
# A snapshot waits for its main figures, but not for ever. It waits for this many people if the last one
# lacked a figure too, and until the study has also doubled if the last one showed it.
LONGEST_WAIT_PEOPLE = 30
ATTEMPTS = 3


class Snapshot(msgspec.Struct, frozen=True):
    scored: list[int]  # the keys of the recordings that had been scored
    kept: list[int]  # those of them that were not excluded
    fingerprint: int  # of all that its figures are computed from
    main: list[str]  # the main figures that it shows
    clearance: Clearance


@dataclass(frozen=True, eq=False)
class Shared:
    data: Data  # with its clearance
    people_behind: int  # how many people have been added to the results, or taken out of them, since

    @property
    def status(self) -> str:
        """What is shared and how far behind it is, in sentences for the researcher."""
        clearance = self.data.clearance or Clearance()
        update = (
            f"They are updated once that would not tell about fewer than {MIN_PEOPLE} people."
            if self.data.study.may_grow
            else f"An update could tell about fewer than {MIN_PEOPLE} people, and no more will come while "
            "the study is closed. “Start afresh” brings them up to date."
        )
        if clearance.paused:
            return f"The shared figures are down: data behind them has been erased or changed. {update}"
        if clearance.taken_at is None:
            return NOT_YET
        shown = (
            f"The shared figures are those of {counted(self.data.people, 'participant')}, {clearance.as_of}."
        )
        if not self.people_behind:
            return f"{shown} They are up to date."
        behind = counted(self.people_behind, "person", "people")
        return f"{shown} They differ from your own by {behind} added or excluded since. {update}"


def publish(store: Store, study: Study) -> Shared:
    """What to show a stakeholder now. Whatever it may show is recorded as having been seen."""
    for _ in range(ATTEMPTS):
        stored = read_snapshot(store, study)
        shared, following = _Moment(store, study).shared(stored)
        if following is None or replace_snapshot(store, study, stored, *following):
            return shared
    return _Moment(store, study).nothing(paused=True)


def preview(store: Store, study: Study) -> Shared:
    """What `publish` would give, without counting it as seen."""
    return _Moment(store, study).shared(read_snapshot(store, study))[0]


def sharing_status(store: Store, study: Study) -> str:
    """The `status` of what `preview` would give. It is much quicker, since only main figures bear on that."""
    return _Moment(store, study, only_main=True).shared(read_snapshot(store, study))[0].status


def has_moved_on(store: Store, data: Data) -> bool:
    """Whether the researcher's unfiltered data has other recordings than the last snapshot. This is quick."""
    stored = read_snapshot(store, data.study)
    if stored is None:
        return False
    keys = Pseudonyms(pseudonyms_of(store, data.study)).label(data.recordings).key
    return set(keys.tolist()) != set(msgspec.msgpack.decode(stored, type=Snapshot).kept)


class _Moment:
    """The study as it is now. With `only_main`, a new snapshot lists no figures and cannot be stored."""

    def __init__(self, store: Store, study: Study, only_main: bool = False) -> None:
        self.store, self.study, self.only_main = store, study, only_main
        scored = recordings_table(store, study)
        self.pseudonyms = Pseudonyms(pseudonyms_of(store, study))
        self.scored = scored[self.pseudonyms.knows(scored)].reset_index(drop=True)
        self.labelled = self.pseudonyms.label(self.scored[["participant", "recording", "excluded"]])

    def shared(self, stored: bytes | None) -> tuple[Shared, tuple[bytes, bytes] | None]:
        """What to show and, if that is a new snapshot, its body and the ledgers to store."""
        last = msgspec.msgpack.decode(stored, type=Snapshot) if stored else None
        earlier = self._reproduce(last) if last else None
        if earlier and not self._is_due(earlier):
            return earlier, None
        audit = Audit(read_ledgers(self.store, self.study))
        data = self._data(self.scored)
        snapshot = self._take(data, audit, last)
        if snapshot is None:
            return earlier or self.nothing(paused=last is not None), None
        shared = Shared(replace(data, clearance=snapshot.clearance), people_behind=0)
        return shared, None if self.only_main else (msgspec.msgpack.encode(snapshot), audit.encode())

    def nothing(self, paused: bool) -> Shared:
        empty = replace(self._data(self.scored[:0]), clearance=Clearance(paused=paused))
        return Shared(empty, self.labelled.person[~self.labelled.excluded].nunique())

    def _reproduce(self, snapshot: Snapshot) -> Shared | None:
        """The snapshot's data, if the store still holds it all unchanged."""
        keys = self.labelled.key
        was_kept = keys.isin(np.array(snapshot.kept, np.uint64))
        was_scored = keys.isin(np.array(snapshot.scored, np.uint64))
        data = self._data(self.scored.assign(excluded=~was_kept)[was_scored])
        if self._fingerprint(data) != snapshot.fingerprint:
            return None
        changed = self.labelled.person[was_kept == self.labelled.excluded]
        return Shared(replace(data, clearance=snapshot.clearance), changed.nunique())

    def _is_due(self, earlier: Shared) -> bool:
        least = LEAST_CHANGE * earlier.data.people if self.study.may_grow else 0
        return earlier.people_behind >= max(MIN_PEOPLE, least)

    def _should_wait(self, main: dict[str, bool], last: Snapshot | None) -> bool:
        """Whether a snapshot that clears only some of its main figures should wait for more people.

        Totals that are published a few people apart can keep the comparisons from ever being cleared.
        """
        lacking = {name for name, cleared in main.items() if not cleared}
        now = self.labelled[~self.labelled.excluded]
        before = now.person[now.key.isin(np.array(last.kept if last else [], np.uint64))].nunique()
        newcomers = now.person.nunique() - before
        if RECORDINGS in lacking:
            return True
        if last and lacking.intersection(last.main):
            return newcomers < max(before, LONGEST_WAIT_PEOPLE)
        return bool(lacking) and self.study.may_grow and newcomers < LONGEST_WAIT_PEOPLE

    def _take(self, data: Data, audit: Audit, last: Snapshot | None) -> Snapshot | None:
        """A snapshot of this data, unless it should wait for more people."""
        if data.recordings.empty or data.set_aside:  # the second lasts only while it is scored again
            return None
        figures = ResultFigures(data, self.pseudonyms, audit)
        main = figures.clear_main()
        if self._should_wait(main, last):  # known before any text is read, which is slow
            return None
        texts = load_texts(self.store, self.study, recordings=data.recordings).texts
        main |= clear_readers(texts, self.pseudonyms, audit)
        if self._should_wait(main, last):
            return None
        if self.only_main:
            return Snapshot([], [], 0, [], Clearance(taken_at=time.time()))
        figures.clear_the_rest()
        figures.clear_maps(self.store)
        clear_lists(texts, self.pseudonyms, audit)
        completion = figures.clear_completion()
        return Snapshot(
            scored=self.labelled.key.tolist(),
            kept=self.labelled.key[~self.labelled.excluded].tolist(),
            fingerprint=self._fingerprint(data),
            main=[name for name, cleared in main.items() if cleared],
            clearance=Clearance(
                taken_at=time.time(),
                groupings=frozenset(audit.groupings),
                sets=frozenset(audit.sets),
                completion=completion,
            ),
        )

    def _data(self, scored: pd.DataFrame) -> Data:
        data = data_of(self.store, self.study, scored)
        return replace(data, participants=data.participants[self.pseudonyms.knows(data.participants)])

    def _fingerprint(self, data: Data) -> int:
        """A digest of everything in the analysed recordings that a shared figure depends on."""
        people = data.recordings.participant
        answers = answers_table(self.store, self.study)
        familiar = data.scored.participant[data.scored.familiar == 1].drop_duplicates()
        traits = data.traits[is_among(data.traits.index.to_series(), people)].astype("str").reset_index()
        # What a spotlight measured follows from the events, and older snapshots' digests are without it.
        measured = [name for name in MEASURED if name != SPOTLIGHT.name]
        tables = [
            data.recordings[["recording", "participant", "condition", "page", "model", *EVENTS]],
            data.slots[["recording", "slot", "basis", *measured]],
            # New fixations may leave the labels as they were.
            data.slots[["recording", "slot", "fixation_s"]].dropna(),
            answers[is_among(answers.participant, people)],
            familiar[is_among(familiar, people)].to_frame(),
            traits,
        ]
        return int(np.concatenate([numbers(table) for table in tables]).sum())
