"""The names that researchers give to things, and the one pattern that each must fit."""

from typing import Annotated

from msgspec import Meta

# A name goes into links and file names, so it is short and plain.
NAME_PATTERN = r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}"
# A slot's kind and its number among that kind, such as native_ad:0.
SLOT_PATTERN = r"[a-z][a-z0-9_]{0,31}:[0-9]{1,4}"

Name = Annotated[str, Meta(pattern=rf"^{NAME_PATTERN}\Z")]
SlotName = Annotated[str, Meta(pattern=rf"^{SLOT_PATTERN}\Z")]
