"""The parameters of a study's link: writing them for a recruiting platform, and reading what it filled in."""

import re
from collections.abc import Mapping

from core.studies.design import Recruitment
from core.studies.wording import RefusedError

MAX_PARAMETER_LENGTH = 200
# What Prolific can fill in, by a word that the name of a parameter for it contains.
PROLIFIC_OTHERS = {"session": "SESSION_ID", "study": "STUDY_ID"}

# Platforms mark a placeholder with brackets or a symbol: ${e://Field/PID}, %SURVEY_CODE%, [PID], <id>, $PID.
_MARKED = re.compile(r"[{}\[\]<>%]|^[$#@*:(]")
_BRACED_UUID = re.compile(r"\{[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\}")
# What a script writes for a value that it lacks, and what a person leaves in an example link.
_NO_VALUE = re.compile(r"undefined|null|none|nil|nan|n/?a|xxx+|[-_.?]+|assignment_id_not_available")


def link_query(recruitment: Recruitment) -> str:
    """The part of the link after `?`, with Prolific's placeholders. Elsewhere they count as absent."""
    filled = {recruitment.participant: "PROLIFIC_PID"}
    for name in recruitment.others:
        for word, placeholder in PROLIFIC_OTHERS.items():
            if word in name.lower():
                filled.setdefault(name, placeholder)
    return "&".join(f"{name}={{{{%{placeholder}%}}}}" for name, placeholder in filled.items())


def parameter(link: Mapping[str, str], name: str) -> str:
    """The parameter's value, or "" if it is absent or is a placeholder that the platform did not fill in."""
    value = link.get(name, "").strip()
    if is_placeholder(value) or value.lower() in (name.lower(), "prolific_pid"):
        return ""
    if len(value) > MAX_PARAMETER_LENGTH or not value.isprintable():
        raise RefusedError(400, "bad_parameter", name=name)
    return value


def is_placeholder(value: str) -> bool:
    value = value.lower()
    return bool(_NO_VALUE.fullmatch(value) or (_MARKED.search(value) and not _BRACED_UUID.fullmatch(value)))
