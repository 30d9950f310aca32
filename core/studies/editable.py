"""A design as the Build page edits it, and what is wrong with it in the words of that page."""

import re
from typing import Any, get_args, get_origin

import msgspec

from core.base.errors import HeedlabError
from core.base.plurals import counted
from core.studies.changes import IDENTITY, Data, identity, parts_of, without_notes
from core.studies.design import Design
from core.studies.design_data import DesignError, Location, data_of, default_of, design_from
from core.studies.factors import CONDITION
from core.studies.parts import Part
from core.studies.references import follow_names
from core.studies.samples import READING, sample_design
from core.studies.wording import template_texts

# The ending of reading studies that earlier releases made. It is true of the sample texts only.
SAMPLES_ENDING = "The abstracts were written for this study, and their findings are invented."
# What Build calls one item of each list, and each setting, where a design file has another word.
ITEMS = {
    "stimuli": "page",
    "carousel": "carousel row",
    "products": "display ad row",
    "origins": "your own sites, line",
    "others": "other parameters, line",
}
SETTINGS = {
    "id": "Name in the data",
    "count": "Pages for each participant",
    "time_limit_s": "Time limit",
    "abandon_after_s": "Seconds of silence",
    "participant": "The participant's ID",
    "recruitment": "The link's parameters",
    "body": "Text",
    "url": "Address",
    "wording": "Language",
    "declined": "Did not consent",
    "withdrawn": "Withdrew",
    "full": "Found it full",
    "paused": "Found it paused",
    "closed": "Found it closed",
}


def editable(design: Design) -> Data:
    """The design as dicts and lists, in which a plain list of conditions is a factor like any other."""
    data = data_of(design, defaults=True)
    data |= {"conditions": [], "factors": data_of(design.all_factors, defaults=True)}
    follow_names(data)
    return data


def edited_design(draft: Data, shown: Data | None = None) -> Design:
    """The design that was edited. If it is not valid, the error says where on Build to look.

    `shown` is what Build shows, if that has other parts than the draft. The error counts parts as it does.
    """
    shown = shown or draft
    data = without_notes(draft)
    factors = data["factors"]
    if len(factors) == 1 and factors[0]["name"] == CONDITION and not factors[0]["within"]:
        data["conditions"] = factors.pop()["levels"]
    try:
        return design_from(data)
    except DesignError as error:
        if error.location:
            raise HeedlabError(f"{_on_screen(error.location, draft, shown)}: {error.cause}.") from error

        def renumbered(step: re.Match[str]) -> str:
            return _on_screen(("steps", int(step[1]) - 1), draft, shown)

        raise HeedlabError(re.sub(r"^Step (\d+)", renumbered, str(error))) from error


def fill_in_defaults(part: Data, kind: type[Part] = Design) -> None:
    """Give a part that an earlier release stored, and the parts within it, the settings that it lacks."""
    for field in msgspec.structs.fields(kind):
        if field.name not in part and not field.required:
            part[field.name] = data_of(default_of(field), defaults=True)
        value = part.get(field.name)
        for inner in _kinds_of_part(field.type):
            for item in value if isinstance(value, list) else [value]:
                if isinstance(item, dict) and inner.__struct_config__.tag in (None, item.get("type")):
                    fill_in_defaults(item, inner)


def fit_to_pages(draft: Data) -> list[str]:
    """Keep the rest of a design true after pages were added or removed, and say what that changed."""
    done = []
    follow_names(draft)
    tasks = [(number, step) for number, step in enumerate(draft["steps"], 1) if step["type"] == "task"]
    for_practice = {name for _, task in tasks if task["practice"] for name in task["stimuli"]}
    for number, task in tasks:
        pages = task["stimuli"] or [page for page in draft["stimuli"] if page["name"] not in for_practice]
        if 0 < len(pages) < task["count"]:
            task.update(count=len(pages), choose=task["choose"] and len(pages) > 1)
            done.append(
                f"The task in step {number} now shows each participant {counted(len(pages), 'page')}."
            )
    samples = {page.label for page in sample_design(READING).stimuli}
    has_own_page = any(page.get("title") not in samples for page in draft["stimuli"])
    endings = SAMPLES_ENDING, template_texts(draft["language"]).get(SAMPLES_ENDING)
    if has_own_page and draft["finished"]["text"] in endings:
        draft["finished"]["text"] = ""
        done.append("The last screen no longer says that the findings are invented.")
    return done


def _kinds_of_part(annotation: Any) -> list[type[Part]]:
    """The kinds of part that a setting of this type can hold, alone or in a list."""
    if isinstance(annotation, type) and issubclass(annotation, Part):
        return [annotation]
    inner = () if get_origin(annotation) is dict else get_args(annotation)
    return [kind for argument in inner for kind in _kinds_of_part(argument)]


def _on_screen(location: Location, draft: Data, shown: Data) -> str:
    """A location in the draft as Build labels it, such as `Step 2, question 1, Name in the data`."""
    if location[0] == "conditions":
        location = ("factors", 0, "levels", *location[1:])
    shown_parts = {identity(part): part for part in parts_of(shown)}
    words, part = [], draft
    for name, index in zip(location, (*location[1:], None), strict=True):
        if isinstance(name, int):
            continue
        if not isinstance(index, int):
            words.append(_label(name, part))
            continue
        item = part[name][index] if name in part else None  # a group's list holds no parts
        if isinstance(item, dict) and IDENTITY in item:
            among = [identity(other) for other in shown_parts.get(identity(part), part)[name]]
            index = among.index(identity(item)) if identity(item) in among else index
            part = item
        words.append(f"{ITEMS.get(name, name.removesuffix('s'))} {index + 1}")
    where = ", ".join(words)
    return where[0].upper() + where[1:]


def _label(setting: str, part: Data) -> str:
    if setting == "text" and "id" in part:
        return "Question"
    if setting == "text" and part.get("type") == "task":
        return "Briefing"
    return SETTINGS.get(setting, setting.replace("_", " ").capitalize())
