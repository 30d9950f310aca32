"""The process of a job: `python -m core.workflows.worker FOLDER`."""

import math
import os
import sys
import time
import traceback
from collections.abc import Mapping
from pathlib import Path

import msgspec
from msgspec.structs import replace

from core.attention.training.grid import run_grid
from core.attention.training.train import train
from core.base.errors import HeedlabError
from core.store.database import Store
from core.store.models import model_added_at
from core.store.studies import get_study
from core.workflows.jobs import KEPT_AS, LOG_FILE, REQUEST_FILE, Job, Request, Status, write_status
from core.workflows.library import add_model, free_name
from core.workflows.sources import study_source

WRITE_EVERY_S = 0.5


def work(folder: Path) -> None:
    """Do the job in this folder, and keep its status file up to date until it ends."""
    request = msgspec.json.decode((folder / REQUEST_FILE).read_bytes(), type=Request)
    status, written = Status(), 0.0

    def watch(share: float, step: str, curves: Mapping[str, float]) -> None:
        nonlocal status, written
        if epoch := {name: float(value) for name, value in curves.items() if math.isfinite(value)}:
            earlier = status.curves if step == status.curves_of else []
            status = replace(status, curves_of=step, curves=[*earlier, epoch])
        is_news = step != status.step
        status = replace(status, share=float(share), step=step)
        if is_news or time.monotonic() - written > WRITE_EVERY_S:
            write_status(folder, status)
            written = time.monotonic()

    try:
        watch(0, "Reading the study", {})
        store = Store(folder.parent.parent, os.environ.get("HEEDLAB_DATABASE") or None)
        study = get_study(store, request.study)
        if not Job(folder, request, status).is_about(study):
            raise HeedlabError(f"The study was deleted, and '{study.name}' is now another. Start a new job.")
        source = study_source(store, study)
        if request.recipe:
            model = train(source, request.recipe, watch=watch)
            name = free_name(store, request.name)
            add_model(store, name, model)
            step = KEPT_AS + name
            status = replace(status, kept_at=model_added_at(store, name))
        elif request.plan:
            run_grid(source, request.plan, folder, watch=watch)
            step = "Compared"
        status = replace(status, state="done", share=1, step=step)
    except HeedlabError as error:
        status = replace(status, state="failed", step=str(error))
    except Exception as error:
        traceback.print_exc()
        status = replace(status, state="failed", step=f"{error!r}. There is more in {folder / LOG_FILE}.")
    write_status(folder, status)


if __name__ == "__main__":
    work(Path(sys.argv[1]))
