"""Driving the Build page as a researcher would."""

from core.store.studies import current_design, find_study, get_study
from harness.dashboard import pick, settle
from harness.server import wait_for


class Builder:
    def __init__(self, page, server, name):
        self.page, self.server, self.name = page, server, name
        page.goto(f"{server.url}/build" + (f"?study={name}" if find_study(server.store, name) else ""))

    @property
    def study(self):
        return get_study(self.server.store, self.name)

    @property
    def design(self):
        return current_design(self.server.store, self.study)

    def saved(self, condition):
        wait_for(lambda: condition(self.design))
        settle(self.page)

    def press(self, name):
        self.page.get_by_role("button").filter(has_text=name).last.click()

    def section(self, name):
        self.page.get_by_role("tab", name=name, exact=True).click()

    def type(self, label, text, within=None):
        field = (within or self.page).locator(f':is(input, textarea)[aria-label="{label}"]:visible').last
        field.fill(text)
        field.press("Tab")

    def select(self, label, option):
        pick(self.page.get_by_role("combobox", name=label).last, option)

    def upload(self, label, name, body):
        file = {"name": name, "mimeType": "text/plain", "buffer": body}
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
            uploader.locator("input[type=file]").set_input_files(file)
        self.page.get_by_role("button", name=f"Remove {name}").wait_for()

    def create(self, start, file=None, uploader="Saved pages", language=None):
        self.press("New study")
        if start in ("A reading task", "My own texts"):
            self.page.get_by_role("radio", name="Study reading").click()
        self.page.get_by_text(start, exact=True).click()
        if file:
            self.upload(uploader, *file)
        if language:
            self.select("Participants' language", language)
        self.type("Name", self.name)
        self.press("Create")
        self.page.get_by_text("Only you can see it").wait_for()
        settle(self.page)
        self.section("Pages")
        self.page.get_by_label("Name in the data").wait_for()
        settle(self.page)
