"""YAML as a tree of texts that know their line.

YAML's own guesses would turn the option `No` into false and the code `0123` into 83. Here every value stays
the text that was typed, and the design's types decide what it means.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import yaml

from core.base.errors import HeedlabError

MAX_DEPTH = 20
MAX_VALUES = 500_000
MAX_CHARACTERS = 50_000_000

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


@dataclass(frozen=True, slots=True)
class Node:
    """A text, a list or a mapping. Its three sizes are counted so that aliases cannot get past the limits."""

    value: "str | list[Node] | dict[str, Node]"
    line: int
    quoted: bool = False
    values: int = 1  # how many it holds, with every alias written out
    characters: int = 0  # how many it holds, with every alias written out
    height: int = 0  # how deep the lists and mappings inside it are nested

    def data(self) -> Any:
        """The node as texts, lists and dicts, with None where nothing was typed."""
        if isinstance(self.value, dict):
            return {key: item.data() for key, item in self.value.items()}
        if isinstance(self.value, list):
            return [item.data() for item in self.value]
        return None if self.value in ("", "~", "null") and not self.quoted else self.value

    def line_of(self, path: Iterable[str | int]) -> int:
        """The line of what is at this path, or of the last thing on the way to it."""
        node = self
        for step in path:
            inside = node.value if isinstance(node.value, dict) else dict(enumerate(node.value))
            if not isinstance(inner := inside.get(step), Node):  # type: ignore[arg-type]
                break
            node = inner
        return node.line


class _Dumper(yaml.SafeDumper):
    """Writes no aliases, and writes a text of several lines as a block."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = None
        if re.search("[\x85\u2028\u2029]", data):  # line breaks that only an escape in quotes preserves
            style = '"'
        elif "\n" in data:
            style = "|"
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)


_Dumper.add_representer(str, _Dumper.represent_str)


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=100)


def parse(text: str) -> Node:
    """Read a file that holds one YAML document. An error names the line and says what to change."""
    events = _events(text)
    try:
        starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
        documents = (_node(next(events), events, {}, 0) for _ in starts)
        filled = (document for document in documents if document.value)
        first, second = next(filled, None), next(filled, None)
    except yaml.MarkedYAMLError as error:
        raise HeedlabError(_explain(error, text)) from error
    except yaml.reader.ReaderError as error:
        found = chr(error.character) if isinstance(error.character, int) else error.character
        line = text.count("\n", 0, text.find(found)) + 1
        raise HeedlabError(f"Line {line} holds the control character {found!r}: delete it.") from error
    if first is None:
        raise HeedlabError("The design is empty.")
    if second:
        raise HeedlabError(f"Line {second.line} begins a second design, after `---`. A file holds one.")
    return first


def _events(text: str) -> Iterator[yaml.Event]:
    """The parser's events. A line such as `text: Rate item #1` is refused, as YAML would drop the `#1`."""
    lines = re.split("\r\n|[\n\r\x85\u2028\u2029]", text)
    comment = re.compile(r"[ \t]+(#[^\s#]+)")
    for event in yaml.parse(text, Loader=_LOADER):
        if isinstance(event, yaml.ScalarEvent) and not event.style and (end := event.end_mark):
            line = lines[end.line] if end.line < len(lines) else ""
            if lost := comment.match(line, end.column):
                raise HeedlabError(
                    f"Line {end.line + 1}: YAML would drop '{lost[1][:40]}' as a comment. "
                    "Put the value in quotes, or, if it is a comment, a space after the #."
                )
        yield event


def _node(event: yaml.Event, events: Iterator[yaml.Event], anchors: dict[str, Node], depth: int) -> Node:
    """The node that begins with `event`. What it holds is taken from `events`."""
    line = event.start_mark.line + 1 if event.start_mark else 0
    anchor = getattr(event, "anchor", None) or ""
    if isinstance(event, yaml.AliasEvent):
        if anchor not in anchors:
            raise HeedlabError(
                f"Line {line}: nothing above is named &{anchor}. Quote a text that begins with *."
            )
        depth += anchors[anchor].height
    if depth > MAX_DEPTH:
        raise HeedlabError(f"Line {line} is nested more than {MAX_DEPTH} deep, which no design is.")
    if isinstance(event, yaml.AliasEvent):
        return anchors[anchor]
    if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
        raise HeedlabError(f"Line {line}: a design takes no YAML tags. Quote a text that begins with !.")
    if isinstance(event, yaml.ScalarEvent):
        node = Node(event.value, line, bool(event.style), characters=len(event.value))
    else:
        items, values, characters = [], 1, 0
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            item = _node(inner, events, anchors, depth + 1)
            items.append(item)
            values, characters = values + item.values, characters + item.characters
            if values > MAX_VALUES or characters > MAX_CHARACTERS:
                raise HeedlabError(
                    f"Line {line}: with its aliases written out, the design is over the limit of "
                    f"{MAX_VALUES:,} values or {MAX_CHARACTERS:,} characters."
                )
        value = items if isinstance(event, yaml.SequenceStartEvent) else _mapping(items)
        height = 1 + max((item.height for item in items), default=0)
        node = Node(value, line, values=values, characters=characters, height=height)
    if anchor:
        anchors[anchor] = node
    return node


def _mapping(items: list[Node]) -> dict[str, Node]:
    """A mapping from its keys and values, which come by turns. Its own keys win over those merged by `<<`."""
    own: dict[str, Node] = {}
    merged: dict[str, Node] = {}
    for key, item in zip(items[::2], items[1::2], strict=True):
        if not isinstance(key.value, str):
            raise HeedlabError(f"Line {key.line}: quote a text that begins with {{ or [.")
        name = key.value.strip()
        if name in own:
            raise HeedlabError(f"Line {key.line} sets `{name}` again, after line {own[name].line}.")
        if name != "<<":
            own[name] = item
            continue
        for source in item.value if isinstance(item.value, list) else [item]:
            if not isinstance(source.value, dict):
                raise HeedlabError(f"Line {key.line}: `<<` merges settings, and is given something else.")
            merged = source.value | merged
    return merged | own


def _explain(error: yaml.MarkedYAMLError, text: str) -> str:
    """The parser's complaint, with advice on its likeliest cause."""
    line = error.problem_mark.line if error.problem_mark else 0
    nearby = "\n".join(text.split("\n")[max(line - 1, 0) : line + 1])
    if re.search(r"^ *[\t\xa0]|[:-]\xa0", nearby, re.MULTILINE):
        advice = "A tab or a no-break space, there or on the line above, must be plain spaces."
    elif "```" in nearby:
        advice = "Delete the lines of backticks that were copied with the design."
    elif error.context_mark and "quoted scalar" in (error.context or ""):
        line = error.context_mark.line
        advice = "Check the quotes and backslashes of the text that begins there."
    else:
        advice = "Check the indentation, and quote any text that holds a colon or begins with a symbol."
    return f"Line {line + 1} is not valid YAML ({error.problem}). {advice}"
