import pandas as pd
import pytest

from core.base.errors import HeedlabError
from core.workflows.exports import EXPORTS
from tests.command import run_command
from tests.logs import write_logs


@pytest.fixture
def heedlab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HEEDLAB_DATA", "data")
    return lambda line: run_command(*line.split()).stdout


def test_logs_go_in_and_tables_and_archives_come_out(heedlab, tmp_path):
    write_logs(tmp_path / "logs")
    (tmp_path / "said.csv").write_text("log,attention\n001,5\n002,1\n003,3\n")
    assert heedlab("import logs --study pilot --labels said.csv").startswith("Added 3 recordings")
    heedlab("export --study pilot --format archive --out pilot.zip")
    assert "from a study archive" in heedlab("import pilot.zip --study copy")
    assert "slots.csv" in heedlab("export --study copy --out tables")
    assert pd.read_csv("tables/slots.csv").reported.fillna(-1).tolist() == [1, 0, -1]
    with pytest.raises(HeedlabError, match=r"name a folder or a \.zip"):
        heedlab("export --study copy --out tables.csv")
    with pytest.raises(HeedlabError, match="Formats: csv, parquet"):
        heedlab("export --study copy --out x --format xlsx")


def test_the_help_names_every_format(heedlab):
    assert [kind for kind in EXPORTS if kind not in heedlab("export --help")] == []
