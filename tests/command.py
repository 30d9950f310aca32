"""Running the `heedlab` command in the tests' own process."""

from typer.testing import CliRunner

from dashboard.cli.main import build


def run_command(*words, **options):
    """The result, with `stdout` and `output`, of a command that must succeed. Its errors are raised."""
    result = CliRunner().invoke(build(), list(map(str, words)), catch_exceptions=False, **options)
    assert result.exit_code == 0, result.output
    return result
