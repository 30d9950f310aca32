"""Made-up readings in MoTR's tables, and the comparison of Heedlab's reading times with MoTR's own."""

import pandas as pd

TOLERANCE_MS = 30
AUTHORS_NAMES = {
    "first_ms": "first_duration",
    "first_pass_ms": "gaze_duration",
    "go_past_ms": "go_past_time",
    "total_ms": "total_duration",
}
RAW_NAMES = {
    "para_nr": "ItemId",
    "word_nr": "Index",
    "word": "Word",
    "t": "responseTime",
    "x": "mousePositionX",
    "y": "mousePositionY",
    "wl": "wordPositionLeft",
    "wt": "wordPositionTop",
    "wr": "wordPositionRight",
    "wb": "wordPositionBottom",
}
# The rules were worked out on the first four readers alone.
READERS = {"developed on": ("1", "3", "54", "55"), "held out": ("56", "57", "58", "60")}
SAMPLE_MS = 50


def trace(text, stays, passage=1, **columns):
    """The samples of a reader who made these stays, each a word's number and a time, and then left."""
    words, rows, t = text.split(), [], 500
    for number, ms in [*stays, (-1, SAMPLE_MS)]:
        left = 100 + 60 * number
        word, box = (words[number], (left, 30, left + 60, 50)) if number >= 0 else ("", (None,) * 4)
        rows += [(passage, number, word, at, left + 20, 40, *box) for at in range(t, t + ms, SAMPLE_MS)]
        t += ms
    return pd.DataFrame(rows, columns=list(RAW_NAMES)).assign(**columns)


def beside_the_authors(words, folder):
    """The authors' row for each word, with Heedlab's. A word that no pointer met has no row, and so zeros."""
    files = sorted((folder / "measures").glob("*.csv"))
    theirs = pd.concat(pd.read_csv(file).assign(participant=file.stem) for file in files)
    theirs = theirs.assign(stimulus="passage-" + theirs.para_nr.astype(str), word_index=theirs.word_nr)
    keys = ["participant", "stimulus", "word_index"]
    both = theirs.merge(words, on=keys, how="left", suffixes=("_theirs", ""), validate="one_to_one")
    return both.fillna(dict.fromkeys(AUTHORS_NAMES, 0))


def shares_in_tolerance(both):
    return {
        ours: ((both[ours] - both[its]).abs() <= TOLERANCE_MS).mean() for ours, its in AUTHORS_NAMES.items()
    }
