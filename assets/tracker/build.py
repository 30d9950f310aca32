"""Rewrites tracker.min.js, the script that is served to researchers' own sites.

Run `python assets/tracker/build.py` after changing a script in this folder; a test fails until you do.
It needs Node.js for the minifier, Terser. Heedlab itself needs neither.
"""

import gzip
import re
import subprocess

from core.studies.scripts import MINIFIED_TRACKER, tracker_source, tracker_stamp

TERSER = [
    "npx",
    "--yes",
    "terser@5.51.4",
    "--ecma",
    "2020",
    "--compress",
    "passes=3,unsafe_arrows,inline=1",
    "--mangle",
]
# Fields of the tracker's own objects that neither the page nor the server ever sees, and so may be shortened.
PRIVATE_FIELDS = (
    "advance|box|check|clips|context|countShowing|cutOut|element|empty|floats|follow|framed|hits|inView|"
    "inWindow|isAfter|isContext|isFloating|layers|letsOverflow|look|marks|nameImpression|number|parts|"
    "pinned|seen|since|slots|survey|suspects|tested|turned"
)
TERSER += ["--mangle-props", f"builtins,regex=/^({PRIVATE_FIELDS})$/"]

if __name__ == "__main__":
    source = re.sub(r"\bconst\b", "let", tracker_source())  # so that declarations can be joined
    minified = subprocess.check_output(TERSER, input=source, encoding="utf-8")
    script = tracker_stamp() + minified
    MINIFIED_TRACKER.write_text(script, "utf-8")
    print(f"{MINIFIED_TRACKER.name}: {len(gzip.compress(script.encode())):,} bytes gzipped")
