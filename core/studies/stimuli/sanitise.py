"""A saved page, written again so that it looks the same but runs nothing and loads nothing.

The page is parsed as a browser parses it. Every `<` in the output is one that this module wrote, for a tag it
allows, so no difference between two parsers can bring back a script.
"""

import re
from collections import Counter
from dataclasses import dataclass
from html import escape
from itertools import accumulate

from selectolax.lexbor import LexborHTMLParser, LexborNode

from core.base.errors import HeedlabError
from core.studies.markup import VOID_TAGS, parse, walk
from core.studies.picture_notes import pictures_without_notes
from core.studies.stimuli.bundle import Bundle
from core.studies.stimuli.embedding import NOTHING, Embedder

MAX_TAGS = 200_000
DOCTYPE_CHARACTERS = 10_000  # how far into a page its doctype is looked for

# Left out with all that they hold, and what the researcher is told of each.
_DROPPED = {
    "script": "scripts",
    **dict.fromkeys(("set", "animate", "animatemotion", "animatetransform", "discard"), "SVG animations"),
    **dict.fromkeys(("noscript", "noembed", "noframes", "template", "base", "param", "track", "source"), ""),
    "metadata": "",  # an SVG picture's notes on who made it
}
_FRAMES = {"iframe", "frame", "object", "embed", "applet", "portal", "fencedframe"}
_FRAME_DEFAULT_PX = {"width": 300, "height": 150}  # as browsers have it
_REWRITTEN = {*_DROPPED, *_FRAMES, "style", "link", "meta"}  # `_element` gives these their content
_RENAMED = {"xmp": "pre", "plaintext": "pre", "listing": "pre"}
_PICTURES = {"src", "poster", "background"}
_LINKS = {"href", "xlink:href"}
# Attributes of SVG whose values are CSS, and so can hold an address.
_PAINTS = {
    *("fill", "stroke", "filter", "mask", "clip-path", "cursor"),
    *("marker-start", "marker-mid", "marker-end"),
}
# Attributes that load something, send something, or act without the participant.
_UNWANTED = {
    *("srcset", "imagesrcset", "srcdoc", "lowsrc", "dynsrc", "manifest", "xml:base", "nonce"),
    *("action", "formaction", "formmethod", "method", "ping", "attributionsrc"),
    *("target", "download", "autofocus", "autoplay"),
}
_PLAIN_NAME = re.compile(r"[A-Za-z][\w:.-]*", re.ASCII)
_HEAD = '<meta charset="utf-8"><link rel="icon" href="data:,">'


@dataclass(frozen=True)
class Span:
    """Where an element is in the safe HTML."""

    start: int
    attributes: int  # where an attribute can be put in
    end: int

    def holds(self, other: "Span") -> bool:
        return self.start <= other.start and other.end <= self.end


@dataclass(frozen=True, eq=False)
class SafePage:
    """A saved page that runs nothing and loads nothing."""

    html: str
    source: str  # the page as it was saved, which selectors are matched on
    spans: dict[int, Span]  # the body's elements that were kept, by their number in `elements`
    removed: Counter[str]

    def report(self) -> str:
        """What was removed, in a sentence."""
        counts = [f"{what} ({count:,})" for what, count in self.removed.most_common()]
        return f"Removed from the page: {', '.join(counts)}." if counts else "Nothing had to be removed."


def elements(tree: LexborHTMLParser) -> list[LexborNode]:
    """Every element in the document's order. An element's number is its index here."""
    return tree.css("*")


def sanitise(bundle: Bundle) -> SafePage:
    """Write the page again, one element at a time, and note where each of the body's elements ends up."""
    if len(re.findall(r"</?[A-Za-z]", bundle.html)) > MAX_TAGS:
        raise HeedlabError(f"The page is over the limit of {MAX_TAGS:,} tags.")
    tree = parse(bundle.html)
    if tree.root is None or tree.body is None or tree.body.tag != "body":
        raise HeedlabError("The page is a set of frames. Save the frame that participants should see.")
    embedder = Embedder(bundle)
    numbers = {node.mem_id: number for number, node in enumerate(elements(tree))}
    # The doctype, or its absence, decides by which rules the browser lays the page out.
    doctype = re.search(r"<!doctype[^<>]*>", bundle.html[:DOCTYPE_CHARACTERS], re.IGNORECASE)
    pieces = [doctype[0] if doctype else ""]
    places: dict[int, list[int]] = {}  # for each element, the three numbers of a Span, counted in pieces
    open_tags: list[str] = []
    in_body = False
    for step, node in walk(tree.root, enters=lambda node: (node.tag or "").lower() not in _REWRITTEN):
        if step == "text":
            pieces.append(escape(node.text_content or "", quote=False))
        elif step == "end":
            tag = open_tags.pop()
            pieces.append("" if tag in VOID_TAGS else f"</{tag}>")
            places.get(numbers[node.mem_id], []).append(len(pieces))
        else:
            tag, attributes, content = _element(node, embedder)
            if in_body and tag not in ("template", "style"):
                places[numbers[node.mem_id]] = [len(pieces), len(pieces) + 1]
            in_body = in_body or tag == "body"
            written = "".join(f' {name}="{escape(value)}"' for name, value in attributes.items())
            pieces += f"<{tag}", f"{written}>{_opening(tag) if content is None else content}"
            open_tags.append(tag)
    if not places:
        raise HeedlabError(
            "The file shows nothing without scripts, or is not HTML. Save the page once it has loaded."
        )
    offsets = list(accumulate(map(len, pieces), initial=0))
    spans = {number: Span(*(offsets[index] for index in place)) for number, place in places.items()}
    return SafePage("".join(pieces), bundle.html, spans, embedder.removed)


