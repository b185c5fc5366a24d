"""An edited table against the same cells read afresh."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glassnet.data.options import DataOptions
from glassnet.data.tables import Table, read_table
from glassnet.data.tables.editing import with_column_name, with_row, without_row
from glassnet.errors import InputError

HEADER = ["a", "b", "c"]
ROWS = [[f"1.{n:03}", str(n % 7), "yn"[n % 2]] for n in range(520)]
CELLS = st.sampled_from(["", "2,5", "3.5", " 7\t", "5 €", "?"])


@settings(max_examples=25)
@given(
    st.sampled_from([0, 510, 511, 519, 520]),
    st.tuples(CELLS, CELLS, st.just("y")).filter(lambda cells: cells[0][1:] or cells[1][1:]),
    st.booleans(),
)
def test_an_edit_gives_what_a_file_with_that_edit_gives(row, cells, remove):
    table = Table.from_rows("t", [HEADER, *ROWS])
    table.preview()
    edited = without_row(table, row) if remove else with_row(table, row, cells)
    fresh = Table.from_rows("t", [HEADER, *ROWS[:row], *([] if remove else [cells]), *ROWS[row + 1 :]])
    assert (edited.hash, edited.preview()) == (fresh.hash, fresh.preview())
    assert edited.dataset().preparation == fresh.dataset().preparation


def test_an_edit_reads_only_the_column_that_changed():
    table = Table.from_rows("t", [HEADER, *ROWS])
    before = [table.reading().column(name) for name in HEADER]
    after = with_row(table, 3, ["1.003", "6", "n"]).reading()
    assert [after.column(column.name) is column for column in before] == [True, False, True]


def test_a_renamed_column_keeps_its_cells_and_choices():
    table = read_table("t", b"Title\n\na;b;c\n1;2;3\n4;5;6\n7;8;10\nTotal;15;19")
    table = table.but(choices=DataOptions(target="a", columns={"b": "ignore"}))
    table = with_column_name(with_column_name(table, 0, " 2024 "), 1, "A")
    data = table.dataset(table.default_options)
    assert (table.header, len(table)) == (["2024", "A", "c"], 3)
    assert (data.preparation.target_column, data.preparation.input_names) == ("2024", ["c"])
    for name, message in ("C", "Another column is called"), (" ", "is empty"):
        with pytest.raises(InputError, match=message):
            with_column_name(table, 0, name)
