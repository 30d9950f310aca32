"""A page as browsers save it: one HTML file, an MHTML file, or a zip of the HTML and its folder."""

import email
import mimetypes
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from urllib.parse import quote, unquote, urljoin

from core.base.archives import is_zip, unzip
from core.base.decoding import decode, other_format
from core.base.errors import HeedlabError
from core.base.prose import HTML_SUFFIXES

MAX_BYTES = 50 * 2**20
MAX_FILES = 5_000
MHTML_HEADER_BYTES = 5_000  # an MHTML file says what it is within this many
PAGE_SUFFIXES = (*HTML_SUFFIXES, ".mhtml", ".mht", ".zip")


@dataclass(frozen=True)
class Resource:
    """One saved file, with the address by which the page links to it."""

    address: str
    media_type: str
    body: bytes
    charset: str = ""  # as an MHTML part's header gives it


@dataclass(frozen=True)
class Bundle:
    """A page's HTML, and the files that were saved with it."""

    html: str
    address: str = ""
    resources: dict[str, Resource] = field(default_factory=dict)

    def find(self, link: str, base: str) -> Resource | None:
        """The saved file that a link in the document at `base` stands for."""
        try:
            address = urljoin(base, link.strip()).partition("#")[0]
        except ValueError:
            return None
        without_query = address.partition("?")[0]
        return self.resources.get(_key(address)) or self.resources.get(_key(without_query))


def unpack(data: bytes) -> Bundle:
    """Read a saved page in any of its three forms."""
    if len(data) > MAX_BYTES:
        raise HeedlabError(f"The page is over the limit of {MAX_BYTES >> 20} MB.")
    if is_zip(data):
        return _from_files(unzip(data, "The page", MAX_FILES, MAX_BYTES))
    if _is_mhtml(data):
        return _from_mhtml(data)
    if other_format(data):
        raise HeedlabError("The file is not a web page. Save the page from the browser as HTML or MHTML.")
    return Bundle(decode(data, is_html=True))


def _is_mhtml(data: bytes) -> bool:
    """Whether the file begins with the headers of an e-mail in several parts, as MHTML does."""
    has_parts = re.search(rb"(?im)^content-type:\s*multipart/related", data[:MHTML_HEADER_BYTES])
    return bool(has_parts and re.match(rb"[\w-]+:", data))


def _from_files(files: dict[str, bytes]) -> Bundle:
    pages = [name for name in files if PurePosixPath(name).suffix.lower() in HTML_SUFFIXES]
    top = min((name.count("/") for name in pages), default=0)
    pages = [name for name in pages if name.count("/") == top]
    if len(pages) != 1:
        raise HeedlabError(f"A zip holds one page and its folder of files, but this has {len(pages)} pages.")
    resources = [
        Resource(f"file:///{quote(name)}", mimetypes.guess_type(name)[0] or "", body)
        for name, body in files.items()
    ]
    return _bundle(resources[list(files).index(pages[0])], resources)


def _from_mhtml(data: bytes) -> Bundle:
    resources = []
    for part in email.message_from_bytes(data).walk():
        if isinstance(body := part.get_payload(decode=True), bytes):
            address = "".join(str(part.get("Content-Location", "")).split())
            address = address or "cid:" + str(part.get("Content-ID", "")).strip("<> ")
            resources.append(Resource(address, part.get_content_type(), body, part.get_content_charset("")))
    page = next((resource for resource in resources if resource.media_type == "text/html"), None)
    if page is None:
        raise HeedlabError("The MHTML file holds no page.")
    return _bundle(page, resources)


def _bundle(page: Resource, resources: list[Resource]) -> Bundle:
    return Bundle(
        decode(page.body, is_html=True, charset=page.charset),
        page.address,
        {_key(resource.address): resource for resource in resources if resource is not page},
    )


def _key(address: str) -> str:
    return unicodedata.normalize("NFC", unquote(address))
