"""Reads a family's settings, which users type, and names the one that is wrong."""

import json
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from core.attention.models.family import Settings
from core.base.errors import HeedlabError

# The least and the most that each of these settings may be, in the feed-forward and the recurrent networks.
NETWORK_BOUNDS: dict[str, tuple[float, float]] = {
    "units": (1, 2048),
    "dropout": (0.0, 0.95),
    "learning_rate": (1e-9, 1.0),
    "batch_size": (1, 65536),
}


def parse_settings(pairs: Iterable[str]) -> dict[str, Any]:
    """Read settings as people type them: `epochs=5`, `box=true`, `encoding=heatmap`, `units=[16,32]`."""
    return {key: _value(text) for key, text in map(_pair, pairs)}


def parse_axes(pairs: Iterable[str]) -> dict[str, list[Any]]:
    """The values that a grid tries, as people type them: `box=false,true` tries both."""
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


def _checked(name: str, value: Any, low: float, high: float) -> Any:
    whole = isinstance(low, int) and isinstance(high, int)
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    if not is_number or not low <= value <= high or (whole and value != int(value)):
        kind = "a whole number" if whole else "a number"
        raise HeedlabError(f"The setting `{name}` must be {kind} from {low:g} to {high:g}, not {value!r}.")
    return int(value) if whole else float(value)


def number(settings: Settings, name: str, low: float, high: float) -> Any:
    """The setting `name`, checked to be a number within the bounds. It is an int if both bounds are."""
    return _checked(name, settings[name], low, high)


def numbers(settings: Settings, bounds: Mapping[str, tuple[float, float]]) -> dict[str, Any]:
    """Each setting that `bounds` names, checked as `number` does."""
    return {name: number(settings, name, low, high) for name, (low, high) in bounds.items()}


def choice(settings: Settings, name: str, allowed: Collection[str]) -> str:
    """The setting `name`, checked to be one of the allowed words."""
    value = settings[name]
    if not isinstance(value, str) or value not in allowed:
        raise HeedlabError(f"The setting `{name}` must be one of {', '.join(allowed)}, not {value!r}.")
    return value


def candidates(settings: Settings, name: str, low: float, high: float) -> list[Any]:
    """The values that a search may try: the setting is one number or a list of them."""
    given = settings[name]
    values = given if isinstance(given, list | tuple) and given else [given]
    return list(dict.fromkeys(_checked(name, value, low, high) for value in values))


def flag(settings: Settings, name: str) -> bool:
    """The setting `name`, checked to be true or false."""
    if settings[name] not in (True, False):
        raise HeedlabError(f"The setting `{name}` must be true or false, not {settings[name]!r}.")
    return bool(settings[name])


def weights_file(weights: str) -> Path | None:
    """The file that the setting `weights` names, checked to be on this machine; None if it names no file."""
    if weights in ("imagenet", "random"):
        return None
    path = Path(weights).expanduser()
    if not path.is_file():
        raise HeedlabError(
            f"There is no file of weights at {path}. The setting `weights` is `imagenet`, `random` or a path."
        )
    return path
