"""`heedlab serve`."""

from typing import Annotated

import typer

from dashboard.cli.options import Data, Database, open_store


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8501,
    data: Data = None,
    database: Database = None,
    demo: Annotated[
        bool, typer.Option("--demo", help="Run the public demo: no token, no real store.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Serve the dashboard, the participant pages and the collector on one port."""
    from dashboard.server.run import run

    run(None if demo else open_store(data, database, create=True), host, port, browser)
