"""The Python API gives what the commands give."""

import io
import json
import subprocess
import sys

import pandas as pd
import pytest

import heedlab
from core.base.paths import ROOT
from tests.command import run_command
from tests.logs import path_of, write_logs

TEXT = (
    "Solar panels turn sunlight into power. Cheap solar panels now cover roofs, and batteries keep the power."
)
BOX = {"box_left": 130, "box_top": 100, "box_right": 740, "box_bottom": 300}


def command(*words):
    return run_command(*words).stdout


def events(recording="a", **columns):
    x, y = zip(*path_of(list(recording.encode())), strict=True)
    window = {"viewport_width": 1280, "viewport_height": 900}
    return pd.DataFrame({"recording": recording, "t": range(0, 3000, 150), "x": x, "y": y} | window | columns)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    """A data folder with the simulated studies."""
    from core.store.database import Store
    from core.workflows.samples import add_samples

    store = Store(tmp_path_factory.mktemp("data"))
    add_samples(store)
    store.close()
    return store.folder


def test_predict_gives_the_commands_table(tmp_path):
    logs = write_logs(tmp_path / "logs")
    command("predict", logs, "--out", tmp_path / "slots.csv")
    found = heedlab.predict(str(logs))
    written = pd.read_csv(tmp_path / "slots.csv", dtype=found.dtypes.to_dict())
    assert found.p_noticed.notna().sum() == 3
    pd.testing.assert_frame_equal(found, written.fillna({"reason": ""}))


@pytest.mark.parametrize(
    "reshape",
    [
        lambda frame: frame,
        lambda frame: frame.set_index(["recording", "t"]),
        lambda frame: frame.astype({"recording": "category", "x": "Int64", "y": "float32"}),
        lambda frame: frame.rename(columns=str.upper),
        lambda frame: frame.assign(t=pd.Timestamp("2026-05-01") + pd.to_timedelta(frame.t, "ms")),
        lambda frame: frame.assign(t=pd.to_timedelta(frame.t, "ms")),
        lambda frame: frame.assign(time_s=pd.to_timedelta(frame.t, "ms")).drop(columns="t"),
        lambda frame: frame.assign(t=pd.to_datetime(frame.t, unit="ms").dt.time),
        lambda frame: frame.set_axis(pd.to_datetime(frame.t.to_numpy() + 10**12, unit="ms")).drop(
            columns="t"
        ),
        lambda frame: frame.assign(x=frame.x.astype(str) + ",0", page_width="NA"),
        lambda frame: frame.assign(participant=[1] * 20 + ["bob"] * 20, target=[{}, "p"] * 20),
    ],
)
def test_a_dataframe_gives_what_its_file_gives(tmp_path, reshape):
    frame = pd.concat([events("a", **BOX), events("b", **BOX)])
    frame.to_csv(tmp_path / "events.csv", index=False)
    from_file = heedlab.predict(tmp_path / "events.csv")
    assert from_file.p_noticed.notna().tolist() == [True, True]
    pd.testing.assert_frame_equal(heedlab.predict(reshape(frame)), from_file)


def test_long_ids_that_pandas_holds_as_floats_keep_their_digits():
    assert heedlab.predict(events(**BOX).assign(recording=20260304100001.0)).recording[0] == "20260304100001"


def test_the_keys_of_concat_keep_people_apart():
    first = events(**BOX).drop(columns="recording")
    both = pd.concat({"ann": first, "bob": first.assign(t=first.t + 60_000)})
    assert heedlab.predict(both).recording.tolist() == ["ann", "bob"]


def test_boxes_may_come_in_a_table_of_their_own():
    boxes = pd.DataFrame([{"recording": "a", "slot": "native_ad:0"} | BOX])
    assert heedlab.predict(events(), labels=boxes).dropna(subset="p_noticed").slot.tolist() == ["native_ad:0"]


def test_what_was_left_out_is_a_warning_at_the_callers_line():
    with pytest.warns(heedlab.HeedlabWarning, match="keydown") as warned:
        heedlab.predict(events(event=["mousemove"] * 19 + ["keydown"], **BOX))
    assert warned[0].filename == __file__


def test_keywords_are_the_commands(tmp_path):
    (tmp_path / "text.txt").write_text(TEXT)
    printed = command("keywords", tmp_path / "text.txt", "--unit", "phrase", "--top", 3).splitlines()
    for given in (TEXT, tmp_path / "text.txt"):
        found = heedlab.keywords(given, unit="phrase", top=3)
        assert (found.keyword.tolist(), list(found)) == (printed, ["rank", "keyword", "weight"])


