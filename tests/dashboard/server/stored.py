"""What a running server has stored of a study."""

from core.store.studies import get_study
from core.store.tables import participants_table, recordings_table
from harness.server import wait_for


def people(server, study):
    return participants_table(server.store, get_study(server.store, study.name))


def scored(server, study, count=1):
    wait_for(lambda: len(recordings_table(server.store, study)) == count)
    return recordings_table(server.store, study)
