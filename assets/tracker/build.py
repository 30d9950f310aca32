"""Rewrites tracker.min.js, the script that is served to researchers' own sites.

Run `python assets/tracker/build.py` after changing a script in this folder; a test fails until you do.
It needs Node.js for the minifier, Terser. Heedlab itself needs neither.
"""

import gzip
import subprocess

from core.studies.scripts import MINIFIED_TRACKER, tracker_source, tracker_stamp

TERSER = ["npx", "--yes", "terser@5.51.4", "--ecma", "2020", "--compress", "passes=3", "--mangle"]

if __name__ == "__main__":
    minified = subprocess.check_output(TERSER, input=tracker_source(), encoding="utf-8")
    script = tracker_stamp() + minified
    MINIFIED_TRACKER.write_text(script, "utf-8")
    print(f"{MINIFIED_TRACKER.name}: {len(gzip.compress(script.encode())):,} bytes gzipped")
