"""The tables. Times are seconds since 1970 on the server's clock. No table holds an IP address."""

from typing import Any

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _belongs_to(table: str, name: str, nullable: bool = False, **options: Any) -> Column[int]:
    """A column that names a row of another table. Deleting that row deletes this one."""
    return Column(name, ForeignKey(f"{table}.id", ondelete="CASCADE"), nullable=nullable, **options)


def _column(name: str, kind: Any, default: Any = None, **options: Any) -> Column[Any]:
    """A column that cannot be null. Those that can are written as a plain `Column`."""
    return Column(name, kind, nullable=False, default=default, **options)


studies = Table(
    "studies",
    metadata,
    _id(),
    _column("name", Text, unique=True),
    _column("state", Text),  # draft, open, paused or closed
    _column("simulated", Boolean, False),
    _column("credit", Text, ""),  # whose data this is, if it was imported
    _column("model", Text, ""),  # a name in `models`; empty for the shipped one
    _column("rules", JSON, {}),  # core.studies.quality.Rules
    _column("slot_names", JSON, {}),  # what the researcher calls each slot, such as {"ad:0": "Masthead"}
    _column("withdrawn", Integer, 0),  # all that remains of those who withdrew or were erased
    _column("declined", Integer, 0),  # all that is kept of those who did not consent
    _column("revision", Integer, 0),  # rises with every change, so caches key on it
    _column("rewritten_at", Integer, 0),  # the revision of the last change that may concern any participant
    _column("edited_at", Integer, 0),  # the revision of the last change that no participant made
    _column("created_at", Double),
    sqlite_autoincrement=True,
)

# An edit adds a row. Each participant keeps the design under which they began.
designs = Table(
    "designs",
    metadata,
    _id(),
    _belongs_to("studies", "study_id", index=True),
    _column("body", Text),  # core.studies.design.Design, as JSON
    sqlite_autoincrement=True,
)

# What Build shows of a study, with the changes that are not complete yet and those to undo.
drafts = Table(
    "drafts",
    metadata,
    _belongs_to("studies", "study_id", primary_key=True),
    _column("version", Integer),  # rises with every change, so that one tab can tell that another made one
    _column("body", Text),  # core.workflows.editing.Stored, as JSON
)

files = Table(
    "files",
    metadata,
    _belongs_to("studies", "study_id", primary_key=True),
    _column("name", Text, primary_key=True),
    _column("body", LargeBinary),
)

participants = Table(
    "participants",
    metadata,
    _id(),
    _belongs_to("studies", "study_id"),
    _column("name", Text),
    Column("token", Text, unique=True),  # the secret in their link; never exported
    Column("external_id", Text),  # such as Prolific's
    _column("parameters", JSON, {}),  # the link's other parameters
    _belongs_to("designs", "design_id", nullable=True, index=True),
    _column("condition", Text, ""),  # their levels of the factors that vary between participants
    Column("sequence", Integer),  # their row of the Latin squares; none if they were given no place
    _column("status", Text),  # active, finished or screened_out
    _column("reason", Text, ""),  # why screened out
    _column("screen", Integer, 0),  # how far they are
    _column("away", Boolean, False),  # they closed that screen, and have not come back
    _column("preview", Boolean, False),
    _column("failed_checks", Integer, 0),
    Column("started_at", Double),
    Column("seen_at", Double),
    Column("finished_at", Double),
    _column("revision", Integer, 0),  # the study's, when their rows last changed; see core.store.kept
    UniqueConstraint("study_id", "name"),
    UniqueConstraint("study_id", "external_id"),
    Index("ix_participants_places", "study_id", "status", "preview", "condition", "sequence"),
    Index("ix_participants_changes", "study_id", "revision"),
    sqlite_autoincrement=True,
)

# What a participant was assigned: a row for each page that they will see, practice too.
turns = Table(
    "turns",
    metadata,
    _belongs_to("participants", "participant_id", primary_key=True),
    _column("number", Integer, primary_key=True),  # from 0
    _column("stimulus", Text),  # empty while they are yet to choose
    _column("condition", Text, ""),  # the name of its cell
    _column("levels", JSON, {}),  # by factor
    _column("practice", Boolean, False),
    _column("hidden", Text, ""),  # the ads that the page's own styles hid, with spaces between
    sqlite_with_rowid=False,
)

