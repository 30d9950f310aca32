"""Editing a study's design, one change at a time.

A change goes into the study as soon as it makes a valid design. One that does not, such as a question with no
text yet, waits: it is stored and shown, but left out of what participants get, and it holds back no other.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec

from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.drafts import draft_version, read_draft, write_draft
from core.store.files import read_file
from core.store.studies import get_study
from core.studies.changes import (
    ABSENT,
    IDENTITY,
    KNOWN_AS,
    RANK,
    Data,
    Values,
    changed,
    identity,
    parts_of,
    tree_of,
    values_of,
)
from core.studies.design import Design
from core.studies.design_file import Package
from core.studies.editable import editable, edited_design, fill_in_defaults
from core.studies.readiness import problems
from core.studies.references import follow_names
from core.studies.study import Study
from core.workflows import building
from core.workflows.standing import standing_of

MOST_UNDONE = 20  # changes that can be taken back


class Waiting(msgspec.Struct, frozen=True):
    """A change that is not in the study yet."""

    before: Values  # what the study has in its place
    reason: str = ""


class Earlier(msgspec.Struct, frozen=True):
    """How things stood before a change."""

    before: Values
    waiting: list[Waiting]


class Stored(msgspec.Struct, frozen=True):
    """An editor's state, as the store keeps it between visits."""

    design_id: int | None  # of the study's design when this was stored
    values: Values
    waiting: list[Waiting]
    earlier: list[Earlier]


