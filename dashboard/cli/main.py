"""The `heedlab` command."""

import signal
import sys
from importlib import import_module

import typer

from core.base.errors import HeedlabError

# A command's name, and the "module:attribute" in this package of its function or group.
COMMANDS = {
    "serve": "serve:serve",
    "import": "import_:import_",
    "gaze": "gaze:gaze",
    "export": "export:export",
    "report": "report:report",
    "predict": "predict:predict",
    "train": "train:train",
    "evaluate": "evaluate:evaluate",
    "grid": "grid:grid",
    "models": "models:models",
    "study": "study:study",
    "keywords": "keywords:keywords",
    "auction": "auction:auction",
    "erase": "erase:erase",
    "key": "key:key",
    "backup": "store:backup",
    "move": "store:move",
}
EXIT_BY_SIGNAL = 128  # plus the signal's number, as shells report it


def build() -> typer.Typer:
    app = typer.Typer(
        help="Measure attention with an ordinary mouse. Start with `heedlab serve`.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name, place in COMMANDS.items():
        module, attribute = place.split(":")
        command = getattr(import_module(f"dashboard.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, no_args_is_help=True)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    if sys.argv[1:2] != ["serve"]:  # the server has its own way to stop
        # Told to end, a command clears its unfinished files away, as it does after Ctrl-C.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(EXIT_BY_SIGNAL + number))
    try:
        build()(prog_name="heedlab")
    except HeedlabError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
    except Exception as error:
        from core.store.database import DatabaseError

        if not isinstance(error, DatabaseError):
            raise
        sys.exit(f"Error: The database failed: {error.orig}.")
