import shutil
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.errors import HeedlabError
from core.recordings.formats import folder, logs
from harness.files import read_recordings
from tests.logs import facts, write_adserp, write_logs


@pytest.fixture
def bundle(tmp_path):
    write_logs(tmp_path / "logs")
    return tmp_path / shutil.make_archive(tmp_path / "set", "zip", tmp_path, "logs")


def test_a_zip_from_a_mac_gives_the_same_as_its_folder(tmp_path, bundle):
    with zipfile.ZipFile(bundle, "a") as archive:
        archive.writestr("__MACOSX/logs/._001.csv", b"\0\5")
        archive.writestr("logs/.DS_Store", b"\0")
    assert facts(read_recordings(bundle)) == facts(read_recordings(tmp_path / "logs"))


@pytest.mark.parametrize(
    ("module", "limit"),
    [(folder, "MAX_UNPACKED_BYTES"), (folder, "MAX_FILES"), (folder, "MAX_FILE_BYTES"), (logs, "MAX_EVENTS")],
)
def test_each_limit_is_kept(bundle, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(HeedlabError, match="limit"):
        list(read_recordings(bundle))


def test_what_cannot_be_read_is_said(tmp_path, bundle):
    bundle.write_bytes(bundle.read_bytes()[:500])
    (tmp_path / "empty").mkdir()
    for name, cause in {
        "set.zip": "not a whole zip",
        "empty": "none of what",
        "x": "no file or folder",
    }.items():
        with pytest.raises(HeedlabError, match=cause):
            list(read_recordings(tmp_path / name))


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """Each file that can be damaged, with the path to read."""
    root = tmp_path_factory.mktemp("samples")
    write_logs(root / "evtrack", 1)
    (root / "evtrack" / "labels.csv").write_text("log,attention,left,top,right,bottom\n001,4,1,2,3,4\n")
    write_adserp(root / "adserp")
    (root / "table").mkdir()
    (root / "table" / "t.csv").write_text(
        "recording,t,x,y,event\na,1,2,3,move\nb,20,3,4,click\nb,40,,,blur\n"
    )
    bundle = root / shutil.make_archive(root / "set", "zip", root, "evtrack")
    return [(file, part) for part in sorted(root.iterdir()) for file in sorted(part.rglob("*.*"))] + [
        (bundle, bundle)
    ]


@settings(max_examples=150)
@given(st.data())
def test_a_damaged_file_gives_recordings_or_a_message(samples, data):
    file, path = data.draw(st.sampled_from(samples))
    whole = file.read_bytes()
    at = data.draw(st.integers(0, len(whole)))
    junk = st.binary(max_size=4) | st.text(' ,;"\r\n{}-.e9', max_size=6).map(str.encode)
    file.write_bytes(whole[:at] + data.draw(junk) + whole[at + data.draw(st.sampled_from([0, 1, 9, 9999])) :])
    try:
        assert all(recording.events.t[0] == 0 for recording in read_recordings(path))
    except HeedlabError as error:
        assert str(error)
    finally:
        file.write_bytes(whole)
