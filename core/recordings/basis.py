"""What an estimate is made from: exposure and the cursor, or exposure alone."""

from core.recordings.polling import has_cursor
from core.recordings.recording import Recording

CURSOR, EXPOSURE = "cursor", "exposure"

# Goes wherever an estimate from exposure alone is shown, after a word such as "is" or "are".
FROM_EXPOSURE = "from exposure alone, as there was no moving cursor. Such estimates are unchecked on phones."


def basis_of(recording: Recording) -> str:
    """Exposure for a visit by touch, by keyboard or with a still cursor, and otherwise the cursor."""
    return CURSOR if has_cursor(recording) else EXPOSURE


def exposure_note(from_exposure: int, estimates: int) -> list[str]:
    """A sentence that says how many of some estimates are from exposure alone; none if none is."""
    if not from_exposure:
        return []
    if from_exposure == estimates:
        return [f"The estimates are {FROM_EXPOSURE}"]
    verb = "is" if from_exposure == 1 else "are"
    return [f"{from_exposure:,} of the {estimates:,} estimates {verb} {FROM_EXPOSURE}"]
