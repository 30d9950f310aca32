import nbformat
from nbclient import NotebookClient

from core.base.paths import ROOT


def test_the_example_goes_from_logs_to_a_mixed_model_and_a_plot(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = nbformat.read(ROOT / "examples" / "logs_to_mixed_model.ipynb", as_version=4)
    checks = "print(len(ads), fit.converged, fit.conf_int().loc['condition[T.top]', 0] > 0, study.simulated)"
    notebook.cells.append(nbformat.v4.new_code_cell(checks))
    NotebookClient(notebook, resources={"metadata": {"path": ROOT}}).execute()
    *_, plot, checked = notebook.cells
    assert "application/vnd.plotly.v1+json" in plot.outputs[-1].data
    assert checked.outputs[0].text.split() == ["180", "True", "True", "True"]
