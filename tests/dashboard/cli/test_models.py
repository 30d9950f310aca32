import shlex

import pandas as pd
import pytest

from core.attention.inference.model import read_model
from core.attention.models import families
from core.base.errors import HeedlabError
from core.base.outputs import LEDGER
from core.store.studies import get_study
from core.store.tables import slots_table
from tests.command import run_command
from tests.core.attention.made import add_study, people


@pytest.fixture
def heedlab(store, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HEEDLAB_DATA", str(store.folder))
    monkeypatch.delenv("HEEDLAB_DATABASE", raising=False)
    add_study(store, "s", people(40))
    return lambda line: run_command(*shlex.split(line)).stdout


def test_train_keep_choose_and_remove(heedlab, store, tmp_path):
    assert "Kept as 'zeror'" in heedlab("train --study s --family zeror --credit Us")
    assert "Credit:        Us" in heedlab("models show zeror")
    heedlab("models choose zeror --study s --rescore")
    assert slots_table(store, get_study(store, "s")).p_noticed.tolist() == pytest.approx([0.6] * 40)
    assert "no fair figure" in heedlab("models agreement --study s")
    heedlab("models save zeror --out saved")
    heedlab("models add saved --name copy")
    assert "| copy " in heedlab("models list")
    heedlab("models remove copy")
    assert "copy" not in heedlab("models list")
    assert read_model(tmp_path / "saved").version in heedlab("predict --study s --out p.csv")


def test_agreement_and_recalibration(heedlab):
    printed = heedlab("models agreement --study s")
    for words in ("| shipped ", "| Exposure alone ", "| Hover time ", "and hover time's 1.00"):
        assert words in printed
    assert "| blank margin " in heedlab("models show shipped")
    printed = heedlab("models recalibrate --study s")
    assert "self-reported" in printed
    assert "'s-calibrated' now scores s" in printed


def test_evaluate_prints_the_comparison_and_writes_its_files(heedlab, tmp_path):
    printed = heedlab("evaluate --study s --family zeror --full --out report")
    for words in (
        "| Hover time ",
        "1.000 (1.000 to 1.000)",
        "Published, from other data",
        "gender male",
        "Friedman",
    ):
        assert words in printed
    assert pd.read_csv(tmp_path / "report/results.csv").predictor[:3].tolist() == [
        "ZeroR",
        "Hover time",
        "Time in view",
    ]
    assert "Noticed slots found" in (tmp_path / "report/plots.html").read_text(encoding="utf-8")


def test_the_grid_names_the_command_that_trains_its_winner(heedlab):
    assert "48 models in each condition" in heedlab("grid --dry-run")
    assert "No model did better than chance" in heedlab("grid --study s --family zeror --pooled")
    quick = "--set trees=5 --set features=0.2 --set epsilon=0"
    printed = heedlab(f"grid --study s --family zeror,forest --split 60-10-30 {quick} --pooled")
    assert "Changed settings: trees=5 features=0.2 epsilon=0" in printed
    assert "Kept as 'forest'" in heedlab(printed.splitlines()[-1].partition(": heedlab ")[2])


def test_without_torch_the_message_names_the_extra(heedlab, monkeypatch):
    monkeypatch.setattr(families, "find_spec", lambda name: None)
    with pytest.raises(HeedlabError, match=r"needs PyTorch.*train extra"):
        heedlab("train --study s --family gru")
    assert "BLSTM" not in heedlab("evaluate --study s --set updates=2").partition("Published")[0]
    assert "gru: GRU (needs PyTorch)" in heedlab("models families")


def test_predict_needs_no_store_and_keeps_the_old_file_when_it_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("HEEDLAB_DATA", str(tmp_path / "data"))
    log, out, link = tmp_path / "logs", tmp_path / "p.csv", tmp_path / "link.csv"
    log.mkdir()
    moves = "".join(f"one,{300 * step},{20 * step},50\n" for step in range(9))
    (log / "events.csv").write_text(f"recording,timestamp,x,y\n{moves}")
    (log / "slots.csv").write_text("recording,slot,left,top,right,bottom\none,ad:0,0,0,200,100\n")
    link.symlink_to(out)
    printed = run_command("predict", log, "--out", link).stdout
    assert "ExecutionProvider" in printed
    assert "In 1 recording (one): The window's size is not given" in printed
    assert link.is_symlink()
    frame, before = pd.read_csv(out), out.read_bytes()
    assert frame.slot.tolist() == ["ad:0"]
    assert 0 < frame.p_noticed[0] < 1
    (log / "events.csv").write_text("nothing of use")
    with pytest.raises(HeedlabError):
        run_command("predict", log, "--out", out)
    assert out.read_bytes() == before
    assert sorted(file.name for file in tmp_path.iterdir()) == [LEDGER, "link.csv", "logs", "p.csv"]
