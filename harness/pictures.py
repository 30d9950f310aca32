"""Made-up pictures for tests."""

import io

from PIL import Image, ImageDraw


def picture(width, height, colour="white", boxes=(), kind="PNG", **options):
    """A file of one colour, with `boxes` of (left, top, right, bottom, colour) painted on it."""
    image = Image.new("RGB", (width, height), colour)
    for left, top, right, bottom, fill in boxes:
        ImageDraw.Draw(image).rectangle((left, top, right - 1, bottom - 1), fill)
    out = io.BytesIO()
    image.save(out, kind, **options)
    return out.getvalue()


def colour_at(screenshot, x, y):
    return Image.open(io.BytesIO(screenshot)).convert("RGB").getpixel((round(x), round(y)))
