"""The names of page views on a researcher's own site, and of the visitors who make them.

A browser invents two random secrets: one for each page view, and one for the visitor, which it remembers
while their consent lasts. Names are digests of those secrets, so whoever reads a name cannot write under it.
"""

import hashlib

NAME_DIGITS = 20
VIEW_PREFIX = "v-"
VISITOR_PREFIX = "visitor-"

# A participant with such a name is one page view that could not be linked to a visitor, because the browser
# blocks storage or an earlier Heedlab recorded it. Several of them may be the same person.
UNLINKED_NAME = VIEW_PREFIX + "[0-9a-f]{10,}"


def view_name(key: str) -> str:
    """The name of the recording that this key writes to."""
    return VIEW_PREFIX + _digest(key)


def participant_name(key: str, visitor: str) -> str:
    """The visitor's name or, if the browser could not remember a visitor, that of the page view."""
    return VISITOR_PREFIX + _digest(visitor) if visitor else view_name(key)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()[:NAME_DIGITS]
