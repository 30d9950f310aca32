import os
from pathlib import Path

import pytest

from core.base.errors import HeedlabError
from core.base.outputs import LEDGER, write_files, writing_file


def write(path, body, kind="a report", inputs=()):
    with writing_file(path, kind, inputs) as file:
        file.write(body)


def names_in(folder):
    return sorted(file.name for file in folder.iterdir() if file.name != LEDGER)


def test_an_output_replaces_its_own_earlier_one_and_keeps_its_permissions(tmp_path):
    out = tmp_path / "new" / "out.html"
    write(out, b"first")
    out.chmod(0o600)
    write(out, b"second")
    assert (out.read_bytes(), out.stat().st_mode & 0o777) == (b"second", 0o600)
    assert names_in(out.parent) == ["out.html"]


def test_nothing_else_is_replaced(tmp_path):
    (tmp_path / "mine").write_bytes(b"kept")
    write(tmp_path / "edited", b"first")
    (tmp_path / "edited").write_bytes(b"kept")
    write(tmp_path / "archive", b"kept", kind="a study archive")
    (tmp_path / "link").symlink_to(tmp_path / "mine")
    for name in ("mine", "edited", "archive", "link"):
        with pytest.raises(HeedlabError, match="is not a report as Heedlab wrote it"):
            write(tmp_path / name, b"new")
        assert (tmp_path / name).read_bytes() == b"kept"


def test_an_input_is_not_replaced_even_if_heedlab_wrote_it(tmp_path):
    write(tmp_path / "out", b"kept")
    with pytest.raises(HeedlabError, match="also the input"):
        write(tmp_path / "out", b"new", inputs=[tmp_path / ".." / tmp_path.name / "out"])


def test_a_file_that_appears_meanwhile_is_kept(tmp_path):
    with pytest.raises(HeedlabError, match="exists"), writing_file(tmp_path / "out", "a report"):
        (tmp_path / "out").write_bytes(b"kept")
    assert (tmp_path / "out").read_bytes() == b"kept"


def test_an_empty_file_a_link_and_a_device_can_be_written_to(tmp_path):
    (tmp_path / "made-by-mktemp").touch()
    (tmp_path / "link").symlink_to(tmp_path / "made-by-mktemp")
    for body in (b"first", b"second"):
        write(tmp_path / "link", body)
    write(Path(os.devnull), b"gone")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "made-by-mktemp").read_bytes() == b"second"


def test_an_interrupted_job_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), writing_file(tmp_path / "new" / "out", "a report") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert names_in(tmp_path) == []


def test_a_write_that_the_system_refuses_leaves_every_earlier_file_whole(tmp_path):
    resource = pytest.importorskip("resource")
    write_files(tmp_path, "a model", {"card": b"old", "graph": b"old"})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (10**7, limits[1]))
    try:
        with pytest.raises(HeedlabError, match="no room for a model"):
            write_files(tmp_path, "a model", {"card": b"new", "graph": bytes(10**7 + 1)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [(tmp_path / name).read_bytes() for name in names_in(tmp_path)] == [b"old", b"old"]


def test_a_users_file_with_the_same_bytes_stays_theirs(tmp_path):
    (tmp_path / "ad.png").write_bytes(b"picture")
    write_files(tmp_path, "a design", {"ad.png": b"picture", "pages/a.html": b"page"})
    assert (tmp_path / "pages" / "a.html").read_bytes() == b"page"
    with pytest.raises(HeedlabError, match=r"ad\.png exists"):
        write_files(tmp_path, "a design", {"ad.png": b"another"})


def test_a_name_that_promises_another_format_is_refused(tmp_path):
    for name in ("out.PDF", "out.html.gz"):
        refused = pytest.raises(HeedlabError, match=r"does not write a report as .* Name a \.html file")
        with refused, writing_file(tmp_path / name, "a report", suffixes=[".html"]):
            pass
    for name in ("out.HTML", "out.v2"):
        with writing_file(tmp_path / name, "a report", suffixes=[".html"]) as file:
            file.write(b"<p>")
    assert names_in(tmp_path) == ["out.HTML", "out.v2"]
