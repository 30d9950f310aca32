"""The address of a researcher's own site, in the form in which a browser reports it."""

import re
from urllib.parse import urlsplit

from core.base.errors import HeedlabError

USUAL_PORTS = {"http": 80, "https": 443}


def origin_of(address: str) -> str:
    """A site as a browser names it, such as `https://example.org` for `Example.org/news/`."""
    typed = address.strip()
    refusal = HeedlabError(f"'{typed[:60]}' is not a site's address. Give one such as https://example.org.")
    try:
        url = urlsplit(typed if "://" in typed else f"{_likely_scheme(typed)}://{typed}")
        host, port = (url.hostname or "").encode("idna").decode(), url.port
    except ValueError as error:
        raise refusal from error
    if url.scheme not in USUAL_PORTS or not re.fullmatch(r"[a-z0-9.:-]+", host):
        raise refusal
    host = f"[{host}]" if ":" in host else host
    return f"{url.scheme}://{host}" + ("" if port in (None, USUAL_PORTS[url.scheme]) else f":{port}")


def is_on_this_computer(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")


def _likely_scheme(address: str) -> str:
    """https, except for a site on one's own computer, which seldom has a certificate."""
    return "http" if is_on_this_computer(f"//{address}") else "https"
