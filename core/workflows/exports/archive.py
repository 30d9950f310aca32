"""A whole study as one archive, and back. `core.recordings.formats.archive` describes the format."""

from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

import msgspec

from core.base.chunks import chunks
from core.base.errors import HeedlabError
from core.base.names import SlotName
from core.recordings.batches import decode_batch
from core.recordings.eye_trackers.gaze import unpack_gaze
from core.recordings.formats.archive import read_rows
from core.recordings.formats.archive_rows import FORMAT, MANIFEST, Manifest, checked, read_manifest
from core.recordings.formats.folder import Folder
from core.store import archive as stored
from core.store.bulk import snapshot
from core.store.database import Store
from core.store.staging import Staging, staging
from core.store.studies import find_study
from core.studies.design import Design
from core.studies.quality import FLAGS, INVALID, Rules
from core.studies.study import State, Study
from core.workflows.exports.extract import Extract, Sink
from core.workflows.library import list_cards

ROWS_BETWEEN_REPORTS = 2000  # of progress
RowsOf = Callable[[str], Iterator[tuple[str, stored.Row]]]  # a table's rows, each with where it stands


class _ArchivedStudy(msgspec.Struct):
    name: str
    state: State
    created_at: float
    simulated: bool = False
    credit: str = ""
    model: str = ""
    rules: Rules = Rules()
    withdrawn: stored.StorableCount = 0
    declined: stored.StorableCount = 0
    slot_names: dict[SlotName, str] = msgspec.field(default_factory=dict)

    def __post_init__(self) -> None:
        if unknown := set(self.rules.exclude) - set(FLAGS):
            raise ValueError(f"There is no quality flag '{unknown.pop()}'")


def write(extract: Extract, sink: Sink) -> None:
    """Write every table as it is at one instant, and last the manifest that counts their rows."""
    study, encoder = extract.study, msgspec.json.Encoder()
    counts = dict.fromkeys(stored.TABLES, 0)
    with snapshot(extract.store) as connection:
        for number, table in enumerate(counts):
            extract.progress(number / len(counts))
            with sink(f"{table}.jsonl") as file:
                for chunk in chunks(stored.study_rows(connection, study, table), stored.rows_at_once(table)):
                    file.write(encoder.encode_lines(chunk))
                    counts[table] += len(chunk)
    about = {name: getattr(study, name) for name in _ArchivedStudy.__struct_fields__}
    with sink(f"{MANIFEST}.json") as file:
        file.write(msgspec.json.format(encoder.encode(Manifest(FORMAT, about, counts))))


def restore(
    store: Store,
    folder: Folder,
    name: str,
    progress: Callable[[float], object],
    score: Callable[[Staging], object],
) -> tuple[int, int, list[str]]:
    """Make the study `name`. Returns how many recordings were added, how many were there, and remarks."""
    manifest = read_manifest(folder)
    try:
        about = msgspec.convert(manifest.study, _ArchivedStudy)
    except msgspec.ValidationError as error:
        raise HeedlabError(f"{MANIFEST}.json is damaged: {error}.") from error
    if manifest.format == 1:  # it had no flags for automation, so its rules cannot have named them
        excluding = tuple(dict.fromkeys(about.rules.exclude + INVALID))
        about.rules = msgspec.structs.replace(about.rules, exclude=excluding)
    total, done = max(sum(manifest.rows.values()), 1), count()

    def rows_of(table: str) -> Iterator[tuple[str, stored.Row]]:
        for place, row in read_rows(folder, table, stored.row_type(table)):
            if (number := next(done)) % ROWS_BETWEEN_REPORTS == 0:
                progress(min(number / total, 1))
            cells = msgspec.structs.asdict(row)
            _check_body(table, place, cells.get("body"))
            yield place, cells

    size = manifest.rows.get("recordings", 0)
    if found := find_study(store, name):
        if not _holds(store, found, rows_of):
            raise HeedlabError(
                f"There is already a study called '{name}', and it differs from the archive. "
                "An archive is a whole study: import it under a new name."
            )
        return 0, size, []
    remarks = []
    if about.state == "open":
        about.state = "paused"
        remarks.append("The study was open. It is paused here, so nobody takes part until you open it.")
    if about.model and about.model not in list_cards(store):
        remarks.append(
            f"Its estimates are kept. Their model, '{about.model}', is not in this store, "
            "so if anything is added, the shipped one will score the whole study again."
        )
        about.model = ""
    with staging(store, about.model) as hidden:
        stored.restore_rows(hidden, rows_of)
        score(hidden)
        progress(1)
        hidden.publish_as(**msgspec.to_builtins(about) | {"name": name})
    return size, 0, remarks


def _holds(store: Store, study: Study, rows_of: RowsOf) -> bool:
    """Whether the study has all the data that the archive has. Estimates and decisions may have moved on."""
    live = {row["recording"] for _, row in rows_of("batches")}  # these are packed anew when they grow
    for table in ("designs", "files", "answers", "labels", "batches", "packed", "gaze"):
        known = stored.fingerprints(store, study, table)
        for _, row in rows_of(table):
            if stored.fingerprint(row) not in known and not (table == "packed" and row["recording"] in live):
                return False
    return True


def _check_body(table: str, place: str, body: Any) -> None:
    """Refuse now whatever the store would later fail to read."""
    if table == "packed":
        checked(place, body, name="", participant="")
    try:
        if table == "designs":
            msgspec.json.decode(body, type=Design)
        elif table == "batches":
            decode_batch(body)
        elif table == "gaze":
            unpack_gaze(body)
    except (msgspec.DecodeError, HeedlabError) as error:
        raise HeedlabError(f"{place}: {error}.") from error
