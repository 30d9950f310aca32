"""Watching what a program and its children reach for, with strace. It also sees what compiled code does."""

import os
import re
import shutil
from pathlib import Path

import pytest

from core.base.paths import ROOT

CHANGING_FILES = "creat,mkdir,mkdirat,rename,renameat,renameat2,link,linkat,symlink,symlinkat"
WATCHED = ",".join(f"?{call}" for call in f"open,openat,connect,sendto,sendmsg,{CHANGING_FILES}".split(","))
CALL = re.compile(r"\d+ +(\w+)\((.*)")
# A path, after the folder that it is relative to where the call names one.
PATH = re.compile(r'(?:<([^>]*)>, )?"([^"]*)"')


class Watch:
    """A folder to work in, an empty home beside it, and the record of a command that was run there."""

    def __init__(self, folder):
        if not shutil.which("strace"):
            pytest.skip("needs strace")
        self.own, self.home, self._record = folder / "own", folder / "home", folder / "calls"
        self.own.mkdir()
        self.home.mkdir()
        # Every connection is made to fail, so that a fault which this finds reaches no host.
        self.prefix = ["strace", "-f", "--seccomp-bpf", "-qq", "-y", "-o", self._record]
        self.prefix += ["-e", f"trace={WATCHED}", "-e", "inject=connect:error=ENETUNREACH"]
        # As a user's shell has it: with no setting that turns a library's telemetry off.
        environment = {"PATH": os.environ["PATH"], "PYTHONPATH": ROOT, "PYTHONDONTWRITEBYTECODE": "1"}
        environment |= {"HOME": self.home, "TMPDIR": self.own, "HEEDLAB_DATA": self.own / "data"}
        self.popen = {"cwd": self.own, "env": environment}

    def network_calls(self):
        """Each try to connect or send to a host, which includes asking a name server."""
        sending = ("connect", "sendto", "sendmsg")
        return [rest for call, rest in self._calls() if call in sending and "sa_family=AF_INET" in rest]

    def written_outside(self):
        """Each path outside its own folder that it made or wrote to, or tried to."""
        paths = set()
        for call, rest in self._calls():
            if call in CHANGING_FILES.split(",") or re.search("O_WRONLY|O_RDWR|O_CREAT", rest):
                folder, name = PATH.findall(rest)[-1]
                paths.add(Path(folder or self.own, name))
        return sorted(path for path in paths if not any(map(path.is_relative_to, (self.own, "/dev"))))

    def _calls(self):
        return [call.groups() for call in map(CALL.match, self._record.read_text().splitlines()) if call]
