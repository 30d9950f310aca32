"""AdSERP's trials, written out as exports with an unknown clock, window and zoom, and attached again."""

import tempfile
from pathlib import Path

from harness.eye_trackers import WRITERS
from harness.files import read_recordings
from harness.lining_up import DEVELOPED_ON, attach_again, count_labels, sessions_of
from harness.shared_data import ADSERP


def attached_to_others(sessions, write, folder) -> int:
    """How many trials are given fixations from another person's export. An outcome in words is a refusal."""
    attached = 0
    for seed, trials in enumerate(sessions):
        outcomes = attach_again(trials, write, folder, seed, to=sessions[seed - 1])
        attached += sum(not isinstance(outcome, str) for outcome in outcomes.values())
    return attached


def main() -> None:
    if not ADSERP.is_dir():
        print("Skipped: it needs the real data in ../shared/data.")
        return
    sessions = sessions_of(read_recordings(ADSERP))[DEVELOPED_ON:]
    print(f"{len(sessions)} participants\n")
    print("| layout | trials attached | slots with the same label | attached from the next person's file |")
    print("|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for layout, write in WRITERS.items():
            counts = count_labels(sessions, write, Path(scratch))
            wrong = attached_to_others(sessions, write, Path(scratch))
            same = f"{counts['same']:,} of {counts['slots']:,} ({counts['same'] / counts['slots']:.1%})"
            print(f"| {layout} | {counts['attached']} of {counts['trials']} | {same} | {wrong} |", flush=True)


if __name__ == "__main__":
    main()
