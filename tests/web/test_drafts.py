"""The editor's changes to a dataset, without a browser."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glassnet.data.bundled import BUNDLED, bundled
from glassnet.data.editing import described, editable, empty_items, with_class_names, with_keys
from glassnet.data.manual_writing import write_json
from glassnet.data.options import DataOptions
from glassnet.data.packing import pack, unpack
from glassnet.data.tables import read_table
from glassnet.errors import InputError
from glassnet.service import reading
from glassnet.web.data.details import exported
from glassnet.web.data.draft import Draft

LISTS = [name for name, entry in BUNDLED.items() if entry.group != "Tables" and not entry.downloaded]
SHOPS = "Report\n\nzip;change;rent;open\n" + "".join(
    f"{1000 + n % 4};{n - 15},{n:03};-{n + 1} €;{('yes', 'no')[n % 2]}\n" for n in range(30)
)


def shops(**choices):
    return read_table("shops", SHOPS.encode()).but(choices=DataOptions(**choices))


def classes_of(items):
    return [items.layout.class_names[position] for position in items.layout.classify(items.targets)]


@pytest.mark.parametrize("name", LISTS)
def test_changing_one_key_changes_nothing_else(name):
    items = editable(bundled(name))
    edited = with_keys(items, description="Mine")
    assert edited.raw is items.raw
    before, after = (json.loads(write_json(each, with_items=False)) for each in (items, edited))
    assert after == before | {"description": "Mine"}


@given(st.permutations([*"123456", "blank"]))
def test_reordering_and_adding_classes_keeps_each_items_class(names):
    dice = editable(bundled("dice"))
    edited = with_class_names(dice, names)
    assert edited.layout.class_names == tuple(names)
    assert classes_of(edited) == classes_of(dice)


def test_a_class_is_renamed_in_place_and_removed_only_when_empty():
    xor = editable(bundled("xor"))
    assert classes_of(with_class_names(xor, ["same", "differ"])) == ["same", "differ", "differ", "same"]
    dice = editable(bundled("dice"))
    with pytest.raises(InputError, match="'2' still has 2"):
        with_class_names(dice, [*"13456"])
    assert classes_of(with_class_names(dice.without([1, 2]), [*"13456"])) == [*"1334566"]


def test_a_bad_cell_is_named_and_kept_until_it_is_mended():
    draft = Draft(editable(bundled("xor")))
    draft.type_in(2, 0, "one")
    draft.type_in(2, 1, "0,5")
    assert draft.typed[2][:2] == ["one", "0,5"]
    with pytest.raises(InputError, match=r"Item 3, .* is 'one'"):
        draft.check_rows()
    draft.type_in(2, 0, "7")
    draft.check_rows()
    assert draft.items.raw[2].tolist() == [7, 0.5]


def test_a_new_row_that_was_typed_but_not_added_is_not_lost():
    draft = Draft(empty_items("mine", 2, ["a", "b"], image=False))
    for column, text in enumerate(["1", "2", "b", "test"]):
        draft.type_in(-1, column, text)
    draft.check_rows()
    draft.check_rows()
    items = json.loads(write_json(draft.items))["items"]
    assert items == [{"data": [1, 2], "labels": [0, 1], "part": "test"}]


def test_a_tables_choices_survive_editing_and_storing_and_leave_its_hash_alone():
    table = shops(target="change", columns={"zip": "category"}, skip_rows=1)
    assert table.hash == shops().hash
    draft = Draft(table)
    draft.type_in(0, 1, "99,5")
    draft.remove_row(1)
    stored = unpack(pack(draft.source))
    data = stored.dataset(stored.default_options)
    assert (len(stored), data.preparation.target_column) == (29, "change")
    assert data.preparation.fields[0].categories == ("1000", "1001", "1002", "1003")
    values = np.concatenate([data.preparation.decode(part.targets) for part in data.parts.values()])
    assert values.max() == pytest.approx(99.5)


def test_an_edit_never_drops_a_row_silently():
    draft = Draft(read_table("t", b"a,b\n1,2\n3,5\n4,9\n"))
    draft.type_in(1, 0, "")
    draft.type_in(1, 1, "")
    assert len(draft.source) == 3
    assert "Item 2" in draft.faults[1]


def test_a_validation_table_can_be_attached_but_not_trained_on():
    table, held_out = shops(), described(shops(), validation_only=True)
    assert len(table.dataset(table.default_options, held_out).validation) == 30
    with pytest.raises(InputError, match="cannot be trained on"):
        held_out.dataset(held_out.default_options)


@pytest.mark.parametrize("content", [SHOPS, "a;b\n1,250;2\n2,500;4\n3,750;7\n9,125;8\n"])
def test_an_exported_table_reads_back_with_the_same_numbers(content):
    table = read_table("t", content.encode())
    before, after = table.dataset(), read_table("t", exported(table)[1]).dataset()
    assert after.preparation.fields == before.preparation.fields
    assert np.array_equal(after.train.raw, before.train.raw)


def test_a_process_of_its_own_reads_and_refuses_as_the_thread_does(monkeypatch):
    monkeypatch.setattr(reading, "IN_THREAD_BYTES", 0)
    (table,) = reading.read_uploads({"shops": SHOPS.encode()})
    assert (table.hash, table.preview()) == (shops().hash, shops().preview())
    with pytest.raises(InputError, match=r"bad\.json: not valid JSON"):
        reading.read_uploads({"bad.json": b"{"})
