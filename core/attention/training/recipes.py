"""What to fit and how to judge it. A recipe and its data make the same model again."""

import json
import shlex
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

import msgspec

from core.attention.models.families import DEFAULT_FAMILY, get_family, require_trainable, settings_for
from core.attention.training.fitting import Candidate


class Recipe(msgspec.Struct, frozen=True, kw_only=True):
    """What to fit and how to judge it. Its fields are the options of `heedlab train` and `evaluate`."""

    family: str = DEFAULT_FAMILY
    preset: str = ""
    changes: dict[str, Any] = {}
    label: str = "auto"
    slots: str = "all"
    condition: str = ""
    split: str = "folds"
    seed: int = 0
    blstm: bool = False  # fit the papers' BLSTM beside it

    def candidate(self) -> Candidate:
        require_trainable(self.family)
        settings = settings_for(self.family, self.preset, self.changes)
        return Candidate(get_family(self.family).title, self.family, settings)

    def changed_settings(self) -> str:
        """The changes as they are typed, such as `epochs=5 box=true`."""
        return " ".join(f"{name}={spell(value)}" for name, value in self.changes.items())

    def options(self) -> str:
        """The recipe as options of the command, without those that are at their default."""
        words = []
        for name, default in msgspec.structs.asdict(Recipe()).items():
            value = getattr(self, name)
            if name == "changes":
                words += [word for key in value for word in ("--set", f"{key}={spell(value[key])}")]
            elif name == "blstm":
                if value != (self.family == DEFAULT_FAMILY):
                    words.append("--blstm" if value else "--no-blstm")
            elif value != default:
                words += [f"--{name}", str(value)]
        return shlex.join(words)


def portable(value: Any) -> Any:
    """A setting without the folders of this machine."""
    if isinstance(value, str) and (
        PurePosixPath(value).is_absolute() or PureWindowsPath(value).is_absolute()
    ):
        return PureWindowsPath(value).name
    return value


def spell(value: Any) -> str:
    """A setting's value as it is typed."""
    return portable(value) if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
