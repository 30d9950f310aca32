"""A study's texts, each with its readers."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self
from uuid import uuid4

import numpy as np
import pandas as pd

from core.keywords.lists import listed_terms
from core.keywords.readings import Readings
from core.studies.stimuli.text import TextPage
from core.studies.texts import Text

TRAITS = ("habit", "device")  # the ids of the questions before reading
ANSWERS = ("understood", "keywords")  # and after each text


@dataclass(frozen=True, eq=False)
class StudyText:
    """One wording of a text. A text that was edited while the study ran has several."""

    name: str
    page: TextPage
    text: Text
    readers: pd.DataFrame  # a row for each of `readings`: recording, participant, TRAITS and ANSWERS
    readings: Readings
    key: str = field(init=False, default_factory=lambda: uuid4().hex)  # for caches of what follows from it

    @cached_property
    def lists(self) -> list[frozenset[str]]:
        """The terms that each reader listed as important."""
        return listed_terms(self.readings.document, self.readers.keywords)

    def only(self, chosen: np.ndarray) -> Self:
        readers = self.readers[chosen].reset_index(drop=True)
        return replace(self, readers=readers, readings=self.readings.only(chosen))


@dataclass(frozen=True, eq=False)
class StudyTexts:
    texts: list[StudyText]
    problems: list[str]  # a message for each text that has no keywords, such as for its language
