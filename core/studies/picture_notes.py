"""Taking the notes on where, when and by whom a picture was made out of its file.

Only the parts that a browser needs to show the picture are copied. Pillow would compress the pixels again,
which changes those of a JPEG or a WebP, so the files are taken apart here.
"""

import base64
import binascii
import html
import re
import struct
import zlib
from urllib.parse import unquote_to_bytes

from PIL import ExifTags, Image

from core.studies.boxed_pictures import is_boxed, with_blank_notes

_PNG_START = b"\x89PNG\r\n\x1a\n"
_PNG_KEPT = (
    *(b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS"),  # pixels
    *(b"gAMA", b"cHRM", b"sRGB", b"iCCP", b"cICP", b"mDCV", b"cLLI", b"sBIT"),  # colours
    *(b"pHYs", b"acTL", b"fcTL", b"fdAT"),  # density and animation
)
_WEBP_KEPT = (b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ICCP", b"ANIM", b"ANMF")
_WEBP_HAS_NOTES = 0b1100  # the flags for EXIF and XMP, in the first byte of VP8X
_JPEG_MARKER = re.compile(rb"\xff([\xc0-\xcf\xd9-\xfe])")  # each begins a segment, or ends the picture
_JPEG_END, _JPEG_EXIF = b"\xd9", b"\xe1"
_JPEG_NOTES = range(0xE0, 0xFF)  # the markers of applications' segments, and of comments
_JPEG_KEPT_NOTES = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe\0")  # density and colours
_EXIF_START = b"Exif\0\0"
_GIF_HEADER_BYTES, _GIF_FRAME_BYTES = 13, 10
_GIF_FRAME, _GIF_EXTENSION, _GIF_END = b",", b"!", b";"
_GIF_KEPT = (b"!\xf9", b"!\xff\x0bNETSCAPE2.0", b"!\xff\x0bICCRGBG1012")  # timing, looping and colours
_TIFF_STARTS = (b"II*\0", b"MM\0*")
_SVG_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<")
# An SVG file's own notes, and the names and folders of its author's files that Inkscape adds.
_SVG_NOTES = re.compile(
    r"<metadata\b[^<>]*/>|<metadata\b.*?(?:</metadata\s*>|\Z)"
    r'|\s(?:sodipodi:(?:docname|docbase|absref)|inkscape:export-filename)="[^"]*"',
    re.DOTALL,
)
_DATA_ADDRESS = re.compile(r"(data:[^,]*),([^#]*)(.*)", re.IGNORECASE | re.DOTALL)
_ADDRESS_IN_TEXT = re.compile(
    r"data:[\w/.+-]*;base64,(?:[A-Za-z0-9+/=\s]++|&#(?:1[03]|x[aAdD]);)++", re.ASCII
)


def without_notes(body: bytes) -> bytes:
    """The picture with the same pixels and no notes. Only which way is up stays.

    Nothing is left of a TIFF file, which few browsers show. Any other file, such as a font, stays as it is.
    """
    if body.startswith(_PNG_START):
        return _png(body)
    if body.startswith(b"\xff\xd8"):
        return _jpeg(body)
    if body.startswith(b"RIFF") and body[8:12] == b"WEBP":
        return _webp(body)
    if body.startswith(b"GIF"):
        return _gif(body)
    if is_boxed(body):
        return with_blank_notes(body)
    if _SVG_START.match(body):  # Latin-1 gives back every byte, whatever the file's own encoding is
        return pictures_without_notes(_SVG_NOTES.sub("", body.decode("latin-1"))).encode("latin-1")
    return b"" if body.startswith(_TIFF_STARTS) else body


def address_without_notes(address: str) -> str:
    """A `data:` address with no notes in its picture. Any other address stays as it is."""
    if not (parts := _DATA_ADDRESS.fullmatch(address)):
        return address
    header, content, fragment = parts.groups()
    body = unquote_to_bytes(content)
    if header.lower().rstrip().endswith("base64"):
        try:
            body = base64.b64decode(body + b"==")  # browsers do not need the padding, and Python does
        except binascii.Error:
            return f"{header},"  # no browser can show it either
    else:
        header += ";base64"
    cleaned = without_notes(body)
    return address if cleaned == body else f"{header},{base64.b64encode(cleaned).decode()}{fragment}"


def pictures_without_notes(text: str) -> str:
    """The text with no notes in the pictures that are written into it as `data:` addresses."""
    return _ADDRESS_IN_TEXT.sub(lambda found: address_without_notes(html.unescape(found[0])), text)


def _only_orientation(exif: bytes) -> bytes:
    notes, kept = Image.Exif(), Image.Exif()
    try:
        notes.load(exif)
        kept[ExifTags.Base.Orientation] = notes.get(ExifTags.Base.Orientation, 1)
        return kept.tobytes()
    except (SyntaxError, ValueError, TypeError, struct.error):  # a browser ignores damaged notes too
        return Image.Exif().tobytes()


def _png(body: bytes) -> bytes:
    parts, at, kind = [_PNG_START], len(_PNG_START), b""
    while at < len(body) and kind != b"IEND":
        kind, end = body[at + 4 : at + 8], at + 12 + int.from_bytes(body[at : at + 4])
        if kind in _PNG_KEPT:
            parts.append(body[at:end])
        elif kind == b"eXIf":
            exif = _only_orientation(body[at + 8 : end - 4]).removeprefix(_EXIF_START)
            parts += [len(exif).to_bytes(4), kind, exif, zlib.crc32(kind + exif).to_bytes(4)]
        at = end
    return b"".join(parts)


def _jpeg(body: bytes) -> bytes:
    """Phones put further pictures and films after the end, with their own notes. Those go too."""
    parts, at = [body[:2]], 2
    while marker := _JPEG_MARKER.search(body, at):
        parts.append(body[at : marker.start()])  # the compressed pixels lie between segments
        if marker[1] == _JPEG_END:
            return b"".join([*parts, marker[0]])
        at = marker.end() + int.from_bytes(body[marker.end() : marker.end() + 2])
        content = body[marker.end() + 2 : at]
        if ord(marker[1]) not in _JPEG_NOTES or content.startswith(_JPEG_KEPT_NOTES):
            parts.append(body[marker.start() : at])
        elif marker[1] == _JPEG_EXIF and content.startswith(_EXIF_START):
            exif = _only_orientation(content)
            parts += [marker[0], (len(exif) + 2).to_bytes(2), exif]
    return b"".join([*parts, body[at:]])


def _webp(body: bytes) -> bytes:
    parts, at = [b"WEBP"], 12
    while at < len(body):
        kind, size = body[at : at + 4], int.from_bytes(body[at + 4 : at + 8], "little")
        chunk = bytearray(body[at : at + 8 + size + size % 2])
        if kind == b"VP8X" and len(chunk) > 8:
            chunk[8] &= ~_WEBP_HAS_NOTES
        if kind in _WEBP_KEPT:
            parts.append(bytes(chunk))
        at += len(chunk)
    content = b"".join(parts)
    return b"RIFF" + len(content).to_bytes(4, "little") + content


def _gif(body: bytes) -> bytes:
    at = _GIF_HEADER_BYTES + _gif_palette_bytes(body[10:11])
    parts = [body[:at]]
    while (kind := body[at : at + 1]) not in (_GIF_END, b""):
        if kind not in (_GIF_FRAME, _GIF_EXTENSION):  # some programs leave a stray byte between blocks
            at += 1
            continue
        end = at + 2
        if kind == _GIF_FRAME:
            end = at + _GIF_FRAME_BYTES + _gif_palette_bytes(body[at + 9 : at + 10]) + 1
        while end < len(body) and body[end]:  # blocks that each begin with their length, until an empty one
            end += body[end] + 1
        if kind == _GIF_FRAME or body.startswith(_GIF_KEPT, at):
            parts.append(body[at : end + 1])
        at = end + 1
    return b"".join([*parts, _GIF_END])


def _gif_palette_bytes(flags: bytes) -> int:
    """The top bit of the flags says that a palette follows, and the lowest three give its size."""
    bits = int.from_bytes(flags)
    return 3 * 2 ** ((bits & 0b111) + 1) if bits & 0x80 else 0
