"""Attaching an eye tracker's export to a participant's recordings, and taking it away again."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.recordings.eye_trackers.export import GazeExport
from core.recordings.eye_trackers.gaze import Gaze
from core.recordings.eye_trackers.layouts import read_exports
from core.recordings.eye_trackers.lining_up import Given, line_up
from core.recordings.recording import Recording
from core.store.database import Store
from core.store.gaze import Sitting, attached_gaze, set_gaze, sitting_of
from core.store.recordings import load_recordings
from core.store.tables import participants_table, recordings_table
from core.studies.study import Study
from core.workflows.scoring import score_pending

HAS_ITS_OWN = "It was imported with fixations of its own."
LINED_UP_BY = {"cursor": "the cursor", "clicks": "clicks", "clock": "the clock", "given": "your figures"}
FIT_COLUMNS = (
    *("Participant", "Recording", "Eye tracker", "Lined up by", "Matched", "Error (px)", "Start (s)"),
    *("Left", "Top", "Zoom", "Fixations", "Tracked (%)"),
)


@dataclass(frozen=True)
class Attachment:
    """What came of attaching an export. Both dictionaries are by the recording's name."""

    participant: str
    attached: dict[str, Gaze]
    refused: dict[str, str]  # the reason

    @property
    def sentence(self) -> str:
        total = len(self.attached) + len(self.refused)
        return f"Attached fixations to {len(self.attached)} of {total} recordings of {self.participant}."

    @property
    def fits(self) -> pd.DataFrame:
        return _fit_table((self.participant, name, gaze) for name, gaze in self.attached.items())

    @property
    def warnings(self) -> list[str]:
        return [f"Not attached to {reason}" for reason in reasons(self.refused)]


@dataclass(frozen=True)
class Attachments:
    """What came of attaching exports to whomever they fit."""

    found: list[Attachment]
    fits: pd.DataFrame  # as `fits_in` gives, with the `File` that each came from
    unused: Counter[str]  # for each file, how many of its runs of the eye tracker were attached to nobody

    @property
    def sentence(self) -> str:
        recordings = counted(sum(len(one.attached) for one in self.found), "recording")
        return f"Attached fixations to {recordings} of {counted(len(self.found), 'participant')}."

    @property
    def warnings(self) -> list[str]:
        unused = [
            f"{file} has {counted(runs, 'run')} of the eye tracker that went to nobody. "
            "Attach it to one person to see why."
            for file, runs in self.unused.items()
        ]
        return [*(warning for one in self.found for warning in one.warnings), *unused]


def attach(
    store: Store, study: Study, who: str, files: Sequence[Path], given: Given | None = None
) -> Attachment:
    """Attach the fixations in these files to each of a participant's recordings that they line up with.

    `who` is a name or a platform ID. A recording that does not line up stays as it was. If none does, the
    error gives the reasons.
    """
    score_pending(store, study)
    sitting = sitting_of(store, study, who)
    if not sitting.started_at:
        raise HeedlabError(f"{sitting.participant} has no recordings yet.")
    recordings = list(load_recordings(store, study, sitting.started_at, bare=True))
    outcomes = line_up(recordings, read_exports(files), sitting.started_at, given or Given())
    attachment = _attachment(sitting, recordings, outcomes)
    if not attachment.attached:
        raise HeedlabError(" ".join(["Nothing was attached.", *reasons(attachment.refused)]))
    set_gaze(store, study, attachment.attached)
    return attachment


def pages_of(store: Store, study: Study, who: str) -> list[str]:
    """The names of a participant's recordings, in the order in which `Given` takes their starts."""
    return list(sitting_of(store, study, who).started_at)


