import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.store.adding import add_recordings
from core.store.studies import create_study
from harness.eye_trackers import made_up_trial
from tests.command import run_command


def test_estimates_are_written_in_the_format_that_the_files_name_says(store, tmp_path):
    def predict(name):
        run_command("predict", "--study", "s", "--data", store.folder, "--out", tmp_path / name)
        return tmp_path / name

    add_recordings(store, create_study(store, "s"), [made_up_trial("ann-1", 1)])
    typed, plain = pd.read_parquet(predict("slots.parquet")), pd.read_csv(predict("slots.csv"))
    assert list(typed) == list(plain) and typed.slot.tolist() == plain.slot.tolist()
    assert typed.p_noticed.tolist() == pytest.approx(plain.p_noticed.tolist())
    with pytest.raises(HeedlabError, match=r"Name a \.csv or \.parquet file"):
        predict("slots.xlsx")
