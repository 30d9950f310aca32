"""The export for a paper: methods, charts, scripts, and the tables that the scripts read."""

from core.workflows.exports import tidy
from core.workflows.exports.extract import Extract, Sink

# The participants' table is left out, because it holds their platform IDs.
PAPER_TABLES = ("recordings", "answers", "slots", "words")


def write(extract: Extract, sink: Sink) -> None:
    # These bring SciPy, which is slow to import, and which no other export needs.
    from core.results.paper.svg import chart_files
    from core.results.summary import summarise
    from core.workflows.paper import chart_footnote, script_files, study_methods

    data, noticed = extract.results, extract.noticed
    texts = {"methods.txt": study_methods(extract.store, data, noticed, extract.thresholds)}
    texts |= chart_files(summarise(data, noticed).sections, chart_footnote(data))
    files = {name: text.encode() for name, text in texts.items()} | script_files(data, noticed)
    for name, body in files.items():
        with sink(name) as file:
            file.write(body)
    tidy.write("csv", extract, sink, PAPER_TABLES)
