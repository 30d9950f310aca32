"""The families of models, by name. A family's module is imported when it is first asked for."""

import json
from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from core.attention.models.family import Family, Settings
from core.base.errors import HeedlabError
from core.base.extras import how_to_add

DEFAULT_FAMILY = "heedlab"

# A family's name, and its module in core.attention.models, which has `FAMILY` or `FAMILIES`.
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
    return module.FAMILIES[name] if hasattr(module, "FAMILIES") else module.FAMILY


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


def parse_settings(pairs: Iterable[str]) -> dict[str, Any]:
    """Settings as people type them: `epochs=5`, `box=true`, `encoding=heatmap`, `units=[16,32]`."""
    return {key: _value(text) for key, text in map(_pair, pairs)}


def parse_axes(pairs: Iterable[str]) -> dict[str, list[Any]]:
    """The same for a grid, in which `box=false,true` tries both."""
    axes: dict[str, list[Any]] = {}
    for key, text in map(_pair, pairs):
        for word in [text] if text.startswith(("[", "{")) else text.split(","):
            if _value(word) not in axes.setdefault(key, []):
                axes[key].append(_value(word))
    return axes


def _pair(pair: str) -> tuple[str, str]:
    key, _, text = (part.strip() for part in pair.partition("="))
    if not (key and text):
        raise HeedlabError(f"'{pair}' is not a setting. Write NAME=VALUE, such as epochs=5.")
    return key, text


def _value(text: str) -> Any:
    text = text.strip()
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except ValueError:
        return text
