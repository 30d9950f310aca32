"""What a page shows on the screen, in Chromium and in Firefox.

Firefox's own screenshots are painted anew and leave out `backdrop-filter`, which makes the spotlight's blur.
So Firefox runs on a virtual screen, Xvfb, and the pixels are read from that.
"""

import io
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image

from harness.browser import is_firefox
from harness.server import wait_for

# The screen's own pointer rests in its middle, which must be outside every window.
WIDTH_PX, HEIGHT_PX = 2800, 1200
MARK_COLOUR = [1, 254, 2]
# Marks the window's first pixel, above all else, and returns the element that holds the mark.
ADD_MARK = """(colour) => {
  const host = document.documentElement.appendChild(document.createElement("div"));
  host.style.cssText = "display: contents !important";
  const mark = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("div"));
  mark.style.cssText = "all: initial; position: fixed; left: 0; top: 0; width: 1px; height: 1px";
  mark.style.background = `rgb(${colour})`;
  mark.popover = "manual";
  mark.showPopover();
  return host;
}"""

_pixels = None  # of the virtual screen while it runs, as [height, width, RGB]


@contextmanager
def virtual_screen():
    """Run Xvfb, and give the value of DISPLAY that leads to it."""
    global _pixels
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-screen", "0", f"{WIDTH_PX}x{HEIGHT_PX}x24", "-fbdir", folder]
        command += ["-displayfd", "1", "-nolisten", "tcp", "-nocursor"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as xvfb:
            try:
                number = int(xvfb.stdout.readline())
                # The file has a header, and then each pixel as blue, green, red and a spare byte.
                file = np.memmap(Path(folder) / "Xvfb_screen0", np.uint8, "r")
                _pixels = file[-HEIGHT_PX * WIDTH_PX * 4 :].reshape(HEIGHT_PX, WIDTH_PX, 4)[..., 2::-1]
                yield f":{number}"
            finally:
                _pixels = None
                xvfb.terminate()


def greys(page):
    """[height, width]: the brightness of each pixel in the page's window, from 0 to 255."""
    # Another site's frame is drawn by a process of its own, which only a screenshot waits for.
    if is_firefox(page.context.browser) and len(page.frames) == 1:
        picture = Image.fromarray(_read_screen(page))
    else:
        picture = Image.open(io.BytesIO(page.screenshot()))
    return np.asarray(picture.convert("L"))


def _read_screen(page):
    """The window's pixels, once all is drawn. A mark that comes and goes shows when that is."""
    left, top, width, height = page.evaluate("[mozInnerScreenX, mozInnerScreenY, innerWidth, innerHeight]")
    assert page.evaluate("innerWidth <= outerWidth"), "the page is wider than Firefox's window"
    window = _pixels[top : top + height, left : left + width]
    mark = page.evaluate_handle(ADD_MARK, MARK_COLOUR)
    wait_for(lambda: window[0, 0].tolist() == MARK_COLOUR)
    mark.evaluate("(mark) => mark.remove()")
    wait_for(lambda: window[0, 0].tolist() != MARK_COLOUR)
    return window.copy()
