"""`heedlab.open_study` and `heedlab.import_study`, and the study that they give."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Unpack

import numpy as np
import pandas as pd

from core.attention.evaluation.tables import results_table
from core.auctions.outcome import AUCTIONS, simulate
from core.auctions.replay import replay
from core.auctions.settings import AuctionSettings, replay_scenario, study_scenario
from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.keywords.document import Unit
from core.keywords.region_comparison import compare_regions
from core.recordings.eye_trackers.lining_up import Given
from core.recordings.reading_times import DEFAULT_THRESHOLDS, Thresholds
from core.results.data import narrow
from core.results.estimates import model_columns
from core.results.prices import checked_prices
from core.results.screenshots import open_screenshot
from core.store.database import Store
from core.store.studies import get_study
from core.studies.study import Study as StoredStudy
from core.workflows import calibration
from core.workflows.current_results import checked_filters, current_data
from core.workflows.exports import export_study, study_codebook, study_table
from core.workflows.eye_tracking import attach, attach_to_all, detach
from core.workflows.importing import import_path
from core.workflows.library import model_for, name_for
from core.workflows.paper import study_methods
from core.workflows.regions import study_regions
from core.workflows.screenshots import add_screenshot
from core.workflows.slot_names import name_slots
from core.workflows.study_ads import study_ads
from core.workflows.study_keywords import study_keywords
from heedlab.auctions import Auction, Bills, given_bids
from heedlab.inputs import PathLike, PathOrTable, as_file, as_optional_file, find_store, warn
from heedlab.results import Results
from heedlab.texts import keywords_table


class Study:
    """A study in a store. Each call reads it as it is at that moment, so it may still be collecting."""

    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        self.name = name
        self.simulated = get_study(store, name).simulated

    def __repr__(self) -> str:
        return f"<Study {self.name!r}{', simulated' if self.simulated else ''}>"

    def table(
        self,
        name: str,
        *,
        shortest_stay_ms: float = DEFAULT_THRESHOLDS.shortest_ms,
        longest_stay_ms: float = DEFAULT_THRESHOLDS.longest_ms,
        opening_words: int = DEFAULT_THRESHOLDS.opening_words,
    ) -> pd.DataFrame:
        """A tidy table of `heedlab export`, such as `participants`, `recordings`, `answers` or `slots`.

        Excluded recordings are in the table too, marked in the column `excluded`.

        Args:
            shortest_stay_ms: Reading times, in `words`, count the stays on a word longer than this.
            longest_stay_ms: They count only the stays that are shorter than this.
            opening_words: Reading begins when the pointer is first on one of these. With 0, at once.
        """
        thresholds = Thresholds(shortest_stay_ms, longest_stay_ms, opening_words)
        return study_table(self._store, self._as_stored(), name, thresholds)

    def regions(
        self,
        marks: str | None = None,
        *,
        shortest_stay_ms: float = DEFAULT_THRESHOLDS.shortest_ms,
        longest_stay_ms: float = DEFAULT_THRESHOLDS.longest_ms,
        opening_words: int = DEFAULT_THRESHOLDS.opening_words,
    ) -> pd.DataFrame:
        """The reading times of each marked region in each recording that is not excluded.

        `marks` has a line for each region, such as `verb: the horse [raced] past`. By default they are those
        saved on the Keywords page. The other arguments are those of `Study.table`.
        """
        table, notes = self._regions(marks, Thresholds(shortest_stay_ms, longest_stay_ms, opening_words))
        warn(notes)
        return table.assign(simulated=self.simulated)

    def compare_regions(
        self,
        measure: str = "total_ms",
        marks: str | None = None,
        *,
        shortest_stay_ms: float = DEFAULT_THRESHOLDS.shortest_ms,
        longest_stay_ms: float = DEFAULT_THRESHOLDS.longest_ms,
        opening_words: int = DEFAULT_THRESHOLDS.opening_words,
    ) -> pd.DataFrame:
        """The difference between each two conditions in each marked region, with its interval and test.

        `measure` is a column of `Study.regions`, such as `go_past_ms`. The other arguments are the same.
        """
        table, notes = self._regions(marks, Thresholds(shortest_stay_ms, longest_stay_ms, opening_words))
        warn(notes)
        _, tests = compare_regions(table, measure)
        return tests.assign(simulated=self.simulated)

    def attach_gaze(
        self,
        *exports: PathOrTable,
        participant: str | None = None,
        left: float | None = None,
        top: float | None = None,
        zoom: float | None = None,
        start: float | Sequence[float] = (),
        screen: tuple[float, float] | None = None,
    ) -> pd.DataFrame:
        """Attach an eye tracker's files, or a table of fixations, and give the table of fits.

        `participant` is a name or a platform ID. Without it, each person is found by the cursor or the
        clicks. The other arguments are the options of `heedlab gaze attach`, for files that lack those.
        """
        given = Given(left, top, zoom, np.ravel(start).tolist(), screen)
        if participant is None and given.window:
            raise HeedlabError("The window's figures and the start are for one person. Name the participant.")
        study = self._as_stored()
        with ExitStack() as stack:
            files = [stack.enter_context(as_file(export, "fixations")) for export in exports]
            outcome = (
                attach_to_all(self._store, study, files, screen)
                if participant is None
                else attach(self._store, study, participant, files, given)
            )
        warn(outcome.warnings)
        return outcome.fits

    def detach_gaze(self, participant: str) -> None:
        """Delete the fixations that were attached to a participant, and the labels that came from them."""
        detach(self._store, self._as_stored(), participant)

    def codebook(self) -> pd.DataFrame:
        """What each column of each table means, and the wording of each question."""
        return study_codebook(self._store, self._as_stored())

    def results(
        self,
        noticed: str = "",
        conditions: Sequence[str] = (),
        *,
        price: float | None = None,
        prices: Mapping[str, float] | None = None,
    ) -> Results:
        """The study's results, without its excluded recordings.

        Args:
            noticed: What counts as noticed: `estimate`, or a source of labels such as `reported` or `eye`.
                By default the one that the Results page starts on.
            conditions: Only these conditions. By default, all.
            price: The price of a thousand impressions. With it, the results say what attention costs.
            prices: Other prices for some formats, slots, creatives, pages or devices, by their names, such as
                `{"Native ad": 8}`.
        """
        data = current_data(self._store, self.name)
        wanted = [conditions] if isinstance(conditions, str) else conditions
        chosen = narrow(data, checked_filters(data, wanted, noticed))
        return Results.of(
            chosen, noticed, checked_prices(data, price, {} if prices is None else dict(prices))
        )

    def methods(self, noticed: str = "") -> str:
        """A paper's methods from the design and the data. `noticed` is as for `results`."""
        data = current_data(self._store, self.name)
        checked_filters(data, (), noticed)  # refuses a measure that the study lacks
        return study_methods(self._store, data, noticed)

    def export(self, out: PathLike, kind: str = "csv", *, noticed: str = "") -> list[Path]:
        """Write what `heedlab export` does, and return the files.

        Args:
            out: A folder or a .zip for tables, and a file for the other kinds.
            kind: `csv`, `parquet`, `paper`, `mousetrap` or `archive`.
            noticed: What an export for a paper is about, as for `results`.
        """
        return export_study(self._store, self._as_stored(), kind, Path(out).expanduser(), noticed=noticed)

    def name_slots(self, names: Mapping[str, str]) -> None:
        """Give slots the names that results, bills, replays and exports show, as in `{"ad:0": "Masthead"}`.

        An empty name takes a slot's name away. Slots that are not mentioned keep theirs.
        """
        name_slots(self._store, self._as_stored(), names)

    def add_screenshot(
        self, page: str, picture: PathLike, *, width: int | None = None, condition: str = ""
    ) -> None:
        """Draw a live page's maps and replays over a screenshot. Share links and reports show it too.

        Args:
            page: The page's name, as in the column `stimulus`.
            picture: A PNG, JPEG or WebP file that begins at the page's top left.
            width: How many CSS pixels of the page it spans. By default the width that fits the recordings.
            condition: Use it only for this condition.
        """
        file = Path(picture).expanduser()
        data = current_data(self._store, self.name)
        add_screenshot(self._store, data, page, open_screenshot(file, file.name), width, condition)

    def agreement(self, label: str = "auto") -> pd.DataFrame:
        """How well the study's model agrees with its own labels, beside exposure and hover time.

        There is a row for each predictor and `group` of slots. Compare only the rows of one group.

        Args:
            label: A source of labels, such as `reported` or `eye`. `auto` prefers the model's own.
        """
        study = self._as_stored()
        found = calibration.agreement(self._store, study, model_for(self._store, study), label)
        if found.obstacle:
            raise HeedlabError(found.obstacle)
        if found.left_out:
            warn([f"Left out {counted(found.left_out, 'recording')} by people whom the model has seen."])
        return results_table(found.results(name_for(study))).assign(simulated=self.simulated)

    def recalibrate(self, label: str = "auto", *, name: str = "") -> str:
        """Rescale the study's model to its labels, choose the result for the study, and return its name.

        Args:
            label: As for `Study.agreement`.
            name: What to call the new model. By default, the study's name and `-calibrated`.
        """
        return calibration.recalibrate(self._store, self._as_stored(), label, name)

    def keywords(
        self, *, method: str = "heedlab", unit: Unit = "word", top: int = 10, reader: str | None = None
    ) -> pd.DataFrame:
        """The keywords of the study's texts, from how all of its participants read them, or one `reader`.

        The table is like that of `heedlab.keywords`, and its `id` is the text's name.
        """
        notes: list[str] = []
        table = keywords_table(
            study_keywords(
                self._store, self.name, method=method, unit=unit, top=top, reader=reader, note=notes.append
            )
        )
        warn(notes)
        return table

    def auction(
        self,
        *,
        condition: str = "",
        group: str = "",
        kind: str = "",
        noticed: str = "",
        auctions: int = AUCTIONS,
        seed: int = 0,
        **settings: Unpack[AuctionSettings],
    ) -> Auction:
        """Like `heedlab.auction`, with the attention that this study's ads received.

        Args:
            condition: Only the impressions in this condition.
            group: Only those of these participants, such as `gender=female`.
            kind: Only this kind of ad, such as `native_ad`.
            noticed: `estimate` or `spotlight`, where the study has both.
        """
        _, ads, cautions = study_ads(self._store, self.name, condition, group, kind, noticed)
        warn(cautions)
        return Auction.of(simulate(study_scenario(settings, ads), auctions, seed))

    def bills(
        self,
        bids: PathOrTable,
        *,
        condition: str = "",
        group: str = "",
        kind: str = "",
        noticed: str = "",
        seed: int = 0,
        **settings: Unpack[AuctionSettings],
    ) -> Bills:
        """What the study's impressions would have been billed, given a table of `advertiser` and `bid`.

        The other arguments are those of `Study.auction`.
        """
        data, ads, cautions = study_ads(self._store, self.name, condition, group, kind, noticed)
        billed = replay(ads, given_bids(bids), replay_scenario(settings, ads), seed)
        bills = billed.bills.assign(simulated=self.simulated, **model_columns(data))
        return Bills(bills, billed.totals, [*billed.notes, *cautions])

    def _as_stored(self) -> StoredStudy:
        return get_study(self._store, self.name)

    def _regions(self, marks: str | None, thresholds: Thresholds) -> tuple[pd.DataFrame, list[str]]:
        """The regions' reading times, and what to warn of."""
        notes: list[str] = []
        return study_regions(self._store, self.name, marks, thresholds, notes.append), notes


def open_study(name: str, *, data: PathLike | None = None, database: str | None = None) -> Study:
    """Open a study that was run or imported.

    Args:
        name: The study's name, as the dashboard shows it.
        data: The data folder. By default `HEEDLAB_DATA`, or the folder that `heedlab serve` uses.
        database: A postgresql:// address. By default `HEEDLAB_DATABASE`, or the data folder's own file.

    Example:
        study = heedlab.open_study("simulated-serp")
        study.table("slots").query("is_ad and not excluded")
    """
    return Study(find_store(data, database), name)


def import_study(
    logs: PathOrTable,
    name: str,
    *,
    labels: PathOrTable | None = None,
    data: PathLike | None = None,
    database: str | None = None,
) -> Study:
    """Import and score logs, as `heedlab import` does, and open their study. All is imported, or nothing.

    `logs` and `labels` are as for `predict`, and the rest as for `open_study`. Importing the same logs again
    changes nothing.
    """
    store = find_store(data, database, create=True)
    with as_file(logs, "events") as events, as_optional_file(labels, "labels") as table:
        report = import_path(store, events, name, table)
    warn(report.remarks)
    return Study(store, name)