recordings = Table(
    "recordings",
    metadata,
    _id(),
    _belongs_to("studies", "study_id"),
    _belongs_to("participants", "participant_id", index=True),
    _column("name", Text),
    _column("stimulus", Text, ""),
    _column("condition", Text, ""),
    _column("levels", JSON, {}),  # by factor
    Column("trial", Integer),  # from 1 for each participant; none for practice, imports and a site's visits
    _column("practice", Boolean, False),  # then it is never scored, and so is in no table
    _column("decision", Text, ""),  # the researcher's: keep, exclude, or empty to follow the rules
    # While it is collected:
    Column("key", Text, unique=True),  # the secret that lets a tracker write to it; never exported
    _column("streams", Integer, 0),  # page loads
    _column("size", Integer, 0),  # bytes in its batches
    _column("ended", Boolean, True),
    Column("started_at", Double),
    Column("touched_at", Double),
    _column("pending", Boolean, True),  # has events that are not yet packed, measured and scored
    # Once it is scored:
    Column("model", Text),  # the version that scored it
    _column("familiar", Boolean, False),  # that model was fitted or calibrated on it
    Column("pointer", Text),
    Column("viewport_width", Double),
    Column("viewport_height", Double),
    Column("duration_s", Double),
    Column("positions", Integer),
    Column("focus_share", Double),
    Column("scroll_depth_px", Double),  # the lowest point of the page that came into view
    _column("missing_batches", Integer, 0),
    _column("invalid", Text, ""),  # the quality flag that shows that no person made it, if any does
    _column("notes", Text, ""),
    _column("under_spotlight", Boolean, False),
    UniqueConstraint("study_id", "name"),
    Index("ix_recordings_pending", "pending", "study_id"),
    Index("ix_recordings_invalid", "study_id", "invalid"),
    sqlite_autoincrement=True,
)

# What trackers sent, as they sent it.
batches = Table(
    "batches",
    metadata,
    _belongs_to("recordings", "recording_id", primary_key=True),
    _column("stream", Integer, primary_key=True),
    _column("number", Integer, primary_key=True),
    _column("body", LargeBinary),
)

packed = Table(
    "packed",
    metadata,
    _belongs_to("recordings", "recording_id", primary_key=True),
    _column("body", LargeBinary),  # core.recordings.packing
)

# An eye tracker's fixations that were attached to a recording. `packed` has a copy, which is made from these.
gaze = Table(
    "gaze",
    metadata,
    _belongs_to("recordings", "recording_id", primary_key=True),
    _column("body", LargeBinary),  # core.recordings.eye_trackers.gaze
)

# What a reader did with each word. It is made from `packed`, and made again wherever it is missing.
readings = Table(
    "readings",
    metadata,
    _belongs_to("recordings", "recording_id", primary_key=True),
    _column("body", LargeBinary),  # core.recordings.reading
)

answers = Table(
    "answers",
    metadata,
    _id(),
    _belongs_to("participants", "participant_id", index=True),
    _belongs_to("recordings", "recording_id", nullable=True, index=True),  # none for a trait
    _column("question", Text),
    _column("value", Text),
)

labels = Table(
    "labels",
    metadata,
    _belongs_to("recordings", "recording_id", primary_key=True),
    _column("slot", Text, primary_key=True),
    _column("source", Text, primary_key=True),  # a name in core.recordings.labels.SOURCES
    _column("noticed", Boolean),
)

SLOT_NUMBERS = (
    *("p_noticed", "attention_s", "in_view_s", "viewable", "hover_s", "closest_px", "clicked", "fixation_s"),
    *("box_left", "box_top", "box_right", "box_bottom"),
    *("p_exposure", "sticky"),
    *("sharp_s", "first_look_s", "looks"),
)
slots = Table(
    "slots",
    metadata,
    _belongs_to("recordings", "recording_id", primary_key=True),
    _column("number", Integer, primary_key=True),  # its index in the recording
    _column("slot", Text),
    _column("reason", Text),  # why there is no estimate
    _column("basis", Text, ""),  # what the estimate was made from: cursor or exposure
    *(Column(name, Double) for name in SLOT_NUMBERS),
)

models = Table(
    "models",
    metadata,
    _column("name", Text, primary_key=True),
    _column("card", Text),  # JSON
    _column("onnx", LargeBinary),
    _column("created_at", Double),
)

keys = Table(
    "keys",
    metadata,
    _id(),
    _column("digest", Text, unique=True),  # SHA-256; the secret itself is shown once
    _column("purpose", Text),  # api or share
    _belongs_to("studies", "study_id", nullable=True),
    _column("label", Text),
    _column("created_at", Double),
    sqlite_autoincrement=True,
)

# What share links and reports have shown of a study. See core.workflows.sharing.
snapshots = Table(
    "snapshots",
    metadata,
    _belongs_to("studies", "study_id", primary_key=True),
    _column("body", LargeBinary),  # the newest snapshot: its recordings, and which figures it may show
    _column("ledgers", LargeBinary),  # the groups behind every figure that any snapshot has shown
)

# A snapshot lists people by digests of these secrets, so erasing someone leaves nothing that leads to them.
pseudonyms = Table(
    "pseudonyms",
    metadata,
    _belongs_to("participants", "participant_id", primary_key=True),
    _column("secret", Text),
)

settings = Table("settings", metadata, _column("name", Text, primary_key=True), _column("value", Text))
