import shutil
import zipfile

import pandas as pd
from playwright.sync_api import expect

from core.store.studies import find_study
from core.store.tables import slots_table
from harness.dashboard import drawn
from tests.logs import HEADER, write_log, write_logs


def test_an_uploaded_zip_is_imported_and_downloads_as_tables(researcher, server, tmp_path):
    bundle = shutil.make_archive(tmp_path / "Pilot 2", "zip", write_logs(tmp_path / "logs"))
    (tmp_path / "said.csv").write_text("log;noticed\n1;yes\n2;no\n3;yes\n")
    researcher.goto(f"{server.url}/data")
    for index, file in enumerate((bundle, tmp_path / "said.csv")):
        with researcher.expect_response(lambda response: "upload_file" in response.url):
            researcher.locator("input[type=file]").nth(index).set_input_files(file)
    researcher.get_by_role("button", name="Import", exact=True).click()
    expect(researcher.get_by_text("Added 3 recordings to 'Pilot-2'")).to_be_visible()
    expect(researcher.get_by_role("heading", name="Export Pilot-2")).to_be_visible()
    assert slots_table(server.store, find_study(server.store, "Pilot-2")).reported.tolist() == [1, 0, 1]

    with researcher.expect_download() as download:
        researcher.locator(".st-key-export-csv button").click()
    assert download.value.suggested_filename == "Pilot-2-csv.zip"
    with zipfile.ZipFile(download.value.path()) as tables:
        assert len(pd.read_csv(tables.open("events.csv"))) == 63


def test_a_bad_log_in_a_named_folder_is_shown_and_adds_nothing(researcher, server, tmp_path):
    write_log(write_logs(tmp_path / "broken"), "[a](b)", f"{HEADER}\n0 12")
    researcher.goto(f"{server.url}/data")
    drawn(researcher)
    researcher.get_by_text("Name a folder").click()
    researcher.get_by_role("textbox", name="Folder or file").fill(str(tmp_path / "broken"))
    researcher.get_by_role("button", name="Import", exact=True).click()
    expect(researcher.get_by_text("[a](b).csv, line 2: the row ends after 2 fields")).to_be_visible()
    assert find_study(server.store, "broken") is None
    researcher.get_by_role("button", name="Dismiss").click()  # until then, every visit shows it
    expect(researcher.get_by_text("did not go through")).to_have_count(0)


def test_an_import_goes_on_after_the_page_is_left(researcher, server, tmp_path):
    logs = write_logs(tmp_path / "slow")
    researcher.goto(f"{server.url}/data")
    drawn(researcher)
    researcher.get_by_text("Name a folder").click()
    researcher.get_by_role("textbox", name="Folder or file").fill(str(logs))
    with server.store.write():  # the import cannot end while this transaction holds the database
        researcher.get_by_role("button", name="Import", exact=True).click()
        expect(researcher.get_by_text("Importing into 'slow'")).to_be_visible()
        researcher.goto("about:blank")
        assert find_study(server.store, "slow") is None
    researcher.goto(f"{server.url}/data")
    expect(researcher.get_by_text("Added 3 recordings to 'slow'")).to_be_visible()
    researcher.get_by_role("button", name="Dismiss").click()
    expect(researcher.get_by_text("Added 3 recordings")).to_have_count(0)
