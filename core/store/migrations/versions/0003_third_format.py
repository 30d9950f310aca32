"""Format 3.

SQLite runs with foreign keys on, so a table that others refer to is changed with ALTER TABLE and never
copied: dropping the old copy would delete every row that hangs from it.
"""

import sqlalchemy as sa
from alembic import op

from core.base.chunks import chunks
from core.recordings.packing import unpack

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "drafts",
        sa.Column(
            "study_id", sa.Integer(), sa.ForeignKey("studies.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
    )
    op.create_index("ix_recordings_invalid", "recordings", ["study_id", "invalid"])
    _make_room_for_spotlights()
    _make_room_for_reading_less()
    op.add_column("studies", sa.Column("slot_names", sa.JSON(), nullable=False, server_default="{}"))


def _make_room_for_reading_less() -> None:
    """Add the marks of what has changed, and the table of word measures, which is filled when first read."""
    for name in ("rewritten_at", "edited_at"):
        op.add_column("studies", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    op.add_column("participants", sa.Column("revision", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_participants_changes", "participants", ["study_id", "revision"])
    recording = sa.ForeignKey("recordings.id", ondelete="CASCADE")
    op.create_table(
        "readings",
        sa.Column("recording_id", sa.Integer(), recording, primary_key=True),
        sa.Column("body", sa.LargeBinary(), nullable=False),
    )


def _make_room_for_spotlights() -> None:
    """Until now only imported readings had a spotlight. They have no slots, so none needs measuring."""
    for name in ("sharp_s", "first_look_s", "looks"):
        op.add_column("slots", sa.Column(name, sa.Double(), nullable=True))
    op.add_column(
        "recordings", sa.Column("under_spotlight", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    connection = op.get_bind()
    packed = sa.table("packed", sa.column("recording_id"), sa.column("body"))
    readings = sa.text("SELECT id FROM recordings WHERE name LIKE '%-passage-%'")
    mark = sa.text("UPDATE recordings SET under_spotlight = TRUE WHERE id = :id")
    for ids in chunks(connection.scalars(readings).all(), 100):
        for row_id, body in connection.execute(sa.select(packed).where(packed.c.recording_id.in_(ids))).all():
            if unpack(body, name="", participant="").spotlight:
                connection.execute(mark, {"id": row_id})
