"""Rewrites layouts.json: where the tracker finds the sample studies' slots and words in Chromium.

The simulator of participants moves over these boxes. Run `python assets/samples/measure.py` after changing a
sample or its styles.
"""

import json
import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from core.simulation.pages import WINDOWS, layout_key
from core.studies.samples import SAMPLES, sample_design
from core.studies.scripts import task_script
from core.studies.stimuli import render


def measure(page: Page) -> dict[str, dict]:
    """What a recording that ends as it starts holds, for every page in every window."""
    layouts = {}
    for design in map(sample_design, SAMPLES):
        for stimulus in design.stimuli:
            for cell in design.cells.values():
                for width, height in WINDOWS:
                    page.set_viewport_size({"width": width, "height": height})
                    page.set_content(render(stimulus, cell.variant, lambda name: None))
                    page.add_script_tag(content=task_script())
                    sent = page.evaluate("{ const all = []; heedlab.record(1, (b) => all.push(b))(); all }")
                    key = layout_key(stimulus.name, cell.name, width)
                    places = next((batch["v"][0][1] for batch in sent if "v" in batch), {})
                    layouts[key] = {
                        "page": next(batch["p"] for batch in sent if "p" in batch),
                        "slots": {name: place[0] for name, place in places.items()},
                        "words": [n for batch in sent for _, numbers in batch.get("w", []) for n in numbers],
                    }
    return layouts


if __name__ == "__main__":
    with sync_playwright() as playwright:
        found = measure(playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page())
    lines = (f"{json.dumps(key)}:{json.dumps(value, separators=(',', ':'))}" for key, value in found.items())
    Path(__file__).with_name("layouts.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
