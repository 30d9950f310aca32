"""Format 2.

SQLite runs with foreign keys on, so a table that others refer to is changed with ALTER TABLE and never
copied: dropping the old copy would delete every row that hangs from it.
"""

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    _give_labels_their_source()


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
