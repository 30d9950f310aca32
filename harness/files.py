"""Reading recordings from files in one call."""

from collections.abc import Iterator
from pathlib import Path

from core.recordings.formats import open_contents
from core.recordings.recording import Recording


def read_recordings(path: Path, labels: Path | None = None) -> Iterator[Recording]:
    """The recordings in a file, folder or zip of any format that Heedlab imports, one at a time."""
    with open_contents(path, labels) as contents:
        yield from contents.recordings
