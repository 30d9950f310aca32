"""`heedlab gaze`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.base.errors import HeedlabError
from dashboard.cli.options import Data, Database, ParticipantName, StudyName, store_and_study

if TYPE_CHECKING:
    import pandas as pd

    from core.workflows.eye_tracking import Attachment, Attachments

gaze = typer.Typer(
    help="Attach an eye tracker's export to a participant, list what is attached, or detach it."
)
Files = Annotated[
    list[Path], typer.Argument(help="From Gazepoint, Tobii Studio or Tobii Pro Lab, or a table of fixations.")
]
Screen = Annotated[
    str | None, typer.Option(metavar="WIDTHxHEIGHT", help="In pixels, if the file has shares of the screen.")
]


@gaze.command()
def attach(
    participant: ParticipantName,
    files: Files,
    study: StudyName,
    left: Annotated[
        float | None, typer.Option(help="Screen pixels from the screen's left to the page's.")
    ] = None,
    top: Annotated[
        float | None, typer.Option(help="Screen pixels from the screen's top to the page's.")
    ] = None,
    zoom: Annotated[
        float | None, typer.Option(help="The browser's zoom times the display's scaling, such as 1.25.")
    ] = None,
    start: Annotated[
        list[float] | None,
        typer.Option(
            metavar="SECONDS",
            help="The file's time when a task's page appeared. Give it once for each, in order.",
        ),
    ] = None,
    screen: Screen = None,
    data: Data = None,
    database: Database = None,
) -> None:
    """Line an export up with a participant's recordings, and label their slots from its fixations.

    The clocks and the window are found from the cursor or the clicks. Give them only if it asks you to.
    """
    from core.recordings.eye_trackers.lining_up import Given
    from core.workflows import eye_tracking

    given = Given(left, top, zoom, start or (), _screen_size(screen))
    store, found = store_and_study(study, data, database)
    attachment = eye_tracking.attach(store, found, participant, files, given)
    _report(attachment, attachment.fits.drop(columns="Participant"))


@gaze.command()
def attach_all(
    files: Files, study: StudyName, screen: Screen = None, data: Data = None, database: Database = None
) -> None:
    """Find whose each export is by the cursor or the clicks, and attach it to them."""
    from core.workflows.eye_tracking import attach_to_all

    store, found = store_and_study(study, data, database)
    attachments = attach_to_all(store, found, files, _screen_size(screen))
    _report(attachments, attachments.fits)


@gaze.command("list")
def list_(study: StudyName, data: Data = None, database: Database = None) -> None:
    """Print how each recording with attached fixations was lined up."""
    from core.workflows.eye_tracking import fits_in

    store, found = store_and_study(study, data, database)
    fits = fits_in(store, found)
    if fits.empty:
        print(f"No fixations are attached to anyone in '{study}'.")
    else:
        _print(fits)


@gaze.command()
def detach(
    participant: ParticipantName, study: StudyName, data: Data = None, database: Database = None
) -> None:
    """Delete the fixations that were attached to a participant, and the labels that came from them."""
    from core.workflows import eye_tracking

    store, found = store_and_study(study, data, database)
    eye_tracking.detach(store, found, participant)
    print(f"Detached the fixations of {participant}.")


def _screen_size(text: str | None) -> tuple[float, float] | None:
    if not text:
        return None
    if not (found := re.fullmatch(r"\s*(\d+)\s*[xX×,]\s*(\d+)\s*", text)):
        raise HeedlabError(f"'{text}' is not a screen's size. Write it as 1920x1080.")
    return float(found[1]), float(found[2])


def _report(outcome: "Attachment | Attachments", fits: "pd.DataFrame") -> None:
    print(outcome.sentence)
    _print(fits)
    for warning in outcome.warnings:
        print(warning)


def _print(fits: "pd.DataFrame") -> None:
    print(fits.astype(object).where(fits.notna(), "-").to_string(index=False))