class Editor:
    """Edits one study's design, and keeps every change.

    `data` is the design as Build shows it, with the changes that wait. Edits alter it in place.
    `design` is what the study itself has.
    """

    def __init__(self, store: Store, study: Study) -> None:
        self.store, self.study = store, study
        self.design = building.design_of(store, study)
        self.data: Data = editable(self.design)
        self.files: dict[str, bytes] = {}  # those that the next change brings
        self.waiting: list[Waiting] = []  # oldest first
        self.earlier: list[Earlier] = []
        self._values = values_of(self.data)
        self._problems: list[str] | None = None
        self._version, body = read_draft(store, study)
        if body:
            stored = msgspec.json.decode(body, type=Stored)
            self.waiting, self.earlier = stored.waiting, stored.earlier
            self._show(stored.values)
            if stored.design_id != study.design_id:  # a command has loaded another design
                self._start_from(self.design)

    def read_file(self, name: str) -> bytes | None:
        return self.files.get(name) or read_file(self.store, self.study, name)

    def is_current(self, study: Study) -> bool:
        """Whether this is the study's latest draft, which it is not after a change in another tab."""
        is_same = (study.id, study.design_id) == (self.study.id, self.study.design_id)
        return is_same and draft_version(self.store, study) == self._version

    def obstacles(self) -> list[str]:
        """A sentence for each thing that keeps the study from opening."""
        if self._problems is None:
            self._problems = problems(self.design, self.read_file)
        reasons = [change.reason for change in self.waiting]
        no_room = standing_of(self.store, self.study).no_room
        return list(dict.fromkeys(filter(None, [*reasons, *self._problems, no_room])))

    def open(self) -> None:
        """Let participants in, unless they would get something other than what Build shows."""
        self._require_current()
        if self.waiting:
            raise HeedlabError(f"'{self.study.name}' cannot open yet.\n{self.waiting[0].reason}")
        building.open_study(self.store, self.study)

    def edit(self, change: Callable[[], object]) -> None:
        """Make a change to `data`, and keep it. One that raises HeedlabError changes nothing."""
        self._require_current()
        try:
            change()
            building.add_files(self.store, self.study, self.files)
        except HeedlabError:
            if values_of(self.data) != self._values:
                self._show(self._values)
            raise
        finally:
            self.files = {}
        follow_names(self.data)
        if before := self._note_change():
            self._wait(before)
            self._release()
            self._keep()

    def retry(self) -> None:
        """Try the waiting changes again, as when a study that refused them is no longer open."""
        were = self.waiting
        self._release()
        if self.waiting != were:
            self._keep()

    def undo(self) -> None:
        """Take back the last change, whether or not it went into the study."""
        self._require_current()
        if self.earlier:
            last = self.earlier[-1]
            values = self._values | last.before
            self._save(values, last.waiting)
            self.earlier, self.waiting = self.earlier[:-1], last.waiting
            self._show(values)
            self._release()
            self._keep()

    def drop(self, change: Waiting) -> None:
        """Give up a change that waits. This can be undone like any other."""
        self.edit(lambda: self._show(self._values | change.before, is_change=True))

    def replace(self, package: Package) -> None:
        """Put another design in place of this one. It can be undone."""
        self._require_current()
        self._revise(package)
        self._start_from(package.design)
        self._keep()

    def reword(self, new_texts: Callable[[Design], Design]) -> None:
        """Change the design's texts with a function that adds and removes no part. Waiting changes stay."""
        old, new = tree_of(_without(self._values, self.waiting)), editable(new_texts(self.design))
        new[IDENTITY] = identity(old)
        for old_part, new_part in zip(parts_of(old), parts_of(new), strict=True):
            new_part |= {note: value for note, value in old_part.items() if note.startswith("_")}
        old_values, new_values = values_of(old), values_of(new)
        # A text that a waiting change has altered keeps that change.
        reworded = {
            address: new_values[address]
            for address in changed(old_values, new_values)
            if old_values[address] == self._values.get(address)
        }
        self.edit(lambda: self._show(self._values | reworded, is_change=True))

    def _require_current(self) -> None:
        study = get_study(self.store, self.study.name)
        if not self.is_current(study):
            raise HeedlabError(
                "The design was changed elsewhere and is shown afresh. Make your change again."
            )
        self.study = study

    def _show(self, values: Values, is_change: bool = False) -> None:
        """Build `data` anew from these values. Each part keeps its notes, such as which page is chosen."""
        old_parts = {identity(part): part for part in parts_of(self.data)}
        self.data = tree_of(values)
        fill_in_defaults(self.data)
        for part in parts_of(self.data):
            notes = old_parts.get(identity(part), {}).items()
            part |= {
                name: note for name, note in notes if name[0] == "_" and not name.startswith((KNOWN_AS, RANK))
            }
        follow_names(self.data)
        self.shown_afresh()
        if not is_change:
            self._values = values_of(self.data)

    def shown_afresh(self) -> None:
        """Called when `data` has been built anew, so that whatever shows it can follow."""

    def _start_from(self, design: Design) -> None:
        self._show(values_of(editable(design)), is_change=True)
        self._note_change()
        self.waiting = []

    def _note_change(self) -> Values:
        """Remember how to undo what has changed in `data`, and give what was there before."""
        values = values_of(self.data)
        before, self._values = changed(self._values, values), values
        if before:
            self.earlier = [*self.earlier, Earlier(before, self.waiting)][-MOST_UNDONE:]
        return before

    def _wait(self, before: Values) -> None:
        """Queue a change. It becomes one with those that wait on any of the same settings."""
        related = [change for change in self.waiting if change.before.keys() & before.keys()]
        for change in related:
            before = before | change.before
        before = {address: old for address, old in before.items() if old != self._values.get(address, ABSENT)}
        self.waiting = [*(change for change in self.waiting if change not in related), Waiting(before)]

    def _release(self) -> None:
        """Put as many of the waiting changes into the study as will go, and note why the others will not."""
        while self.waiting:
            refused = []
            for change in self.waiting:
                others = [other for other in self.waiting if other is not change]
                try:
                    self._save(self._values, others)
                except HeedlabError as error:
                    refused.append(Waiting(change.before, str(error)))
                else:
                    self.waiting = others
                    break
            else:
                self.waiting = self._fewest_left(refused)
                return

    def _fewest_left(self, refused: list[Waiting]) -> list[Waiting]:
        """Try the refused changes all together, and then all but one, and give those that still wait.

        Changes that are refused one by one may be valid together, as when two names are swapped.
        """
        for left in [[], *([change] for change in refused)]:
            if len(refused) - len(left) < 2:  # each has been tried alone
                break
            with suppress(HeedlabError):
                self._save(self._values, left)
                return left
        return refused

    def _save(self, values: Values, left_out: Sequence[Waiting]) -> None:
        """Give the study these values, less the changes that are left out. Raises if that is not valid."""
        design = edited_design(tree_of(_without(values, left_out)), self.data)
        if design != self.design:
            self._revise(Package(design))

    def _revise(self, package: Package) -> None:
        building.revise(self.store, self.study, package)
        self.study, self.design, self._problems = get_study(self.store, self.study.name), package.design, None

    def _keep(self) -> None:
        stored = Stored(self.study.design_id, self._values, self.waiting, self.earlier)
        self._version = write_draft(self.store, self.study, msgspec.json.encode(stored).decode())


def _without(values: Values, changes: Sequence[Waiting]) -> Values:
    """The values as they would be if these changes had not been made."""
    for change in changes:
        values = values | change.before
    return values
