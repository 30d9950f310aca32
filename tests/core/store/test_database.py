import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from core.base.errors import HeedlabError
from core.store.database import FILE_NAME, FORMAT, Store
from core.store.schema import metadata
from core.store.studies import create_study, list_studies


def test_the_migrations_give_the_schema(store):
    with store.read() as connection:
        context = MigrationContext.configure(connection)
        assert compare_metadata(context, metadata) == [] and context.get_current_revision() == FORMAT


@pytest.mark.parametrize("change", ["usual", "frequent"])
def test_commits_are_synced_even_after_one_that_is_not(store, change):
    with store.write("repeatable") as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 1
    with store.write(change) as connection:
        assert connection.exec_driver_sql("PRAGMA synchronous").scalar() == 2
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


def test_a_failed_transaction_leaves_nothing(store):
    create_study(store, "kept")
    with pytest.raises(ZeroDivisionError), store.write() as connection:
        connection.exec_driver_sql("DELETE FROM studies")
        raise ZeroDivisionError
    assert [study.name for study in list_studies(store)] == ["kept"]


def test_a_newer_store_is_refused(store):
    with store.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(HeedlabError, match="newer Heedlab"):
        Store(store.folder)


def test_what_is_no_store_is_named(tmp_path):
    (tmp_path / FILE_NAME).write_text("not a database" * 100)
    with pytest.raises(HeedlabError, match="not a database"):
        Store(tmp_path)
    with pytest.raises(HeedlabError, match="data folder"):
        Store(tmp_path / FILE_NAME)
    with pytest.raises(HeedlabError, match="postgresql://"):
        Store(tmp_path, "mysql://localhost/x")
