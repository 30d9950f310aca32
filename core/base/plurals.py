"""Putting a number and its noun into words, for the researcher."""


def counted(number: float, noun: str, plural: str = "") -> str:
    """Give "1 log" or "2,000 logs". Name the `plural` if adding an s does not make it."""
    if number != 1:
        noun = plural or f"{noun}s"
    return f"{number:,.0f} {noun}"
