"""Install what is missing into .venv, then start Heedlab or test it. Needs only Python 3.11 to 3.14.

python run.py [options of `heedlab serve`]
python run.py test [options of pytest]
"""

from __future__ import annotations  # so that an old Python gets as far as the message on its version

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# ONNX Runtime has no wheel for a newer Python. Keep these in step with pyproject.toml.
OLDEST_PYTHON, NEWEST_PYTHON = (3, 11), (3, 14)
DISK_GB = {"": 1.3, "[test]": 7.2}  # what an install takes, by its extras
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Three test processes keep two cores busy while one waits. Files go in their own order, the slow browser
# tests first; otherwise those with the fewest tests, which are the slowest, would come last.
IN_PARALLEL = ("--numprocesses=3", "--dist=loadfile", "--no-loadscope-reorder")


def call(*command: object) -> int:
    return subprocess.call([str(part) for part in command], cwd=ROOT)


def require(*command: object) -> None:
    if status := call(*command):
        sys.exit(status)


def install(extras: str) -> None:
    """Install Heedlab with these extras, unless that has been done since pyproject.toml last changed."""
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + extras.encode()).hexdigest()[:16]
    stamp = ENVIRONMENT / f"installed-{digest}"
    if stamp.exists():
        return
    print(f"Installing Heedlab into {ENVIRONMENT}.")
    print(f"The first time takes a few minutes and {DISK_GB[extras]} GB.", flush=True)
    if not PYTHON.exists() or call(PYTHON, "-c", "import pip"):
        venv.create(ENVIRONMENT, with_pip=True)
    require(PYTHON, "-m", "pip", "install", "--quiet", "--editable", f".{extras}")
    stamp.touch()


def apt_install(package: str) -> bool:
    """Install a system package if this is root on Debian or the like, and say whether that worked."""
    if not (shutil.which("apt-get") and os.geteuid() == 0):
        return False
    os.environ["DEBIAN_FRONTEND"] = "noninteractive"
    return not (call("apt-get", "update", "-qq") or call("apt-get", "install", "-qqy", package))


def has_browser() -> bool:
    return bool(os.environ.get("HEEDLAB_CHROMIUM") or any(map(shutil.which, BROWSERS)))


def wrong_python(arguments: list[str]) -> str:
    """What to do when this Python is too old or too new, naming a suitable one if the machine has it."""
    versions = [f"3.{minor}" for minor in range(NEWEST_PYTHON[1], OLDEST_PYTHON[1] - 1, -1)]
    running = ".".join(map(str, sys.version_info[:2]))
    problem = f"Heedlab needs Python {versions[-1]} to {versions[0]}, and this is {running}."
    script = " ".join([sys.argv[0], *arguments])
    for version in versions:
        if shutil.which(f"python{version}"):
            return f"{problem} Run: python{version} {script}"
    python = f"py -{versions[0]}" if os.name == "nt" else f"python{versions[0]}"
    return (
        f"{problem} Install {versions[0]} from https://www.python.org/downloads/ and run: {python} {script}"
    )


def main(arguments: list[str]) -> int:
    if not OLDEST_PYTHON <= sys.version_info[:2] <= NEWEST_PYTHON:
        sys.exit(wrong_python(arguments))
    if arguments[:1] != ["test"]:
        install("")
        serve = [str(PYTHON), "-P", "-m", "dashboard.cli", "serve", *arguments]
        if os.name == "posix":
            os.execv(PYTHON, serve)  # so that a signal to this process reaches the server
        return subprocess.call(serve)
    install("[test]")
    if not (has_browser() or apt_install("chromium")):
        require(PYTHON, "-m", "playwright", "install", "chromium")
    return call(PYTHON, "-m", "pytest", *IN_PARALLEL, *arguments[1:])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
