"""The families of models, by name. A family's module is imported when it is first asked for."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from core.attention.models.family import Family, Settings
from core.base.errors import HeedlabError
from core.base.extras import how_to_add

DEFAULT_FAMILY = "heedlab"

# A family's name, and its module in core.attention.models, which has it in its `FAMILIES`.
MODULES = {
    "heedlab": "default.family",
    "zeror": "zeror",
    "forest": "forest",
    "ffnn": "ffnn",
    "simplernn": "recurrent",
    "lstm": "recurrent",
    "gru": "recurrent",
    "blstm": "recurrent",
    "alexnet": "cnn",
    "squeezenet": "cnn",
    "resnet50": "cnn",
    "vgg19": "cnn",
}


def get_family(name: str) -> Family:
    if name not in MODULES:
        raise HeedlabError(f"There is no family of models called '{name}'. Choose from {', '.join(MODULES)}.")
    module = import_module(f"core.attention.models.{MODULES[name]}")
    return module.FAMILIES[name]


def has_torch() -> bool:
    return find_spec("torch") is not None


def require_trainable(name: str) -> None:
    if get_family(name).needs_torch and not has_torch():
        raise HeedlabError(f"Training '{name}' needs PyTorch. {how_to_add('train')}")


def settings_for(name: str, preset: str = "", changes: Settings | None = None) -> dict[str, Any]:
    """A family's preset, by default its first, with some settings changed. A wrong value is refused."""
    presets = get_family(name).presets
    if preset and preset not in presets:
        raise HeedlabError(f"'{name}' has no preset '{preset}'. It has: {', '.join(presets) or 'none'}.")
    settings = dict(presets[preset] if preset else next(iter(presets.values()), {}))
    for key, value in (changes or {}).items():
        if key not in settings:
            raise HeedlabError(f"'{name}' has no setting '{key}'. It has: {', '.join(settings) or 'none'}.")
        settings[key] = value
    get_family(name).check(settings)
    return settings