def _opening(tag: str) -> str:
    """What to write straight after an element's start tag, before its own content."""
    if tag in ("pre", "textarea"):
        return "\n"  # which the parser drops, in place of one of the text's own
    return _HEAD if tag == "head" else ""


def _element(node: LexborNode, embedder: Embedder) -> tuple[str, dict[str, str], str | None]:
    """The tag and attributes to write, and the content if it is not the node's own."""
    tag = (node.tag or "").lower()
    given = {name: value or "" for name, value in node.attributes.items()}
    base = embedder.bundle.address
    if tag == "style" or (tag == "link" and given.get("rel", "").lower().split() == ["stylesheet"]):
        css = (
            embedder.css(node.text(), base) if tag == "style" else embedder.sheet(given.get("href", ""), base)
        )
        # Inside SVG, a browser reads tags and character references even in a style.
        inert = re.sub(r"\\?(<(?=[A-Za-z/!?])|&(?=#|\w+;))", lambda found: f"\\{ord(found[1]):x} ", css)
        return "style", {name: given[name] for name in ("media", "type") if name in given}, inert
    if tag == "meta" and given.get("name") in ("viewport", "color-scheme") and "content" in given:
        return tag, {"name": given["name"], "content": given["content"]}, ""
    if tag in _DROPPED or tag in ("link", "meta"):
        is_redirect = given.get("http-equiv", "").lower() == "refresh"
        if what := "redirects" if is_redirect else _DROPPED.get(tag):
            embedder.removed[what] += 1
        return "template", {}, ""  # shows nothing, and keeps what rules such as :nth-child count
    attributes = _attributes(tag, given, embedder)
    if tag in _FRAMES:
        embedder.removed["contents of frames"] += 1
        return "canvas", _frame_box(tag, attributes), ""
    safe_tag = _RENAMED.get(tag, tag) if _PLAIN_NAME.fullmatch(tag) else "span"
    return safe_tag, attributes, None


def _attributes(tag: str, given: dict[str, str], embedder: Embedder) -> dict[str, str]:
    """An element's attributes, less those that act, and with every address embedded or cut off."""
    base = embedder.bundle.address
    kept = {}
    for name, value in given.items():
        key = name.lower()
        if key.startswith("on"):
            embedder.removed["event handlers"] += 1
        elif key in _UNWANTED or key.startswith("data-heed") or not _PLAIN_NAME.fullmatch(name):
            continue
        elif key == "name" and tag in ("img", "image", "form"):
            continue  # it would replace the document's own property of that name, which the tracker may need
        elif key in _LINKS and tag in ("a", "area"):
            if value != "#":
                embedder.removed["destinations of links"] += 1
            kept[name] = "#"
        elif key in _PICTURES or key in _LINKS:
            address = NOTHING if tag in _FRAMES else embedder.address(value, base)
            if tag == "use" or (key in _LINKS and tag not in ("image", "feimage")):
                kept[name] = address if address.startswith("#") else "#"
            elif tag not in ("video", "audio") or key == "poster":
                kept[name] = NOTHING if address.startswith("#") and tag != "feimage" else address
        elif key == "style" or key in _PAINTS:
            kept[name] = embedder.css(value, base)
        else:  # a script that loads pictures late may have left a copy of one in an attribute of its own
            kept[name] = pictures_without_notes(value)
    if tag == "img" and "src" not in kept and (candidates := given.get("srcset", "").split()):
        kept["src"] = embedder.address(candidates[0].rstrip(","), base)
    if tag == "form":
        if "action" in given:
            embedder.removed["destinations of forms"] += 1
        kept["method"] = "dialog"  # submits nowhere
    return kept


def _frame_box(tag: str, attributes: dict[str, str]) -> dict[str, str]:
    """An empty box of a frame's size, which unlike a frame lets the tracker follow the pointer."""
    has_border = tag == "iframe" and attributes.get("frameborder") not in ("0", "no")
    style = "border:2px inset;" if has_border else ""
    for side, default in _FRAME_DEFAULT_PX.items():
        if size := re.fullmatch(r"([\d.]+)(%?)(px)?", attributes.get(side, "").strip()):
            style += f"{side}:{size[1]}{size[2] or 'px'};"
        elif "width" in attributes or "height" in attributes:
            style += f"{side}:{default}px;"
    kept = {name: attributes[name] for name in ("id", "class", "hidden") if name in attributes}
    return kept | {"style": style + attributes.get("style", ""), "data-heed-served": "false"}
