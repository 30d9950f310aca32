"""Pictures that researchers bring: checked, measured, and written into a page."""

import base64
import hashlib
import io
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from PIL import Image, ImageOps

from core.base.errors import HeedlabError
from core.studies.picture_notes import without_notes

MAX_PICTURE_MB = 10
MAX_PIXELS = 50_000_000
PICTURE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
# Screenshots of a dense display, and exports at 2x or 3x, say so by these dots an inch.
DENSITY_BY_DPI: dict[float, int] = {144: 2, 216: 3}

ReadFile = Callable[[str], bytes | None]  # gives one of the study's files by its name


@dataclass(frozen=True)
class Picture:
    """A picture's size in its own pixels, the right way up, as a browser shows it."""

    width: int
    height: int
    density: int  # its pixels to one CSS pixel

    @property
    def css_width(self) -> int:
        return max(self.width // self.density, 1)


_measured: dict[bytes, Picture] = {}  # by the file's digest, so that the file itself is not held


def is_picture_file(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in PICTURE_TYPES


def read_picture(name: str, read_file: ReadFile) -> Picture:
    """The size of one of the study's pictures."""
    return check_picture(name, file_of(name, read_file))


def check_picture(name: str, body: bytes) -> Picture:
    """The picture's size. A file that does not decode as a whole picture raises an error that names it."""
    digest = hashlib.sha256(body).digest()
    if digest not in _measured:
        try:
            _measured[digest] = _measure(body)
        except HeedlabError as error:
            raise HeedlabError(f"{PurePosixPath(name).name} {error}") from error
    return _measured[digest]


def picture_url(name: str, read_file: ReadFile) -> str:
    """The file as a `data:` address, which is the only kind that a participant's page may load."""
    kind = PICTURE_TYPES.get(PurePosixPath(name).suffix.lower(), "png")
    body = without_notes(file_of(name, read_file))
    return f"data:image/{kind};base64,{base64.b64encode(body).decode()}"


def file_of(name: str, read_file: ReadFile) -> bytes:
    """One of the study's files. It is an error if the study lacks it."""
    body = read_file(name)
    if body is None:
        raise HeedlabError(f"The study does not have the file '{name}'.")
    return body


def decoded(body: bytes) -> Image.Image:
    """The pixels, turned as the camera says that they should be."""
    too_large = f"is over the limit of {MAX_PIXELS // 10**6} million pixels."
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(body), formats=["PNG", "JPEG", "GIF", "WEBP"])
        if image.width * image.height > MAX_PIXELS:
            raise HeedlabError(too_large)
        image.load()
        # Browsers ignore the orientation of a WebP file.
        return image if image.format == "WEBP" else ImageOps.exif_transpose(image)
    except Image.DecompressionBombError as error:
        raise HeedlabError(too_large) from error
    except Image.UnidentifiedImageError as error:
        raise HeedlabError("is not a picture. Save it as PNG, JPEG, GIF or WebP.") from error
    except (OSError, SyntaxError, ValueError) as error:
        raise HeedlabError("is damaged or cut short. Save the picture again.") from error


def _measure(body: bytes) -> Picture:
    if len(body) > MAX_PICTURE_MB * 2**20:
        raise HeedlabError(f"is over the limit of {MAX_PICTURE_MB} MB for a picture.")
    image = decoded(body)
    dots_an_inch = float(image.info.get("dpi", (0, 0))[0])
    return Picture(image.width, image.height, DENSITY_BY_DPI.get(round(dots_an_inch, 0), 1))