def attach_to_all(
    store: Store, study: Study, files: Sequence[Path], screen: tuple[float, float] | None = None
) -> Attachments:
    """Find whose each run of the eye tracker in these files is, by the mouse alone, and attach it to them."""
    score_pending(store, study)
    exports, given = read_exports(files), Given(screen=screen)
    found: list[Attachment] = []
    source: dict[str, GazeExport] = {}  # by the recording's name
    for who in recordings_table(store, study).participant.unique():
        sitting = sitting_of(store, study, who)
        recordings = list(load_recordings(store, study, sitting.started_at, bare=True))
        outcomes: dict[str, Gaze | str] = {}
        # People mostly come in the order of the runs, so the first run that is left is mostly the right one.
        for export in sorted(exports, key=set(source.values()).__contains__):
            its = line_up(recordings, [export], sitting.started_at, given)
            fitted = [name for name, one in its.items() if isinstance(one, Gaze) and name not in source]
            if fitted:
                outcomes = its | {name: one for name, one in outcomes.items() if name in source}
                source |= dict.fromkeys(fitted, export)
                if all(name in source for name in its):
                    break
        if (attachment := _attachment(sitting, recordings, outcomes)).attached:
            found.append(attachment)
    if not found:
        raise HeedlabError(
            "Nothing was attached, because nobody's mouse fits. Attach to one person to see why."
        )
    set_gaze(store, study, {name: gaze for one in found for name, gaze in one.attached.items()})
    fits = _fit_table((one.participant, *its) for one in found for its in one.attached.items())
    fits = _with_ids(store, study, fits).assign(File=[source[name].file for name in fits.Recording])
    return Attachments(found, fits, Counter(one.file for one in exports if one not in source.values()))


def _attachment(
    sitting: Sitting, recordings: Sequence[Recording], outcomes: dict[str, Gaze | str]
) -> Attachment:
    """The outcomes of lining up, less those of recordings that were imported with fixations."""
    own = [one.name for one in recordings if one.fixations and one.name not in sitting.attached]
    outcomes = outcomes | dict.fromkeys(own, HAS_ITS_OWN)
    attached = {name: one for name, one in outcomes.items() if isinstance(one, Gaze)}
    refused = {name: one for name, one in outcomes.items() if isinstance(one, str)}
    return Attachment(sitting.participant, attached, refused)


def detach(store: Store, study: Study, who: str) -> None:
    """Delete the fixations that were attached to a participant, and the labels that came from them."""
    score_pending(store, study)  # scoring that is under way elsewhere would write the labels back
    sitting = sitting_of(store, study, who)
    if not sitting.attached:
        raise HeedlabError(f"No fixations are attached to {sitting.participant}.")
    set_gaze(store, study, dict.fromkeys(sitting.attached))


def reasons(refused: dict[str, str]) -> list[str]:
    """Each reason once, after the recordings that it holds for."""
    return [
        f"{', '.join(name for name in refused if refused[name] == reason)}: {reason}"
        for reason in dict.fromkeys(refused.values())
    ]


def fits_in(store: Store, study: Study) -> pd.DataFrame:
    """A row for each of the study's recordings that has fixations attached, with how it was lined up."""
    fits = _fit_table(attached_gaze(store, study))
    return _with_ids(store, study, fits) if len(fits) else fits


def _with_ids(store: Store, study: Study, fits: pd.DataFrame) -> pd.DataFrame:
    """The fits with a first column `ID`, if any of these people came with one. A lab knows them by it."""
    id_by_name = participants_table(store, study).set_index("participant").external_id
    ids = fits.Participant.map(id_by_name).fillna("")
    return fits.assign(ID=ids)[["ID", *fits.columns]] if (ids != "").any() else fits


def _fit_table(attached: Iterable[tuple[str, str, Gaze]]) -> pd.DataFrame:
    rows = [
        (
            participant,
            recording,
            gaze.tracker,
            LINED_UP_BY[gaze.fit.by],
            f"{gaze.fit.matched} of {gaze.fit.compared}" if gaze.fit.compared else None,
            None if gaze.fit.error_px is None else round(gaze.fit.error_px, 1),
            round(gaze.fit.offset_ms / 1000, 2),
            *_window_cells(gaze),
            len(gaze.fixations),
            round(100 * gaze.tracked_share),
        )
        for participant, recording, gaze in attached
    ]
    return pd.DataFrame(rows, columns=list(FIT_COLUMNS))


def _window_cells(gaze: Gaze) -> tuple[str, str, float | None]:
    """The window's left, top and zoom. Shares of a screen of unknown size give no zoom."""
    window = gaze.fit.window
    if gaze.in_pixels:
        return f"{window.left:z.0f} px", f"{window.top:z.0f} px", round(window.scale_x, 3)
    return f"{window.left:z.1%}", f"{window.top:z.1%}", None
