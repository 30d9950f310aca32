"""How often the tests of main effects and interactions find one, and how they compare with a mixed model.

python -m benchmarks.effects [rates]  # false positives and power, in simulated studies
python -m benchmarks.effects mixed    # beside lmerTest, which R must have; rewrites the tests' reference
"""

import io
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from harness.experiments import analysed, experiment

REFERENCE = Path(__file__).parents[1] / "tests/core/base/mixed_model.csv"
STUDIES = 400
# The layout, the participants, the stimuli, the stimuli's slopes, and the true effect of the second factor.
SIMULATED = [
    ("one page each", 180, 3, 0.0, 0.0),
    ("one page each", 180, 3, 0.6, 0.0),
    ("between", 120, 3, 0.6, 0.0),
    ("between", 36, 4, 0.6, 0.0),
    ("mixed", 12, 6, 0.6, 0.0),
    ("within", 6, 12, 0.0, 0.0),
    ("within", 60, 6, 0.6, 0.0),
    ("within", 24, 24, 0.6, 0.0),
    ("own pages", 12, 18, 0.3, 0.0),
    ("within", 24, 12, 0.2, 0.5),
]
BESIDE_MIXED_MODEL = [("between", 120, 24), ("mixed", 48, 24), ("within", 48, 24), ("own pages", 48, 60)]
MIXED_MODEL = """
suppressMessages(library(lmerTest))
trials <- read.csv(file("stdin"), colClasses = c(rep("factor", 4), "numeric"))
terms <- c("participant", "stimulus", "participant:a:b", "stimulus:a:b")
varies <- function(who) nlevels(droplevels(trials[[who]]:trials$a:trials$b)) > nlevels(trials[[who]])
terms <- terms[c(TRUE, TRUE, varies("participant"), varies("stimulus"))]
began <- proc.time()[["user.self"]]
found <- anova(lmer(reformulate(c("a * b", sprintf("(1 | %s)", terms)), "value"), trials))
seconds <- proc.time()[["user.self"]] - began
write.csv(data.frame(term = rownames(found), f = found$F, p = found$P, seconds), row.names = FALSE)
"""


def rates() -> None:
    print("Percent of studies with p < 0.05, for a, b and their interaction")
    random = np.random.default_rng(1)
    for layout, people, stimuli, slopes, effect in SIMULATED:
        studies = (
            analysed(experiment(random, layout, people, stimuli, slopes=slopes, effect=effect))
            for _ in range(STUDIES)
        )
        p = np.array([[(one.over_participants.p, one.over_both.p) for one in study] for study in studies])
        these, general = (100 * (p < 0.05).mean(axis=0)).round(1).T
        about = f"{layout}, {people} people, {stimuli} pages, slopes {slopes}, effect {effect}"
        print(f"{about:60} these pages {these}, pages in general {general}", flush=True)


def mixed() -> None:
    parts = []
    for seed, (layout, people, stimuli) in enumerate(BESIDE_MIXED_MODEL * 2):
        trials = experiment(np.random.default_rng(seed), layout, people, stimuli, effect=0.4, yes_or_no=False)
        text = trials.to_csv(index=False)
        fitted = subprocess.run(["Rscript", "-e", MIXED_MODEL], input=text, capture_output=True, text=True)
        fitted.check_returncode()
        theirs = pd.read_csv(io.StringIO(fitted.stdout))
        began = time.process_time()
        ours = pd.DataFrame([effect.over_both for effect in analysed(trials)]).add_prefix("our_")
        about = {"seed": seed, "layout": layout, "people": people, "stimuli": stimuli}
        parts.append(theirs.assign(**about).join(ours).assign(our_seconds=time.process_time() - began))
    table = pd.concat(parts)
    print(table.to_string(index=False, float_format="{:.3g}".format))
    kept = table[["seed", "layout", "people", "stimuli", "term", "f", "p"]]
    kept.to_csv(REFERENCE, index=False, float_format="%.4g")


def main() -> None:
    if sys.argv[1:] == ["mixed"]:
        mixed()
    else:
        rates()


if __name__ == "__main__":
    main()
