import json
import subprocess
import sys

import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.base.paths import ROOT
from tests.command import run_command
from tests.core.auctions.studies import priced_study


def run(*options):
    return run_command("auction", *options).output


def test_json_gives_revenue_by_scheme_and_a_seed_repeats():
    options = ["--bidders", 5, "--ctr", 0.5, "--rho", 0.5, "--alpha", 0.5, "--attention", "uniform", "--json"]
    found = json.loads(run(*options, "--seed", 3))
    assert [found["revenue"][name] for name in ("ppa", "ppc", "ppi")] == pytest.approx(
        [21.35, 15.8, 19.65], abs=0.06
    )
    low, high = found["intervals"]["efficiency"]["ppa"]
    assert low < found["efficiency"]["ppa"] < high
    assert found["revenue"] != json.loads(run(*options))["revenue"]


def test_the_table_states_the_assumed_bidding_for_several_slots():
    printed = " ".join(run("--slots", 3, "--rule", "vcg").split())
    assert "Spend on unnoticed ads" in printed and "1, 0.7, 0.49. Under VCG" in printed


def test_a_plain_simulation_loads_no_heavy_library():
    code = "import sys; from dashboard.cli.auction import auction; auction(); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True, check=True)
    assert not {"pandas", "sqlalchemy", "streamlit"} & set(done.stdout.split())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--ctr 0", "ctr, the click rate once noticed, must be above 0"),
        ("--slots 0", "slots must be between 1 and 10"),
        ("--slots 2 --positions 1", "slots is 2"),
        ("--positions high", "positions must be numbers"),
        ("--seed -1", "seed must be"),
        ("--auctions 0", "auctions must be"),
        ("--attention fitted", "needs --study"),
        ("--out bills.csv", "needs --bids"),
    ],
)
def test_refusals_name_the_option(options, cause):
    with pytest.raises(HeedlabError, match=cause):
        run(*options.split())


def test_a_study_gives_attention_positions_and_a_replay(store, tmp_path):
    _, first = priced_study(store, simulated=True)
    study = "--data", store.folder, "--study", "priced"
    settings = json.loads(run(*study, "--slots", 2, "--json"))["settings"]
    a, b = map(float, settings["attention"].removeprefix("beta:").split(","))
    assert a / (a + b) == pytest.approx(first.mean(), abs=0.01)
    assert settings["positions"] == pytest.approx([1, 0.5])
    printed = " ".join(run(*study, "--attention", "estimates", "--condition", "plain").split())
    assert "attention: 40 estimates" in printed and "simulated study 'priced'" in printed

    bids, out = tmp_path / "bids.csv", tmp_path / "bills.csv"
    bids.write_text("advertiser,bid\n=Acme,30\nBolt,10\n")
    revenue = json.loads(run(*study, "--bids", bids, "--out", out, "--ctr", 0.5, "--json"))["revenue"]
    assert [revenue["ppa"], revenue["ppc"]] == pytest.approx([15 * first.sum(), 8 * 20])
    bills = pd.read_csv(out)
    assert len(bills) == 80 and bills.simulated.all() and set(bills.ppa_advertiser) == {"'=Acme"}
    at_its_own_click_rate = run(*study, "--bids", bids)
    assert at_its_own_click_rate.count(f"{15 * first.sum():.2f} (80)") == 4
