"""Running the tracker on any page in Chromium, with no server, and reading back what it recorded."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from core.recordings.assembling import assemble
from core.recordings.batches import decode_batch
from core.studies.scripts import tracker_script

START = (
    "void (window.sent = [], window.stop = heedlab.record(1, (batch) => sent.push(JSON.stringify(batch))))"
)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextmanager
def serving(folder):
    """Serve a folder on loopback, and give the port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=folder)) as host:
        threading.Thread(target=host.serve_forever, args=(0.05,), daemon=True).start()
        yield host.server_port
        host.shutdown()


def start_recording(page, script=tracker_script):
    page.add_script_tag(content=script())
    page.evaluate(START)


def sent_batches(page):
    """End the recording, and give the bodies of all its batches."""
    return [body.encode() for body in page.evaluate("(stop(), sent)")]


def end_recording(page):
    return assemble([decode_batch(body) for body in sent_batches(page)])
