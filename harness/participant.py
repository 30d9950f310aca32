"""A scripted participant that speaks HTTP as the pages and the tracker do, with no browser."""

import json
from itertools import pairwise

import httpx
from bs4 import BeautifulSoup

from core.recordings.recording import Kind

DESKTOP = {"pointer": "mouse", "width": 1366, "height": 768, "ads_hidden": 0}


def batch(events, number=0, stream=1, **more):
    """The tracker's form of (kind, t, x, y) rows."""
    kind, *columns = ([int(value) for value in column] for column in zip(*events, strict=True))
    t, x, y = ([after - before for before, after in pairwise([0, *column])] for column in columns)
    return {"s": stream, "n": number, "k": kind, "t": t, "x": x, "y": y, **more}


def visit_events(moves=40):
    """A cursor that drifts down the page and clicks."""
    path = [(Kind.MOVE, 100 * step, 300 + 3 * step, 160 + 4 * step) for step in range(1, moves + 1)]
    _, t, x, y = path[-1]
    return [
        (Kind.RESIZE, 0, 1366, 768),
        (Kind.SHOW, 0, 0, 0),
        *path,
        (Kind.CLICK, t, x, y),
        (Kind.END, t, 0, 0),
    ]


_shared_transport = httpx.HTTPTransport(verify=False)  # plain HTTP only; this skips loading certificates


class Participant:
    def __init__(self, url, study, http=None, **parameters):
        self.http = http or httpx.Client(
            base_url=url, follow_redirects=True, timeout=60, transport=_shared_transport
        )
        self.events_sent = 0
        self._show(self.http.get(f"/s/{study}", params=parameters))

    def _show(self, response):
        self.response, self.page = response, BeautifulSoup(response.text, "lxml")
        script = self.page.select_one("script[data-settings]")
        self.settings = json.loads(script["data-settings"]) if script else {}
        return self

    @property
    def text(self):
        return self.page.get_text(" ", strip=True)

    @property
    def on_stimulus(self):
        return "key" in self.settings

    def reload(self):
        return self._show(self.http.get(self.response.url))

    def submit(self, **fields):
        hidden = {field["name"]: field["value"] for field in self.page.select("input[type=hidden]")}
        hidden |= {"screen": self.settings["screen"]} if self.on_stimulus else {}
        return self._show(self.http.post(self.response.url, data=hidden | fields))

    def consent(self, **device):
        return self.submit(consent="agree", **DESKTOP | device)

    def send(self, body):
        return self.http.post(f"/c/{self.settings['key']}", json=body)

    def step(self, **answers):
        """Do the screen: the task, or its questions with these answers and else the first option."""
        if self.on_stimulus:
            events = visit_events()
            names = [element["data-heed-slot"] for element in self.page.select("[data-heed-slot]")]
            layout = {name: [180, 150 + 140 * row, 780, 260 + 140 * row] for row, name in enumerate(names)}
            whole = batch(events, stream=self.settings["stream"], l=[[0, layout]], p=[1366, 2000], z=True)
            self.send(whole).raise_for_status()
            self.events_sent += len(events)
        fields = {field["name"]: field["value"] for field in reversed(self.page.select("input[type=radio]"))}
        fields |= {field["name"]: "30" for field in self.page.select("input.number")}
        fields |= {field["name"]: "a b c d e f g h i j" for field in self.page.select("textarea")}
        return self.submit(**fields | {f"q-{question}": value for question, value in answers.items()})

    def to_stimulus(self):
        while not self.on_stimulus:
            assert self.page.form, self.text
            self.step()
        return self

    def finish(self, **answers):
        while self.page.form or self.on_stimulus:
            self.step(**answers).response.raise_for_status()
        return self
