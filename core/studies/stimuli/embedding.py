"""What a saved page links to, put inside it where it was saved with it, and cut off where it was not."""

import base64
import re
from collections import Counter
from collections.abc import Iterator
from itertools import takewhile

import tinycss2
from tinycss2 import ast

from core.base.decoding import decode
from core.base.errors import HeedlabError
from core.studies.picture_notes import address_without_notes, without_notes
from core.studies.stimuli.bundle import MAX_BYTES, Bundle, Resource

NOTHING = "data:,"  # fails to load as a file does offline, so the layout stays the same
MAX_IMPORT_DEPTH = 4  # style sheets that import one another
LEAST_FILE_BYTES = 1000  # a smaller file counts as this, so the limit on bytes also limits how many there are

_MAY_LOAD = re.compile(r"url\(|src\(|image(?:-set)?\(|@import|\\", re.IGNORECASE)
_TAKE_ADDRESSES = {"url", "src", "image", "image-set", "-webkit-image-set"}


class Embedder:
    """Rewrites one page's links and styles. `removed` counts what was taken out, by its description."""

    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.removed: Counter[str] = Counter()
        self._embedded = 0

    def address(self, link: str, base: str) -> str:
        """A `data:` address, or one within the page, for a font or for a picture without its notes."""
        link = link.strip()
        if link.startswith("#") or not link or re.match(r"(?i)data:(?!text/html)", link):
            return address_without_notes(link)
        if found := self._find(link, base):
            kind = (
                found.media_type if re.fullmatch(r"(image|font)/[\w.+-]+", found.media_type) else "image/png"
            )
            return f"data:{kind};base64,{base64.b64encode(without_notes(found.body)).decode()}"
        self.removed["pictures and fonts from elsewhere"] += 1
        return NOTHING

    def sheet(self, link: str, base: str, depth: int = 0) -> str:
        """The CSS of a linked style sheet, or "" if it was not saved with the page."""
        if depth < MAX_IMPORT_DEPTH and (found := self._find(link, base)):
            its_base = base if found.address.startswith("cid:") else found.address
            return self.css(decode(found.body, charset=found.charset), its_base, depth + 1)
        self.removed["style sheets from elsewhere"] += 1
        return ""

    def css(self, text: str, base: str, depth: int = 0) -> str:
        """Rewrite a style sheet or a style attribute so that it loads nothing."""
        if not _MAY_LOAD.search(text):
            return text
        try:
            css = "".join(self._tokens(tinycss2.parse_component_value_list(text), base, depth))
        except RecursionError as error:
            raise HeedlabError("The page's styles are nested too deeply to be checked.") from error
        return css.encode(errors="replace").decode()  # an escape such as \d800 stands for no character

    def _tokens(self, tokens: list[ast.Node], base: str, depth: int) -> Iterator[str]:
        """The CSS in pieces, with each @import replaced by the sheet that it names."""
        kept: list[ast.Node] = []
        rest = iter(tokens)
        for token in rest:
            if token.type == "at-keyword" and token.lower_value == "import":
                yield tinycss2.serialize(kept) + self._import(_to_semicolon(rest), base, depth)
                kept = []
            elif token.type == "at-keyword" and token.lower_value == "namespace":
                _to_semicolon(rest)
            else:
                kept.append(self._token(token, base))
        yield tinycss2.serialize(kept)

    def _token(self, token: ast.Node, base: str, is_address: bool = False) -> ast.Node:
        """The token with every address in it embedded. `is_address` says that a string here is one."""
        if token.type == "url" or (token.type == "string" and is_address):
            address = self.address(token.value, base)
            if address == token.value:
                return token
            quoted = tinycss2.serializer.serialize_string_value(address)
            return tinycss2.parse_one_component_value(
                f'url("{quoted}")' if token.type == "url" else f'"{quoted}"'
            )
        if token.type == "function":
            if is_address and token.lower_name in ("var", "attr", "env", "if"):  # could stand for any address
                return tinycss2.parse_one_component_value(f'"{NOTHING}"')
            takes = token.lower_name in _TAKE_ADDRESSES
            token.arguments = [self._token(inner, base, takes) for inner in token.arguments]
        elif token.type.endswith("block"):
            token.content = [self._token(inner, base) for inner in token.content]
        return token

    def _import(self, rule: list[ast.Node], base: str, depth: int) -> str:
        """The CSS that an @import rule stands for, limited to the media that the rule names."""
        first, *media = rule or [tinycss2.parse_one_component_value('""')]
        named = next(iter(first.arguments), first) if first.type == "function" else first
        css = self.sheet(str(getattr(named, "value", "")), base, depth)
        only_for = self.css(" ".join(token.serialize() for token in media), base, MAX_IMPORT_DEPTH)
        return f" @media {only_for} {{{css}}} " if media and css else f" {css} "

    def _find(self, link: str, base: str) -> Resource | None:
        if found := self.bundle.find(link, base):
            self._embedded += max(len(found.body), LEAST_FILE_BYTES)
            if self._embedded > MAX_BYTES:
                raise HeedlabError(
                    f"With its files in place, the page is over the limit of {MAX_BYTES >> 20} MB."
                )
        return found


def _to_semicolon(tokens: Iterator[ast.Node]) -> list[ast.Node]:
    """Take the rest of a rule out of `tokens`, and give it without spaces and comments."""
    rule = takewhile(lambda token: token != ";", tokens)
    return [token for token in rule if token.type not in ("whitespace", "comment")]
