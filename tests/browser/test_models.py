from playwright.sync_api import expect

from core.store.studies import get_study
from core.store.tables import recordings_table, slots_table
from core.workflows import jobs, library
from harness.dashboard import drawn, pick, settle
from harness.server import wait_for
from tests.core.attention.made import add_study, people

TRAINING_MS = 300_000  # it runs at a low priority


def await_text(page, text, **options):
    expect(page.get_by_text(text)).to_be_visible(**options)
    settle(page)


def fill_in(page, updates):
    page.get_by_role("tabpanel", name="Train").get_by_text("Settings", exact=True).click()
    page.get_by_role("textbox", name="Updates").fill(str(updates))
    page.get_by_role("textbox", name="Name").fill("mine")


def check_that_the_form_outlasts_a_change_of_tab_and_back(page):
    page.get_by_role("tab", name="Compare the papers' models").click()  # at once, from the field
    await_text(page, "Start comparing")
    page.go_back()
    await_text(page, "Changed settings: updates=10000")
    expect(page.get_by_role("textbox", name="Name")).to_have_value("mine")


def clear_the_cancelled_job(page, store):
    page.get_by_role("button", name="Clear from this list").click()
    confirm = page.get_by_role("button", name="Delete this entry for good")
    expect(confirm).to_be_visible()
    assert len(jobs.list_jobs(store)) == 1
    confirm.dblclick()
    await_text(page, "The entry has been deleted.")
    assert jobs.list_jobs(store) == []


def test_train_from_the_page_and_score_with_the_result(server, researcher):
    page, store = researcher, server.store
    add_study(store, "planted", people(40))
    page.goto(f"{server.url}/models?study=planted")
    await_text(page, "This model scores planted")
    page.get_by_role("tab", name="Train").click()
    await_text(page, "Start training")
    try:
        fill_in(page, 10_000)  # long enough to outlast a reload on any machine
        check_that_the_form_outlasts_a_change_of_tab_and_back(page)
        page.get_by_role("button", name="Start training").dblclick()
        expect(page.get_by_text("Training mine on planted has started.")).to_be_visible()
        page.reload()
        expect(page.get_by_text("Round of training")).to_be_visible(timeout=TRAINING_MS)
        page.get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("progressbar")).to_have_count(0)
        expect(page.get_by_role("tabpanel", name="Train").get_by_text("was cancelled")).to_be_visible()
        settle(page)
        clear_the_cancelled_job(page, store)
        fill_in(page, 40)
        page.get_by_role("button", name="Start training").click()
        await_text(page, "Kept as mine", timeout=TRAINING_MS)
    finally:
        for job in jobs.list_jobs(store):
            jobs.cancel_job(job)

    page.get_by_role("tab", name="Models", exact=True).click()
    await_text(page, "All models")
    pick(page.get_by_role("combobox", name="Model", exact=True), "mine")
    await_text(page, "heedlab train --study planted --preset default --set updates=40")
    page.reload()  # the address holds the model
    drawn(page)
    page.get_by_role("button", name="Use for planted").click()
    await_text(page, "This model scores planted")
    page.get_by_role("button", name="Score its 40 earlier recordings again").click()
    study, version = get_study(store, "planted"), library.get_model(store, "mine").version
    wait_for(lambda: set(recordings_table(store, study).model) == {version})
    means = slots_table(store, study).groupby("reported").p_noticed.mean()
    assert means[1] > means[0] + 0.2
