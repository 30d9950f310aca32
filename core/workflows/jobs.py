"""Training and grids in a process of their own. All that is known of a job is in its folder."""

import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
import psutil

from core.attention.models.settings import weights_file
from core.attention.training.papers import GridPlan, entries
from core.attention.training.recipes import Recipe
from core.base.errors import HeedlabError
from core.base.paths import ROOT
from core.store.database import Store
from core.store.models import model_added_at
from core.store.studies import get_study
from core.studies.study import Study
from core.workflows.library import check_name

NICENESS = 10  # a job gives way to the server
ENDING_WAIT_S = 5  # for a cancelled job's process to end
FILE_TIME_STEP_S = 2  # the coarsest that a file system keeps the time of a file
REQUEST_FILE, STATUS_FILE, PID_FILE, LOG_FILE = "request.json", "status.json", "pid", "log.txt"
KEPT_AS = "Kept as "  # begins the last step of a job that trained a model; the model's name follows
_starting = threading.Lock()


class Request(msgspec.Struct, frozen=True):
    """A recipe to train and keep under a name, or a grid's plan."""

    study: str
    recipe: Recipe | None = None
    name: str = ""
    plan: GridPlan | None = None
    study_created_at: float | None = None  # set when the job starts; None in the files of older jobs
    comparison: str = ""  # the folder of the comparison whose winner this trains, if any


class Status(msgspec.Struct, frozen=True):
    """How far a job is, as its process last wrote it."""

    state: Literal["running", "done", "failed", "cancelled"] = "running"
    share: float = 0
    step: str = "Starting"  # or why it failed
    curves_of: str = ""  # the latest step that had epochs
    curves: list[dict[str, float]] = []
    kept_at: float | None = None  # when its model entered the store; None in the files of older jobs


@dataclass(frozen=True)
class Job:
    """A training or a grid, as its folder describes it."""

    folder: Path
    request: Request
    status: Status

    @property
    def started_at(self) -> float:
        """When it was first started, in seconds since 1970."""
        return int(self.folder.name) / 1e9

    def is_about(self, study: Study) -> bool:
        """Whether this is the job's study, and not one that has since taken its name."""
        if study.name != self.request.study:
            return False
        if self.request.study_created_at is None:
            return study.created_at <= self.started_at
        return study.created_at == self.request.study_created_at

    @property
    def model_name(self) -> str:
        """The name under which it kept a model, or "" if it kept none."""
        return self.status.step.removeprefix(KEPT_AS) if self.status.step.startswith(KEPT_AS) else ""


def model_is_kept(store: Store, job: Job) -> bool:
    """Whether the model that the job trained is still in the store, and not another of the same name."""
    added_at = model_added_at(store, job.model_name)
    if added_at is None:
        return False
    if job.status.kept_at is None:
        return added_at <= (job.folder / STATUS_FILE).stat().st_mtime + FILE_TIME_STEP_S
    return added_at == job.status.kept_at


def start_job(store: Store, request: Request) -> Path:
    """Check the request, start its process, and give the job's folder."""
    recipes = [request.recipe] if request.recipe else [e.recipe for e in entries(request.plan or GridPlan())]
    for recipe in recipes:
        settings = recipe.candidate().settings
        if "weights" in settings:  # the job runs on this machine, so its file must be here
            weights_file(str(settings["weights"]))
    if request.recipe:
        check_name(store, request.name)
    request = msgspec.structs.replace(request, study_created_at=get_study(store, request.study).created_at)
    with _starting:
        _require_idle(store)
        folder = store.folder / "jobs" / str(time.time_ns())
        folder.mkdir(parents=True)
        _launch(store, folder, request)
    return folder


def resume_job(store: Store, job: Job) -> None:
    """Run it again. A grid keeps the fits that it saved, and makes those that it lacks or that failed."""
    with _starting:
        _require_idle(store)
        _launch(store, job.folder, job.request)


def list_jobs(store: Store) -> list[Job]:
    """List the store's jobs, the newest first."""
    jobs = []
    for file in sorted(store.folder.glob(f"jobs/*/{PID_FILE}"), reverse=True):
        with suppress(FileNotFoundError):  # it is being removed
            jobs.append(read_job(file.parent))
    return jobs


def read_job(folder: Path) -> Job:
    alive = _process(folder) is not None  # asked first: a process writes its last status and then ends
    status = _read_status(folder)
    if status.state == "running" and not alive:
        why = "Its process ended without a result. The machine may have restarted, or run out of memory."
        status = msgspec.structs.replace(status, state="failed", step=why)
    return Job(folder, msgspec.json.decode((folder / REQUEST_FILE).read_bytes(), type=Request), status)


def cancel_job(job: Job) -> None:
    """End a job's process at once. A model enters the store in one transaction, so none is left half made."""
    if process := _process(job.folder):
        with suppress(psutil.NoSuchProcess, psutil.TimeoutExpired):
            process.kill()
            process.wait(ENDING_WAIT_S)
        status = _read_status(job.folder)
        if status.state == "running":
            write_status(job.folder, msgspec.structs.replace(status, state="cancelled"))


def remove_job(job: Job) -> None:
    cancel_job(job)
    shutil.rmtree(job.folder, ignore_errors=True)


def remove_jobs_of(store: Store, study: Study) -> None:
    """End and remove a study's jobs. The models that they trained stay."""
    for job in list_jobs(store):
        if job.is_about(study):
            remove_job(job)


def write_status(folder: Path, status: Status) -> None:
    _replace(folder / STATUS_FILE, msgspec.json.encode(status))


def _read_status(folder: Path) -> Status:
    return msgspec.json.decode((folder / STATUS_FILE).read_bytes(), type=Status)


def _replace(file: Path, body: bytes) -> None:
    """Write a file in one step, so that another process never reads half of it."""
    unfinished = file.with_suffix(".part")
    unfinished.write_bytes(body)
    unfinished.replace(file)


def _require_idle(store: Store) -> None:
    if any(job.status.state == "running" for job in list_jobs(store)):
        raise HeedlabError("Another job is running. Wait for it, or cancel it.")


def _launch(store: Store, folder: Path, request: Request) -> None:
    """Start the job's process at a low priority, and note its number in the folder."""
    _replace(folder / REQUEST_FILE, msgspec.json.encode(request))
    write_status(folder, Status())
    spare_cores = str(max(1, (psutil.cpu_count(logical=False) or 1) - 1))
    # The database's address may hold a password, so it goes in no file and on no command line.
    environment = {"OMP_NUM_THREADS": spare_cores, **os.environ, "HEEDLAB_DATABASE": store.database or ""}
    with (folder / LOG_FILE).open("wb") as log:
        child = subprocess.Popen(
            [sys.executable, "-m", "core.workflows.worker", str(folder)],
            cwd=ROOT,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            process_group=None if sys.platform == "win32" else 0,  # Ctrl-C on the server leaves it running
        )
    with suppress(psutil.Error):  # it has ended, or runs lower already
        lower = psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else NICENESS
        psutil.Process(child.pid).nice(lower)
    _replace(folder / PID_FILE, str(child.pid).encode())
    threading.Thread(target=child.wait, daemon=True).start()


def _process(folder: Path) -> psutil.Process | None:
    """The job's process if it lives, and not another that has since been given its number."""
    with suppress(psutil.Error):
        process = psutil.Process(int((folder / PID_FILE).read_text()))
        if process.cmdline()[-1:] == [str(folder)]:
            return process
    return None
