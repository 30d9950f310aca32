"""Making what a study has collected follow the new names of its pages, factors and levels."""

from collections.abc import Mapping

from sqlalchemy import Connection, Table, bindparam, select, update

from core.store.schema import participants, recordings, turns
from core.studies.design import Design
from core.studies.factors import Cell
from core.studies.renaming import Renaming


def designs_in_use(connection: Connection, study_id: int) -> list[int]:
    """The ids of the designs under which someone began, oldest first."""
    used = select(participants.c.design_id).distinct().where(participants.c.study_id == study_id)
    return sorted(connection.scalars(used.where(participants.c.design_id.is_not(None))))


def rename_rows(connection: Connection, design_id: int, old: Design, new: Design, names: Renaming) -> None:
    """Rename the rows of everyone who began under the design `old`, of which `new` is the renamed copy."""
    by_levels = {frozenset(cell.level_names.items()): cell for cell in new.cells.values()}
    cells = {
        name: by_levels[frozenset(names.of_levels(cell.level_names).items())]
        for name, cell in old.cells.items()
    }
    for table in (turns, recordings):
        _rename_in(connection, table, design_id, cells, names.pages)
    groups = {old.cells[name].group: cell.group for name, cell in cells.items()}
    people = select(*participants.c["id", "condition"]).where(participants.c.design_id == design_id)
    changes = [
        {"row": row, "condition": groups[group]}
        for row, group in connection.execute(people)
        if group in groups
    ]
    if changes:
        connection.execute(update(participants).where(participants.c.id == bindparam("row")), changes)


def _rename_in(
    connection: Connection, table: Table, design_id: int, cells: Mapping[str, Cell], pages: Mapping[str, str]
) -> None:
    keys = {f"row_{column.name}": column for column in table.primary_key}
    query = select(*(column.label(key) for key, column in keys.items()), *table.c["stimulus", "condition"])
    query = query.join_from(table, participants).where(participants.c.design_id == design_id)
    changes = [
        {
            **row,
            "stimulus": pages.get(row["stimulus"], row["stimulus"]),
            "condition": cells[row["condition"]].name,
            "levels": cells[row["condition"]].level_names,
        }
        for row in connection.execute(query).mappings()
        if row["condition"] in cells
    ]
    if changes:
        connection.execute(update(table).where(*(c == bindparam(key) for key, c in keys.items())), changes)
