"""Format 3.

SQLite runs with foreign keys on, so a table that others refer to is changed with ALTER TABLE and never
copied: dropping the old copy would delete every row that hangs from it.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("studies", sa.Column("slot_names", sa.JSON(), nullable=False, server_default="{}"))
