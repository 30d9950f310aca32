"""A researcher's own site on loopback, with the tracker's tag on it."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from core.recordings.recording import Kind
from core.store.recordings import load_recordings
from core.store.visits import visits_so_far
from harness.designs import open_study
from harness.server import wait_for

GIVE_CONSENT = "document.documentElement.setAttribute('data-heed-consent', '')"


class Site:
    """Answers every path with the one page that was published, as the host of a single-page app does."""

    def __init__(self, server):
        self._server, self.html = server, ""

    def __enter__(self):
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "text/html; charset=utf-8")
                self.end_headers()
                self.wfile.write(site.html.encode())

            def log_message(self, *_):
                pass

        self._host = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=self._host.serve_forever, args=(0.05,), daemon=True).start()
        self.origin = f"http://localhost:{self._host.server_port}"
        return self

    def __exit__(self, *_):
        self._host.shutdown()
        self._host.server_close()

    def publish(self, body, tags=1):
        """Open a study and put its tag before `body`. Returns the study and an address of the page."""
        study = open_study(self._server.store, origins=(self.origin,))
        tag = f'<script src="{self._server.url}/tracker.js" data-study="{study.name}" async></script>'
        self.html = f"<!doctype html>{tag * tags}{body}"
        return study, f"{self.origin}/news.html"


def consent(page):
    """Signal consent, and wait until the server has the page view."""
    with page.expect_response("**/visits/*"):
        page.evaluate(GIVE_CONSENT)


def open_with_still_clock(page, address):
    """Open a page on which time passes only by `page.clock.run_for`, so that durations are exact."""
    page.clock.install(time=0)
    page.goto(address)
    page.clock.pause_at(3600)


def page_views(server, study, count):
    """The study's recordings in order of arrival, once `count` have ended and no other has begun."""

    def ended():
        views = list(load_recordings(server.store, study))
        return len(views) >= count and all(view.events.kind[-1] == Kind.END for view in views) and views

    views = wait_for(ended)
    assert len(views) == visits_so_far(server.store, study)[0] == count
    return views
