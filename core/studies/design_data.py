"""A design from texts, lists and dicts as people type them, with errors that say where and why."""

import difflib
import math
from collections.abc import Iterable
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import msgspec
from msgspec.structs import FieldInfo

from core.base.errors import HeedlabError
from core.base.names import Name, SlotName
from core.studies.design import Design
from core.studies.languages import Language, language_tag
from core.studies.parts import Count, Link, Origin, Part, Wording
from core.studies.stimuli import Stimulus
from core.studies.wording import rewording_problem

Location = tuple[str | int, ...]  # the way to a setting, such as ("steps", 0, "text")

LARGEST_NUMBER = 1e15  # a float holds every whole number up to this exactly
QUOTED_CHARACTERS = 60  # of a wrong value, in an error

_EXPECTED: dict[Any, str] = {
    Name: "up to 64 letters, digits, - and _, with no spaces, that begin with a letter or a digit",
    SlotName: "a slot's kind and number, such as native_ad:0",
    Wording: "a text of up to 50,000 characters",
    Link: "a link that begins with https://",
    Origin: "a site such as https://example.org, in lower case and with no / at the end",
    Language: "a language, such as de, pt-BR or Japanese",
    Count: "a whole number of 1 or more",
    int: "a whole number",
    float: "a number such as 2.5",
    bool: "yes or no",
}
_TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}
_SINGULARS = {"stimuli": "stimulus", "others": "other parameter"}


class DesignError(HeedlabError):
    """A wrong setting. Its message says where, as in "In step 1, text: it is empty."."""

    def __init__(self, location: Location, cause: str) -> None:
        words: list[str] = []
        for step in location:
            if isinstance(step, int):
                words[-1] = f"{_SINGULARS.get(words[-1], words[-1].removesuffix('s'))} {step + 1}"
            else:
                words.append(step)
        super().__init__(f"In {', '.join(words)}: {cause}." if words else f"{cause[0].upper()}{cause[1:]}.")
        self.location, self.cause = location, cause


def design_from(data: Any) -> Design:
    """The design that these texts, lists and dicts describe. Raises DesignError if it is not valid."""
    design = _read(data, Design, ())
    # Checked here and not by Design, so that a stored design still opens if a message is ever dropped.
    for name, text in design.wording.items():
        if problem := rewording_problem(name, text):
            raise DesignError(("wording", name), problem)
    return design


def stimulus_from(data: Any) -> Stimulus:
    return _read(data, Stimulus, ())


def data_of(value: Any, defaults: bool = False) -> Any:
    """A design or a part of one as texts, numbers, lists and dicts.

    Settings that have their default value are left out, unless `defaults` is set.
    """
    if isinstance(value, Part):
        tag = value.__struct_config__.tag
        data = {"type": tag} if tag else {}
        for name, field in _fields(type(value)).items():
            if defaults or getattr(value, name) != default_of(field):
                data[name] = data_of(getattr(value, name), defaults)
        return data
    if isinstance(value, tuple):
        return [data_of(item, defaults) for item in value]
    if isinstance(value, float) and value.is_integer():
        return int(value)
    if isinstance(value, dict):
        return {name: data_of(item, defaults) for name, item in value.items()}
    return value


def default_of(field: FieldInfo) -> Any:
    """The value of a setting that was not given."""
    return field.default if field.default_factory is msgspec.NODEFAULT else field.default_factory()


def _read(data: Any, kind: Any, location: Location) -> Any:
    """The data as a value of the type `kind`, which may be any that a design's fields have."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Union, UnionType):
        if NoneType in arguments:
            return _read(data, arguments[0], location)
        tags = {option.__struct_config__.tag: option for option in arguments}
        settings = dict(_settings(data, location))
        tag = _one_of(settings.pop("type", None), tags, (*location, "type"))
        return _part(settings, tags[tag], location)
    if origin is tuple:
        if not isinstance(data, list):
            raise DesignError(location, "a list is needed, with each item on a line that begins with -")
        return tuple(_read(item, arguments[0], (*location, index)) for index, item in enumerate(data))
    if origin is dict:
        key, value = arguments
        return {
            _read(name, key, (*location, name)): _read(item, value, (*location, name))
            for name, item in _settings(data, location).items()
        }
    if origin is Literal:
        return _one_of(data, arguments, location)
    if isinstance(kind, type) and issubclass(kind, Part):
        if isinstance(data, str) and (setting := getattr(kind, "short_for", "")):
            data = {setting: data}
        return _part(_settings(data, location), kind, location)
    return _value(data, kind, location)


def _part(settings: dict[str, Any], kind: type[Part], location: Location) -> Part:
    fields = _fields(kind)
    values = {}
    for name, data in settings.items():
        if name not in fields:
            close = difflib.get_close_matches(name[:100].lower(), fields, 1)
            advice = f"Write `{close[0]}` if you meant that" if close else f"There are {', '.join(fields)}"
            raise DesignError(
                (*location, name[:QUOTED_CHARACTERS]), f"there is no such setting here. {advice}"
            )
        if data is not None:
            values[name] = _read(data, fields[name].type, (*location, name))
    if missing := [name for name, field in fields.items() if field.required and name not in values]:
        raise DesignError(location, f"`{missing[0]}` is missing")
    try:
        return kind(**values)
    except ValueError as error:
        raise DesignError(location, str(error)) from error


def _value(data: Any, kind: Any, location: Location) -> Any:
    """A single text, number or truth value, read from what was typed."""
    base = get_args(kind)[0] if get_origin(kind) is Annotated else kind
    if isinstance(data, list | dict):
        raise DesignError(
            location, "one value is needed. Quote a text that holds a colon or begins with { or ["
        )
    if data is None or (kind in (Wording, Name) and not str(data).strip()):
        raise DesignError(location, "it is empty")
    try:
        typed = data if base is str else str(data).strip().lower()
        if kind == Language:
            typed = language_tag(str(data)) or ""
        value = _TRUTHS[typed] if base is bool else base(typed)
        if base not in (int, float) or (math.isfinite(value) and abs(value) < LARGEST_NUMBER):
            return msgspec.convert(value, kind)
    except (KeyError, ValueError, OverflowError, msgspec.ValidationError):
        pass
    raise DesignError(location, f"'{str(data)[:QUOTED_CHARACTERS]}' is not {_EXPECTED[kind]}")


def _settings(data: Any, location: Location) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise DesignError(location, "settings are needed here, each on a line as `name: value`")
    return data


def _one_of(data: Any, options: Iterable[Any], location: Location) -> Any:
    """The option, a word or a number, that the data spells."""
    by_spelling = {str(option): option for option in options}
    if (typed := str(data).strip().lower()) in by_spelling and data is not None:
        return by_spelling[typed]
    given = "it is missing" if data is None else f"'{str(data)[:QUOTED_CHARACTERS]}' is not known"
    raise DesignError(location, f"{given}. Write one of {', '.join(by_spelling)}")


@cache
def _fields(kind: type[Part]) -> dict[str, FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(kind)}
