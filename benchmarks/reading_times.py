"""Reading times beside those of MoTR's authors, and how well length and frequency predict them."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold

import heedlab
from core.keywords.expected import relative_times, word_traits
from core.store.studies import get_study
from core.workflows.readings import load_texts
from harness.motr import READERS, beside_the_authors, shares_in_tolerance
from harness.shared_data import SHARED_DATA
from heedlab.inputs import find_store

MOTR = SHARED_DATA / "motr"
FOLDS = 10


def agreement(words, folder):
    both = beside_the_authors(words, folder)
    for group, readers in READERS.items():
        rows = both[both.participant.isin(readers)]
        shares = ", ".join(f"{name} {share:.2%}" for name, share in shares_in_tolerance(rows).items())
        met = rows[rows.skipped.notna()]
        same_skips = (met.skipped.astype(bool) == (met.FPFix == 0)).mean()
        same_regressions = (met.first_pass_regression.astype(bool) == (met.FPReg == 1)).mean()
        print(f"{group}, {len(rows):,} words. Within 30 ms: {shares}.")
        print(f"  The same: skipped {same_skips:.2%}, first-pass regression {same_regressions:.2%}.")


def prediction(texts):
    """R² of total time as a multiple of the reader's mean on the text, so that pace explains nothing."""
    found = {}
    for text in texts:
        total_ms = text.readings.times().total_ms[:, 1:]  # the first word has no prediction
        has_read = np.nan_to_num(total_ms).any(axis=1)
        if has_read.sum() < 2:
            continue
        seen = total_ms[has_read] / total_ms[has_read].mean(axis=1, keepdims=True)
        predicted = out_of_sample(word_traits(text.readings.document)[1:], seen)
        for row, reader in enumerate(text.readers.participant[has_read]):
            group = "developed on" if reader in READERS["developed on"] else "held out"
            found.setdefault(f"one reader's times, {group}", []).append((seen[row], predicted[row]))
        if len(seen) >= 3:
            found.setdefault("means of 3 or more readers", []).append((seen.mean(0), predicted.mean(0)))
    for name, pairs in sorted(found.items()):
        seen, predicted = np.concatenate(pairs, axis=1)
        r2, r = r2_score(seen, predicted), np.corrcoef(seen, predicted)[0, 1]
        print(f"Length and frequency predict {name}: R² {r2:.3f}, r {r:.2f}, {len(seen):,} words.")


def out_of_sample(traits, seen):
    """[readers, words], each predicted from the other readers' times on other words."""
    predicted = np.empty(seen.shape)
    for reader in range(len(seen)):
        others = np.delete(seen, reader, axis=0).mean(axis=0)
        for fit, test in KFold(FOLDS, shuffle=True, random_state=0).split(traits):
            predicted[reader, test] = others[fit].mean() * relative_times(
                traits[fit], others[fit], traits[test]
            )
    return predicted


def main():
    folder = Path(sys.argv[1]) if sys.argv[1:] else MOTR
    if not folder.is_dir():
        print(f"Skipped: MoTR's readers are not at {folder}.")
        return
    with tempfile.TemporaryDirectory() as data:
        agreement(heedlab.import_study(folder / "traces", "motr", data=data).table("words"), folder)
        store = find_store(data, None)
        prediction(load_texts(store, get_study(store, "motr")).texts)


if __name__ == "__main__":
    main()
