"""Format 2.

SQLite runs with foreign keys on, so a table that others refer to is changed with ALTER TABLE and never
copied: dropping the old copy would delete every row that hangs from it.
"""

import msgspec
import sqlalchemy as sa
from alembic import op

from core.base.chunks import chunks
from core.base.words import with_first_word_rule
from core.recordings.invalid import invalid_flag
from core.recordings.packing import unpack

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _give_labels_their_source()
    _give_turns_their_rows()
    _keep_the_words_of_texts()
    _give_estimates_their_basis()
    _make_room_for_snapshots()
    _make_room_for_gaze()
    _finish_earlier_erasures()
    _leave_out_what_no_person_made()
    op.add_column("studies", sa.Column("declined", sa.Integer(), nullable=False, server_default="0"))


def _give_estimates_their_basis() -> None:
    """Every estimate of format 1 was made from the cursor."""
    op.add_column("slots", sa.Column("basis", sa.Text(), nullable=False, server_default=""))
    op.add_column("slots", sa.Column("p_exposure", sa.Double(), nullable=True))
    op.add_column("slots", sa.Column("sticky", sa.Double(), nullable=True))
    op.execute("UPDATE slots SET basis = 'cursor' WHERE p_noticed IS NOT NULL")


def _finish_earlier_erasures() -> None:
    """Format 1 left an erased person's screenshots behind."""
    op.execute(
        "DELETE FROM files WHERE substr(name, 1, 12) = 'screenshots/' AND (study_id, name) NOT IN "
        "(SELECT study_id, 'screenshots/' || name || '.png' FROM recordings)"
    )


def _make_room_for_snapshots() -> None:
    op.create_table(
        "snapshots",
        sa.Column("study_id", sa.Integer(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.Column("ledgers", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["study_id"], ["studies.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("study_id"),
    )
    op.create_table(
        "pseudonyms",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("secret", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["participant_id"], ["participants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("participant_id"),
    )


def _make_room_for_gaze() -> None:
    op.create_table(
        "gaze",
        sa.Column("recording_id", sa.Integer(), nullable=False),
        sa.Column("body", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["recording_id"], ["recordings.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("recording_id"),
    )


def _give_labels_their_source() -> None:
    """Format 1 kept only self-reports as labels, and worked out the eye tracker's from `slots`."""
    op.execute("CREATE TEMPORARY TABLE self_reports AS SELECT recording_id, slot, reported FROM labels")
    op.drop_table("labels")
    op.create_table(
        "labels",
        sa.Column("recording_id", sa.Integer(), nullable=False),
        sa.Column("slot", sa.Text(), nullable=False),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("noticed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["recording_id"], ["recordings.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("recording_id", "slot", "source"),
    )
    op.execute("INSERT INTO labels SELECT recording_id, slot, 'reported', reported FROM self_reports")
    op.drop_table("self_reports")
    op.execute(
        "INSERT INTO labels SELECT recording_id, slot, 'eye', fixation_s >= 0.5 FROM slots "
        "WHERE fixation_s IS NOT NULL AND box_left IS NOT NULL"
    )
    # An eye tracker that saw no fixation at all had failed, and labels nothing.
    connection = op.get_bind()
    never_looked = "SELECT recording_id FROM slots GROUP BY recording_id HAVING MAX(fixation_s) = 0"
    suspects = f"SELECT recording_id, body FROM packed WHERE recording_id IN ({never_looked})"
    for recording_id, body in connection.execute(sa.text(suspects)).all():
        if not msgspec.msgpack.decode(body)["fixations"]["t"]:
            unlabel = sa.text("DELETE FROM labels WHERE recording_id = :id AND source = 'eye'")
            connection.execute(unlabel, {"id": recording_id})


def _keep_the_words_of_texts() -> None:
    """Recordings refer to words by number, so format 1's texts stay split as when they were read."""
    connection = op.get_bind()
    for design_id in connection.execute(sa.text("SELECT id FROM designs")).scalars().all():
        body = connection.execute(
            sa.text("SELECT body FROM designs WHERE id = :id"), {"id": design_id}
        ).scalar_one()
        update = sa.text("UPDATE designs SET body = :body WHERE id = :id")
        connection.execute(update, {"id": design_id, "body": with_first_word_rule(body)})


def _give_turns_their_rows() -> None:
    """Format 1 kept one condition for each participant, and their pages as one text with commas."""
    turns = op.create_table(
        "turns",
        sa.Column("participant_id", sa.Integer(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("stimulus", sa.Text(), nullable=False),
        sa.Column("condition", sa.Text(), nullable=False),
        sa.Column("levels", sa.JSON(), nullable=False),
        sa.Column("practice", sa.Boolean(), nullable=False),
        sa.Column("hidden", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["participant_id"], ["participants.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("participant_id", "number"),
        sqlite_with_rowid=False,
    )
    op.add_column("participants", sa.Column("sequence", sa.Integer()))
    op.add_column("participants", sa.Column("away", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("recordings", sa.Column("levels", sa.JSON(), nullable=False, server_default="{}"))
    op.add_column("recordings", sa.Column("trial", sa.Integer()))
    op.add_column(
        "recordings", sa.Column("practice", sa.Boolean(), nullable=False, server_default=sa.false())
    )

    connection = op.get_bind()
    placed = sa.text("SELECT id, condition, stimuli FROM participants WHERE stimuli != ''")
    rows = [
        {
            "participant_id": participant_id,
            "number": number,
            "stimulus": stimulus.strip("?"),  # which stood for a page that was yet to be chosen
            "condition": condition,
            "levels": {"condition": condition} if condition else {},
            "practice": False,
            "hidden": "",
        }
        for participant_id, condition, stimuli in connection.execute(placed).all()
        for number, stimulus in enumerate(stimuli.split(","))
    ]
    op.bulk_insert(turns, rows)
    op.execute(
        "UPDATE recordings SET trial = turns.number + 1, levels = turns.levels "
        "FROM turns JOIN participants ON participants.id = turns.participant_id "
        "WHERE recordings.participant_id = participants.id "
        "AND recordings.name = participants.name || '-' || CAST(turns.number + 1 AS TEXT)"
    )
    op.execute("UPDATE participants SET sequence = 0 WHERE stimuli != ''")
    op.drop_index("ix_participants_places", "participants")
    op.execute("ALTER TABLE participants DROP COLUMN stimuli")
    places = ["study_id", "status", "preview", "condition", "sequence"]
    op.create_index("ix_participants_places", "participants", places)


def _leave_out_what_no_person_made() -> None:
    """Format 1 had no flag for automation. Each study's own list of flags that exclude gains the two."""
    op.add_column("recordings", sa.Column("invalid", sa.Text(), nullable=False, server_default=""))
    connection = op.get_bind()
    studies = sa.table("studies", sa.column("id"), sa.column("rules", sa.JSON()))
    for study_id, rules in connection.execute(sa.select(studies)).all():
        if "exclude" in rules:
            widened = rules | {"exclude": [*rules["exclude"], "automated", "impossible_input"]}
            connection.execute(studies.update().where(studies.c.id == study_id).values(rules=widened))

    packed = sa.table("packed", sa.column("recording_id"), sa.column("body"))
    mark = sa.text("UPDATE recordings SET invalid = :flag WHERE id = :id")
    for ids in chunks(connection.scalars(sa.select(packed.c.recording_id)).all(), 100):
        bodies = sa.select(packed).where(packed.c.recording_id.in_(ids))
        for recording_id, body in connection.execute(bodies).all():
            if flag := invalid_flag(unpack(body, name="", participant="")):
                connection.execute(mark, {"flag": flag, "id": recording_id})
