"""What a paper needs of a study: its methods, and scripts that redo its headline figures."""

from core.attention.inference.cards import Card
from core.base.paths import ASSETS
from core.base.tables import to_csv
from core.recordings.reading_times import DEFAULT_THRESHOLDS, Thresholds
from core.results.data import Data
from core.results.estimates import model_cautions
from core.results.paper.headline import headline_of, settings_table
from core.results.paper.methods import Background, methods
from core.store.database import Store
from core.store.studies import get_design
from core.workflows.library import list_cards
from core.workflows.readings import wordings

SCRIPTS = ("reproduce.R", "reproduce.py")
SETTINGS_FILE = "analysis.csv"


def study_methods(
    store: Store, data: Data, noticed: str = "", thresholds: Thresholds = DEFAULT_THRESHOLDS
) -> str:
    """The methods of a study's unfiltered results. `noticed` is the measure, as for `summarise`."""
    design_ids = sorted(int(number) for number in data.recordings.design_id.dropna().unique())
    card = list_cards(store).get(data.estimator.name) if data.estimator else None
    background = Background(
        [get_design(store, number) for number in design_ids],
        _what_it_learned_from(card) if card else "",
        any(len(readers) for *_, readers in wordings(store, data.study, data.recordings)),
        thresholds,
    )
    return methods(data, headline_of(data, noticed), background)


def script_files(data: Data, noticed: str = "") -> dict[str, bytes]:
    """The scripts and their settings, by name. They go beside the CSV tables of recordings and slots."""
    files = {name: (ASSETS / "reproduce" / name).read_bytes() for name in SCRIPTS}
    return files | {SETTINGS_FILE: to_csv(settings_table(headline_of(data, noticed)))}


def chart_footnote(data: Data) -> str:
    """What a chart must say for itself once it is a file of its own."""
    return " ".join(["Simulated data." if data.study.simulated else "", *model_cautions(data)]).strip()


def _what_it_learned_from(card: Card) -> str:
    facts = {
        "Its inputs": card.inputs,
        "Its training data": card.data,
        "Credit for those data": card.credit,
        "It was recalibrated on": card.calibration.data if card.calibration else "",
    }
    return " ".join(f"{title}: {words.rstrip('.')}." for title, words in facts.items() if words)
