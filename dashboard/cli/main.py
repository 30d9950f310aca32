"""The `heedlab` command."""

import atexit
import gc
import signal
import sys
from collections.abc import Iterable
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
OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, collecting garbage takes a tenth of a command's start


def build(names: Iterable[str] = COMMANDS) -> typer.Typer:
    """The program, with the commands of these names."""
    app = typer.Typer(
        help="Measure attention with an ordinary mouse. Start with `heedlab serve`.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)  # without this, Typer would make a single command the whole program
    for name in names:
        module, attribute = COMMANDS[name].split(":")
        command = getattr(import_module(f"dashboard.cli.{module}"), attribute)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, no_args_is_help=True)
        else:
            app.command(name)(command)
    return app


def main() -> None:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)  # what is left at the end need not be searched for garbage
    asked = [name for name in sys.argv[1:2] if name in COMMANDS]
    if asked != ["serve"]:  # the server has its own way to stop
        # Told to end, a command clears its unfinished files away, as it does after Ctrl-C.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(EXIT_BY_SIGNAL + number))
    try:
        build(asked or COMMANDS)(prog_name="heedlab")
    except HeedlabError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}")
    except Exception as error:
        from core.store.database import DatabaseError

        if not isinstance(error, DatabaseError):
            raise
        sys.exit(f"Error: The database failed: {error.orig}.")
