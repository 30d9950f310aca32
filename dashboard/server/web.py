"""What the server's plain pages and endpoints share: templates, safe headers and bounded requests."""

import gzip
import hashlib
from collections.abc import Awaitable, Callable
from typing import Any
from urllib.parse import parse_qsl

import msgspec
from jinja2 import Environment, FileSystemLoader
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, Response

from core.base.paths import ASSETS
from core.store.database import Store
from core.store.studies import find_study
from core.studies.study import Study
from core.studies.wording import ENGLISH, Words

MAX_FORM_BYTES = 1024 * 1024
COOKIE_LIFE_S = 90 * 86_400

templates = Environment(
    loader=FileSystemLoader(ASSETS / "participant"), autoescape=True, trim_blocks=True, auto_reload=False
)

PAGE_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
        "img-src data:; font-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'self'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",  # a participant's address holds their secret
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


def page(template: str, status: int = 200, words: Words = ENGLISH, **values: Any) -> Response:
    html = templates.get_template(f"{template}.html").render(values, words=words)
    return HTMLResponse(html, status, PAGE_HEADERS)


def message(status: int, title: str, text: str) -> Response:
    return page("message", status, title=title, text=text)


def json_response(body: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    return Response(msgspec.json.encode(body), status, headers, "application/json")


def script_endpoint(source: str) -> Callable[[Request], Awaitable[Response]]:
    whole = source.encode()
    packed = gzip.compress(whole)
    headers = {"ETag": f'W/"{hashlib.sha256(whole).hexdigest()[:16]}"', "Cache-Control": "no-cache"}

    async def endpoint(request: Request) -> Response:
        if request.headers.get("if-none-match") == headers["ETag"]:
            return Response(status_code=304, headers=headers)
        if "gzip" not in request.headers.get("accept-encoding", ""):
            return Response(whole, headers=headers, media_type="text/javascript")
        encoded = headers | {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(packed, headers=encoded, media_type="text/javascript")

    return endpoint


def set_cookie(
    response: Response, visitor: HTTPConnection, name: str, value: str, path: str = "/"
) -> Response:
    secure = visitor.headers.get("x-forwarded-proto") == "https"
    response.set_cookie(name, value, COOKIE_LIFE_S, path=path, secure=secure, httponly=True, samesite="lax")
    return response


def study_named(store: Store, name: str) -> Study:
    """The study that a request to the API names."""
    if study := find_study(store, name):
        return study
    raise HTTPException(404, f"There is no study called '{name}'.")


async def read_body(request: Request, limit: int) -> bytes:
    """The request's body. One over the limit is refused without being read to its end."""
    too_large = HTTPException(413, f"The request is over the limit of {limit:,} bytes.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for part in request.stream():
        body += part
        if len(body) > limit:
            raise too_large
    return bytes(body)


async def read_form(request: Request) -> dict[str, str]:
    return dict(parse_qsl((await read_body(request, MAX_FORM_BYTES)).decode(errors="replace")))
