"""Scripted readers of a text that is laid out on a grid, with no browser."""

import numpy as np
import pandas as pd

from core.base.paths import ASSETS
from core.recordings.recording import Events, Kind, Recording, WordLayout
from core.store.adding import add_recordings
from core.store.studies import create_study, get_study
from core.studies.design_file import parse_design
from core.studies.texts import prepare_text
from core.workflows.importing import import_path
from core.workflows.scoring import score_pending
from harness.motr import trace

READING = parse_design((ASSETS / "samples" / "sample-reading.yaml").read_text("utf-8"))
MARGIN = (5, 5)
GARDEN_PATH_MARKS = "place: the barn\nplace: the gate\nverb: barn [fell]\nverb: sank"


def grid(count, t=0, across=10):
    """Words of 80 by 20 pixels, 100 apart, on lines that are 40 apart."""
    word = np.arange(count, dtype=np.int32)
    left, top = 100 + 100 * (word % across), 100 + 40 * (word // across)
    return WordLayout(t, word, np.column_stack((left, top, left + 80, top + 20)).astype(np.float32))


def centre(word):
    return 140 + 100 * (word % 10), 110 + 40 * (word // 10)


def recording(rows, layouts, name="r", targets=(), **about):
    """From rows of (t, kind, x, y), or of those and a target's index."""
    columns = zip(*((*row, -1)[:5] for row in rows), strict=True)
    events = Events.of(*columns, targets=targets)
    return Recording(
        name, about.pop("participant", name), events, (1280, 800), (1280, 2000), words=layouts, **about
    )


def reader(count, stops=(), selections=(), **about):
    """One who goes from the margin to each (word, seconds) in turn, and selects each (first, last)."""
    rows, t = [(0, Kind.SHOW, 0, 0)], 0
    for word, seconds in stops:
        rows += [(t, Kind.MOVE, *MARGIN), (t + 10, Kind.MOVE, *centre(word))]
        t += 10 + round(1000 * seconds)
    rows += [(t, Kind.MOVE, *MARGIN), *((t, Kind.SELECT, *words) for words in selections)]
    return recording([*rows, (t + 3000, Kind.END, 0, 0)], (grid(count),), **about)


def reading_study(store, movers=6, still=1, name="reading", design=READING):
    """Readers of the first two texts. Movers linger on words of their own, and list those too."""
    study = create_study(store, name, design, state="open")
    random = np.random.default_rng(0)

    def readings(person):
        for page in design.stimuli[:2]:
            words = prepare_text(page.body, page.is_html, page.part).words
            chosen = random.choice([i for i, word in enumerate(words) if len(word) > 7], 8, replace=False)
            moves = person < movers
            listed = [*words[:6], *(words[i] for i in chosen if moves)]
            yield reader(
                len(words),
                [(word, 2) for word in chosen[: 4 + person % 5] if moves],
                name=f"r{person}-{page.name}",
                participant=f"person{person}",
                stimulus=page.name,
                answers={"keywords": ", ".join([*listed, "zanzibar"]), "understood": "Yes"},
                traits={"habit": "Usually" if moves else "Never", "device": "Mouse"},
            )

    add_recordings(store, study, (one for person in range(movers + still) for one in readings(person)))
    score_pending(store, study)
    return get_study(store, name)


def motr_study(store, folder, traces):
    """Import these traces into the study `motr`."""
    pd.concat(traces).to_csv(folder / "traces.csv", index=False)
    import_path(store, folder / "traces.csv", "motr")
    return get_study(store, "motr")


def garden_path_trials(people, within=True):
    """Traces of two sentences, from whose last word readers go back in the condition `hard`."""
    random = np.random.default_rng(0)
    sentences = ["The horse {}raced past the barn fell.", "The boat {}sailed by the gate sank."]
    for person in range(people):
        for item, sentence in enumerate(sentences):
            is_hard = (person + item * within) % 2
            text = sentence.format("" if is_hard else "that was ")
            words = [*range(len(text.split())), *([2] if is_hard else [])]
            stays = [(word, 50 * int(random.integers(4, 10))) for word in words]
            yield trace(
                text, stays, item, submission_id=f"p{person}", Condition="hard" if is_hard else "easy"
            )


def numbered_words(document):
    """The document's words as the reading page has them, where a name such as AT&T is two."""
    parts = {token: iter(document.written[token].split("&")) for token in document.words}
    words = tuple(next(parts[token]) for token in document.words)
    assert not [part for rest in parts.values() for part in rest]
    return words