def test_several_texts_keep_their_index():
    found = heedlab.keywords(pd.Series([TEXT, "Trams and tram tracks."], ["sun", "city"]), top=1)
    assert found.id.tolist() == ["sun", "city"] and found.keyword[1].lower().startswith("tram")


def test_an_auction_is_the_commands():
    printed = json.loads(command("auction", "--bidders", 3, "--rho", 0.5, "--slots", 2, "--json"))
    found = heedlab.auction(bidders=3, rho=0.5, slots=2)
    assert found.table.query("measure == 'revenue'").set_index("scheme").value.to_dict() == printed["revenue"]
    assert found.summary == printed["summary"] and found.summary in repr(found)


def test_a_studys_tables_are_those_of_its_export(data, tmp_path):
    command("export", "--study", "simulated-serp", "--format", "parquet", "--out", tmp_path, "--data", data)
    study = heedlab.open_study("simulated-serp", data=data)
    for name in ("participants", "recordings", "answers", "slots"):
        pd.testing.assert_frame_equal(study.table(name), pd.read_parquet(tmp_path / f"{name}.parquet"))
    assert study.table("fixations").empty
    assert set(study.codebook().query("table == 'slots'").column) >= set(study.table("slots"))


def test_a_studys_results_say_that_they_are_simulated(data, monkeypatch):
    monkeypatch.setenv("HEEDLAB_DATA", str(data))
    study = heedlab.open_study("simulated-serp")
    ads = study.table("slots").query("is_ad and not excluded")
    condition = ads.condition.iloc[0]
    results = study.results("reported", conditions=[condition])
    assert repr(results).startswith("Simulated data")
    share = ads[ads.condition == condition].reported.mean()
    assert f"a self-reported {share:.0%}" in next(iter(results.sentences.values()))[0]
    assert not results.tables["Funnel"].empty


def test_a_studys_auctions_bills_and_keywords_are_the_commands(data, tmp_path):
    study, named = (
        heedlab.open_study("simulated-serp", data=data),
        ("--study", "simulated-serp", "--data", data),
    )
    assert (
        study.auction(alpha=0.5).summary
        == json.loads(command("auction", "--alpha", 0.5, "--json", *named))["summary"]
    )
    bids = "advertiser,bid\nAcme,2\nBolt,1.5\n"
    (tmp_path / "bids.csv").write_text(bids)
    totals = json.loads(command("auction", "--bids", tmp_path / "bids.csv", "--json", *named))["totals"]
    assert study.bills(pd.read_csv(io.StringIO(bids), index_col=0)).totals.to_dict("records") == totals
    first = json.loads(command("keywords", "--study", "simulated-reading", "--data", data).splitlines()[0])
    found = heedlab.open_study("simulated-reading", data=data).keywords()
    assert found[found.id == first["id"]].keyword.tolist() == first["keywords"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: heedlab.predict(events().drop(columns="t")), "time"),
        (lambda data: heedlab.predict(events(x=[1, "two"] * 10)), "line 2: 'two' .* is not a number"),
        (lambda data: heedlab.predict([events()]), "a path or one DataFrame, not as list"),
        (lambda data: heedlab.predict(data / "nothing"), "nothing"),
        (lambda data: heedlab.keywords(pd.Series([TEXT, None])), "Text 1 is .*not a string"),
        (lambda data: heedlab.auction(bidder=3), "no setting 'bidder'"),
        (lambda data: heedlab.open_study("serp", data=data), "Studies there: .*simulated-serp"),
        (lambda data: heedlab.open_study("serp", data=data / "typo"), "typo"),
        (lambda data: heedlab.open_study("simulated-serp", data=data).table("slot"), "Tables: .*slots"),
        (lambda data: heedlab.open_study("simulated-serp", data=data).results("eye"), "no .*labels"),
        (lambda data: heedlab.open_study("simulated-serp", data=data).results(conditions=["x"]), "It has: "),
    ],
)
def test_a_mistake_is_named(data, call, message):
    with pytest.raises(heedlab.HeedlabError, match=message):
        call(data)


def test_it_loads_neither_streamlit_nor_torch(tmp_path):
    script = f"""
import sys, heedlab
heedlab.predict({str(write_logs(tmp_path))!r}), heedlab.keywords({TEXT!r}), heedlab.auction(auctions=1000)
print(sorted({{"streamlit", "torch", "dashboard"}} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "[]"
