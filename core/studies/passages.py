"""The texts of an imported reading study, put together from the words that its readers' pointers met."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape

from core.base.words import NEWEST_RULE, tidy
from core.studies.stimuli.text import TextPage
from core.studies.texts import Text

UNKNOWN_WORD = "…"  # stands for a word that no reader's pointer met
SAME_TEXT_SHARE = 0.9  # two readings are of one text if they spell this share of their common words alike


class PassagePage(TextPage, frozen=True, kw_only=True, tag="passage"):
    """A text that keeps the words and the numbers that its logger gave it. It belongs to no design."""

    words: tuple[str, ...]

    def prepared(self) -> Text:
        spans, start = [], 0
        for word in self.words:
            spans.append((start, start + len(word)))
            start += len(word) + 1
        marked = (f'<span data-w="{index}">{escape(word)}</span>' for index, word in enumerate(self.words))
        html = f"<p>{' '.join(marked)}</p>"
        return Text(html, self.body, self.words, tuple(spans), NEWEST_RULE, is_split_by_logger=True)


@dataclass
class _Wording:
    """The readings of one text, and how often each spelling of each of its words was logged."""

    condition: str
    recordings: list[str] = field(default_factory=list)
    spellings: list[Counter[str]] = field(default_factory=list)

    def fits(self, words: tuple[str, ...]) -> bool:
        """Whether a reading with these logged words is of this text. An empty word was not logged."""
        alike = [word in known for word, known in zip(words, self.spellings, strict=False) if word and known]
        return sum(alike) >= SAME_TEXT_SHARE * len(alike)

    def add(self, recording: str, words: tuple[str, ...]) -> None:
        self.recordings.append(recording)
        self.spellings += [Counter() for _ in words[len(self.spellings) :]]
        for word, known in zip(words, self.spellings, strict=False):
            if word:
                known[word] += 1

    def words(self) -> tuple[str, ...]:
        commonest = (known.most_common(1)[0][0] if known else "" for known in self.spellings)
        return tuple(" ".join(tidy(word).split()) or UNKNOWN_WORD for word in commonest)


def passages_of(
    readings: Iterable[tuple[str, str, str, tuple[str, ...]]],
) -> Iterator[tuple[str, PassagePage, list[str]]]:
    """Each text's name and page, and the names of its recordings.

    `readings` has each recording's name, stimulus and condition, and the words that came with it.
    A passage has a text for each condition, since conditions often differ in a single word.
    """
    by_stimulus: defaultdict[str, list[_Wording]] = defaultdict(list)
    for recording, stimulus, condition, words in readings:
        if words:
            known = by_stimulus[stimulus]
            fitting = (one for one in known if one.condition == condition and one.fits(words))
            wording = next(fitting, None)
            if wording is None:
                wording = _Wording(condition)
                known.append(wording)
            wording.add(recording, words)
    for stimulus in sorted(by_stimulus, key=lambda name: (len(name), name)):  # 9 before 10
        wordings = sorted(by_stimulus[stimulus], key=lambda one: one.condition)
        has_conditions = len({one.condition for one in wordings}) > 1
        named = Counter[str]()
        for wording in wordings:
            name = f"{stimulus}, condition {wording.condition}" if has_conditions else stimulus
            named[name] += 1
            if named[name] > 1:
                name = f"{name} (wording {named[name]})"
            words = wording.words()
            page = PassagePage(name=stimulus, title=name, body=" ".join(words), words=words)
            yield name, page, wording.recordings
