import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.attention.inference import estimates
from core.attention.inference.cards import Calibration, Card, fingerprints
from core.attention.inference.estimates import batches, estimate
from core.attention.inference.model import load_model, read_model, shipped_model, write_model
from core.attention.inference.runtime import CPU
from core.attention.models.family import Example
from core.base.errors import HeedlabError
from core.base.paths import ROOT
from core.recordings.recording import Events, Kind, Recording, Slots
from tests.core.attention.made import constant_model, people

SLOTS = Slots.fixed({"ad:0": (0, 0, 100, 100), "ad:1": [np.nan] * 4, "ad:2": (0, 2000, 100, 2100)})


def path(positions=5, ms=1000, **fields):
    t = np.linspace(0, ms, positions)
    events = Events.of(t, [Kind.MOVE] * positions, 10 + np.arange(positions), [50] * positions)
    return Recording("r", "p", events, (1280, 900), (1280, 3000), **{"slots": SLOTS} | fields)


def test_a_row_for_each_slot_with_its_plain_measures():
    frame = estimate(shipped_model(), [path()])
    assert frame.slot.tolist() == ["ad:0", "ad:1", "ad:2"]
    assert frame.reason.tolist() == ["", estimates.NO_BOX, ""]
    assert frame.p_noticed.isna().tolist() == [False, True, False]
    assert frame.iloc[0, 5:10].to_dict() == {
        "in_view_s": 1,
        "viewable": 1,
        "hover_s": 1,
        "closest_px": 0,
        "clicked": 0,
    }
    assert frame.iloc[2, 5:10].tolist() == [0, 0, 0, 1950, 0]
    pd.testing.assert_frame_equal(frame, pd.DataFrame(frame.to_dict("list")))


@pytest.mark.parametrize(
    ("recording", "reason"),
    [
        (path(pointer="touch"), estimates.TOUCH),
        (path(ms=999), estimates.TOO_SHORT),
        (path(positions=4), estimates.TOO_STILL),
        (path(positions=0), estimates.TOO_SHORT),
    ],
)
def test_some_recordings_get_a_reason_and_no_number(recording, reason):
    frame = estimate(constant_model(), [path(), recording, path()])
    assert frame.reason[3:6].tolist() == [reason] * 3
    assert frame.basis.tolist() == ["cursor"] * 3 + [""] * 3 + ["cursor"] * 3
    assert frame[["p_noticed", "attention_s"]][3:6].isna().all(axis=None)
    assert frame.p_noticed[6] == pytest.approx(frame.p_noticed[0], abs=1e-6)


def test_with_no_moving_cursor_the_shipped_model_estimates_from_exposure():
    frame = estimate(shipped_model(), [path(), path(pointer="touch"), path(positions=4), path(ms=999)])[::3]
    assert frame.basis.tolist() == ["cursor", "exposure", "exposure", ""]
    assert frame.reason.tolist() == ["", "", "", estimates.TOO_SHORT]
    with_cursor, *from_exposure, _ = frame.p_noticed
    assert from_exposure == pytest.approx([frame.p_exposure[0]] * 2, abs=1e-6)
    assert with_cursor > from_exposure[0] > 0


def test_a_model_that_needs_no_box_scores_a_slot_with_none_and_gives_0_to_one_never_in_view():
    assert estimate(constant_model(), [path()]).p_noticed.tolist() == [0.25, 0.25, 0]


def test_nothing_to_score_gives_the_columns_alone():
    for recordings in ([], [path(slots=Slots.fixed({}))]):
        frame = estimate(shipped_model(), recordings)
        assert frame.shape == (0, 13)


def test_estimates_do_not_depend_on_the_company():
    made = people(70)
    alone = pd.concat([estimate(shipped_model(), [one]) for one in made], ignore_index=True)
    pd.testing.assert_frame_equal(estimate(shipped_model(), made), alone, atol=1e-5)


def test_batches_keep_the_order_and_the_limit():
    examples = [Example(path(), np.arange(count)) for count in (2, 0, 7, 1, 3)]
    found = list(batches(examples, 3))
    assert max(sum(len(one.slots) for one in batch) for batch in found) == 3
    assert np.concatenate([one.slots for b in found for one in b]).tolist() == [0, 1, *range(7), 0, 0, 1, 2]


def test_calibration_changes_the_estimate_and_the_version(tmp_path):
    write_model(constant_model(calibration=Calibration(1, np.log(3))), tmp_path)
    model = read_model(tmp_path)
    assert estimate(model, [path()]).p_noticed[0] == pytest.approx(0.5)
    assert model.version != constant_model().version == constant_model(title="Renamed").version


def test_what_is_not_a_model_is_refused_by_name(tmp_path):
    with pytest.raises(HeedlabError, match="holds no model"):
        read_model(tmp_path)
    with pytest.raises(HeedlabError, match="cannot load"):
        load_model(b"\x80\x04 a pickle", Card(family="zeror"))
    with pytest.raises(HeedlabError, match="what its card describes"):
        estimate(load_model(shipped_model().onnx, Card(family="zeror")), [path()])
    write_model(constant_model(), tmp_path)
    (tmp_path / "card.json").write_text('{"family": 3}')
    with pytest.raises(HeedlabError, match="not a model's card"):
        read_model(tmp_path)


def test_without_a_gpu_auto_is_quiet_and_cuda_is_loud(capfd):
    model = constant_model()
    if model.provider != CPU:
        pytest.skip("this machine has a GPU")
    assert capfd.readouterr() == ("", "")
    with pytest.raises(HeedlabError, match="Cannot run on CUDA"):
        load_model(model.onnx, model.card, "cuda")
    with pytest.raises(HeedlabError, match="not a device"):
        load_model(model.onnx, model.card, "gpu")


def test_serving_imports_no_training_library():
    script = (
        "import sys; import core.workflows.scoring;"
        "from core.attention.inference import estimates, model;"
        "from tests.core.attention.models.planted import recordings;"
        "estimates.estimate(model.shipped_model(), recordings(1));"
        "print(sorted({'torch', 'sklearn', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "[]"


def test_fingerprints_know_a_recording_that_is_renamed_or_relogged():
    one, other = people(2)
    marks = set(fingerprints(one))
    assert marks & set(fingerprints(replace(one, name="copy", participant="someone")))
    assert marks & set(fingerprints(replace(one, events=replace(one.events, x=one.events.x + 1))))
    assert not marks & set(fingerprints(other))
