"""Every family of the papers, trained and scored as a user's model is: through its checked ONNX graph."""

import subprocess
import sys
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from core.attention.evaluation.out_of_fold import fit_and_test, make_splits
from core.attention.models.families import get_family, settings_for
from core.attention.models.family import Example, Run
from core.attention.training.dataset import make_dataset
from core.attention.training.fitting import Candidate
from core.attention.training.splits import TEST
from core.base.errors import HeedlabError
from core.recordings.recording import Slots
from tests.core.attention.models import planted
from tests.core.attention.models.marks import slow

RECURRENT = {"length": 20, "units": [8, 16], "learning_rate": 0.01, "epochs": 5, "trials": 2, "folds": 1}
IMAGES = {"weights": "random", "size": 64, "encoding": "coloured-thickness", "batch_size": 16, "epochs": 4}
IMAGES |= {"learning_rate": 2e-4}
QUICK = {
    "zeror": {},
    "forest": {"trees": [5, 20], "features": 0.2, "epsilon": [0, 0.01]},
    "ffnn": {},
    **dict.fromkeys(["simplernn", "lstm", "gru", "blstm"], RECURRENT),
    **dict.fromkeys(["squeezenet", "alexnet", "resnet50", "vgg19"], IMAGES),
}
LEARNERS = [
    *("forest", "ffnn", "simplernn", "lstm", "gru", "blstm", "squeezenet"),
    *(pytest.param(name, marks=slow) for name in ("alexnet", "resnet50", "vgg19")),
]


def held_out(name, recordings, **changes):
    """The labels and the estimates of the test part."""
    dataset = make_dataset(recordings)
    [parts] = make_splits(dataset, "60-10-30", seed=0)
    candidate = Candidate(name, name, settings_for(name, "", QUICK[name] | changes))
    return dataset.table.label[parts == TEST], fit_and_test(candidate, dataset, parts, Run())[
        0, parts == TEST
    ]


@pytest.fixture(scope="module")
def recordings():
    return planted.recordings(300)


@pytest.mark.parametrize("name", LEARNERS)
def test_learns_a_planted_signal(name, recordings):
    assert roc_auc_score(*held_out(name, recordings)) > 0.9


@pytest.mark.parametrize("name", LEARNERS)
def test_scores_near_a_half_on_shuffled_labels(name, recordings):
    # 90 test slots: chance alone has a standard deviation of 0.06.
    assert roc_auc_score(*held_out(name, planted.shuffled(recordings))) == pytest.approx(0.5, abs=0.15)


@pytest.mark.parametrize("name", ["alexnet", "resnet50", "vgg19"])
def test_a_step_of_training_changes_every_layer_of_a_large_image_network(name, recordings, monkeypatch):
    """The fit also exports the network, and refuses a graph that differs from it."""
    from core.attention.models import loop

    train, changed = loop.train, []

    def watched(network, *arguments):
        before = [zlib.crc32(values.detach().contiguous().numpy()) for values in network.parameters()]
        outcome = train(network, *arguments)
        after = [zlib.crc32(values.detach().contiguous().numpy()) for values in network.parameters()]
        changed.extend(first != second for first, second in zip(before, after, strict=True))
        return outcome

    monkeypatch.setattr(loop, "train", watched)
    _, estimates = held_out(name, recordings[:16], epochs=1)
    assert set(changed) == {True}
    assert ((estimates > 0) & (estimates < 1)).all()


def test_zeror_learns_the_majority_and_nothing_else(recordings):
    for given in (recordings, planted.shuffled(recordings)):
        labels, estimates = held_out("zeror", given)
        assert estimates == pytest.approx(0.6, abs=0.01)
        assert roc_auc_score(labels, estimates) == 0.5


def test_only_the_box_lets_a_recurrent_network_tell_a_pages_slots_apart(recordings):
    slots = Slots.fixed({"ad:0": planted.AD, "ad:1": (50, 420, 650, 880)})
    pages = [
        replace(
            one,
            slots=slots,
            labels={
                "reported": {
                    "ad:0": one.labels["reported"]["ad:0"],
                    "ad:1": not one.labels["reported"]["ad:0"],
                }
            },
        )
        for one in recordings
    ]
    assert roc_auc_score(*held_out("blstm", pages)) == pytest.approx(0.5, abs=0.01)
    assert roc_auc_score(*held_out("blstm", pages, box=True, units=16, epochs=12)) > 0.9


@pytest.mark.parametrize("name", ["forest", "ffnn", "gru", "squeezenet"])
def test_a_seed_repeats_its_model_and_another_does_not(name, recordings):
    family, part = get_family(name), planted.labelled(recordings[:30])
    settings = settings_for(name, "", QUICK[name] | ({} if name == "forest" else {"epochs": 1}))
    first, again, other = (family.fit(part, None, settings, Run(seed)).onnx for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("name", ["forest", "ffnn", "lstm", "squeezenet"])
def test_progress_only_rises_and_a_report_can_cancel(name, recordings):
    shares = []

    def report(share, curves):
        shares.append(share)
        if share > 0.6:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        part = planted.labelled(recordings[:40])
        get_family(name).fit(part, None, settings_for(name, "", QUICK[name]), Run(report=report))
    assert len(shares) > 2
    assert shares == sorted(shares)
    assert shares[-1] < 1


@pytest.mark.parametrize(
    ("name", "setting", "value"),
    [
        ("lstm", "units", [16, "many"]),
        ("lstm", "units", []),
        ("lstm", "length", 0),
        ("lstm", "box", "yes"),
        ("ffnn", "epochs", 2.5),
        ("ffnn", "dropout", float("nan")),
        ("forest", "trees", True),
        ("squeezenet", "size", 8),
        ("squeezenet", "encoding", "sketch"),
        ("squeezenet", "learning_rate", "auto"),
    ],
)
def test_a_wrong_setting_is_named(name, setting, value, recordings):
    with pytest.raises(HeedlabError, match=setting):
        held_out(name, recordings[:40], **{setting: value})


def test_tuning_on_one_participant_is_refused(recordings):
    part = planted.labelled([replace(one, participant="only") for one in recordings[:20]])
    with pytest.raises(HeedlabError, match="two or more"):
        get_family("forest").fit(part, None, settings_for("forest"), Run())


def test_encoding_imports_no_training_library():
    script = f"""
import sys
from core.attention.models.families import get_family, settings_for
from tests.core.attention.models import planted
examples = planted.labelled(planted.recordings(2)).examples
for name in {list(QUICK)}:
    [feed] = get_family(name).encode(examples, settings_for(name)).values()
    assert len(feed) == 2
print(sorted({{"torch", "torchvision", "sklearn", "scipy"}} & set(sys.modules)))
"""
    root = Path(__file__).parents[4]
    assert subprocess.check_output([sys.executable, "-c", script], cwd=root, text=True).strip() == "[]"


@pytest.mark.parametrize("name", list(QUICK))
def test_rows_follow_the_examples_and_their_slots(name, adserp):
    family = get_family(name)
    settings = settings_for(name, "", {"box": True} if "box" in settings_for(name) else {})
    first, second = adserp[:2]

    def encoded(*pairs):
        [feed] = family.encode(
            [Example(one, np.array(slots, int)) for one, slots in pairs], settings
        ).values()
        return feed

    together = encoded((first, [3, 0]), (second, []), (second, [1]))
    apart = [encoded((first, [3])), encoded((first, [0])), encoded((second, [1]))]
    np.testing.assert_allclose(together, np.concatenate(apart), rtol=1e-6)
    assert encoded().shape == (0, *together.shape[1:])
