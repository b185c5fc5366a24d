"""Datasets, experiments, drafts and links, as their owner uses them."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event

import glassnet as gn
from glassnet.data.tables.table import Table
from glassnet.errors import InputError
from glassnet.service import blobs
from glassnet.service.identity import new_token
from glassnet.service.names import LONGEST_NAME, clean_name, free_name, name_key, usable_name
from glassnet.service.refusals import Conflict, NotAllowed, NotFound
from tests.stores import age, register, rows, snapshot, source


@pytest.fixture
def ada(services):
    return register(services, "Ada")


def test_a_dataset_comes_back_whole_after_a_restart(services, make_services, ada):
    data = source("Cars; 100% 'real' 🚗")
    id, version = services.datasets.save(ada, None, data)
    opened = make_services().datasets.open(ada, id)
    assert opened.about == data.about and opened.hash == data.hash
    np.testing.assert_array_equal(opened.raw, data.raw)
    [entry] = services.datasets.list(ada, "100% CARS")
    assert (entry.id, entry.version, entry.public, entry.mine, entry.author) == (
        id,
        version,
        False,
        True,
        "Ada",
    )
    assert entry.summary["items"] == 20
    assert services.datasets.list(ada, "c_rs") == []


def test_a_name_clashes_only_with_what_one_can_see(services, ada):
    bob = register(services, "Bob")
    private, _ = services.datasets.save(ada, None, source("cars"))
    with pytest.raises(Conflict, match="You already have"):
        services.datasets.save(ada, None, source(" CARS ", 1))
    services.datasets.save(bob, None, source("cars", 2), public=True)
    with pytest.raises(Conflict, match="already a public"):
        services.datasets.set_public(ada, private, True)
    services.datasets.rename(ada, private, "my cars")
    services.datasets.set_public(ada, private, True)
    assert {entry.name for entry in services.datasets.list(new_token())} == {"cars", "my cars"}


@pytest.mark.parametrize("name", ["xor", "MNIST", "mnist-full"])
def test_bundled_names_are_refused(services, ada, name):
    with pytest.raises(Conflict, match="bundled"):
        services.datasets.save(ada, None, source(name))


def test_a_guest_cannot_publish(services):
    with pytest.raises(NotAllowed, match="Log in"):
        services.datasets.save(new_token(), None, source(), public=True)


@pytest.mark.parametrize("bundled", ["xor", "circle"])
def test_bundled_data_is_stored_only_as_ones_own_copy(services, make_services, ada, bundled):
    original = gn.load(bundled).source
    id, _ = services.experiments.save(ada, None, snapshot(sources=[original]))
    [found] = make_services().experiments.open(ada, id)[0].sources
    assert found.bundled and found.hash == original.hash and rows(services, "blobs")[0].size < 100
    copy = make_services().datasets.open(ada, services.datasets.save(ada, None, original, name="mine")[0])
    assert (copy.about.name, copy.bundled, original.about.name) == ("mine", False, bundled)
    assert copy.hash == services.datasets.list(ada)[0].hash


@pytest.mark.parametrize("part", ["datasets", "experiments"])
def test_of_tabs_that_save_one_version_exactly_one_succeeds(make_services, ada, part):
    processes = [getattr(make_services(), part) for _ in range(2)]
    content = {"datasets": lambda i: source(f"try {i}", i), "experiments": lambda i: snapshot(f"try {i}")}[
        part
    ]
    id, version = processes[0].save(ada, None, content(0))
    with ThreadPoolExecutor(8) as pool:
        saves = {i: pool.submit(processes[i % 2].save, ada, id, content(i), version) for i in range(1, 9)}
    [winner] = [i for i, save in saves.items() if not isinstance(save.exception(), Conflict)]
    assert saves[winner].result() == (id, 2)
    assert [entry.name for entry in processes[1].list(ada)] == [f"try {winner}"]
    with pytest.raises(Conflict, match="another tab"):
        processes[0].save(ada, id, content(9))


def test_changing_or_deleting_a_dataset_breaks_nothing_that_used_it(services, make_services, ada):
    id, version = services.datasets.save(ada, None, source("cars", 1))
    used = [services.datasets.open(ada, id)]
    experiment, _ = services.experiments.save(ada, None, snapshot(sources=used))
    link = services.links.create(ada, snapshot(sources=used))
    services.datasets.save(ada, id, source("cars", 2), version)
    assert len(rows(services, "blobs")) == 2
    services.datasets.delete(ada, id)
    later = make_services()
    for opened, _ in (later.experiments.open(ada, experiment), later.links.open(link)):
        assert [data.hash for data in opened.sources] == [source("cars", 1).hash]
    services.experiments.delete(ada, experiment)
    assert len(rows(services, "blobs")) == 1
    services.links.delete(ada, link)
    assert rows(services, "blobs") == [] and services.accounts.usage(ada).used_bytes == 0
    services.drafts.save(ada, "still-open", snapshot(sources=used))
    assert make_services().drafts.open(ada, "still-open")[0].sources[0].hash == used[0].hash


def test_a_class_shares_one_dataset_in_memory_and_on_disk(services, make_services, ada):
    id, _ = make_services().datasets.save(ada, None, source("cars"), public=True)
    students = [new_token() for _ in range(6)]
    with ThreadPoolExecutor(6) as pool:
        opened = list(pool.map(lambda token: services.datasets.open(token, id), students))
    assert all(data is opened[0] for data in opened)
    copy = services.datasets.open(students[0], services.datasets.copy(students[0], id))
    assert copy.about.name == "cars (2)" and copy.raw is opened[0].raw
    saved, _ = services.experiments.save(students[0], None, snapshot(sources=[copy, opened[0]]))
    names = [data.about.name for data in services.experiments.open(students[0], saved)[0].sources]
    assert names == ["cars (2)", "cars"] and len(rows(services, "blobs")) == 1


def test_data_that_nobody_uses_leaves_memory(services, ada):
    id, _ = services.datasets.save(ada, None, source(), name="another name")
    items = weakref.ref(services.datasets.open(ada, id).raw)
    gc.collect()
    assert items() is None


def test_the_same_items_under_two_owners_keep_their_own_names(services, ada):
    guest = new_token()
    services.experiments.save(ada, None, snapshot(sources=[source("Ada's diary")]))
    id, _ = services.experiments.save(guest, None, snapshot(sources=[source("homework")]))
    assert services.experiments.open(guest, id)[0].sources[0].about.name == "homework"


def test_autosave_neither_packs_nor_writes_the_data_again(services, ada, monkeypatch):
    data, statements = source(), []
    services.drafts.save(ada, "tab", snapshot(sources=[data]))
    monkeypatch.setattr(blobs, "pack", None)
    event.listen(services.database.engine, "before_cursor_execute", lambda *call: statements.append(call[2]))
    services.drafts.save(ada, "tab", snapshot(file=b"later weights", sources=[data]))
    assert any(statement.startswith("UPDATE works") for statement in statements)
    assert not any(statement.startswith("INSERT") or "content" in statement for statement in statements)


@pytest.mark.parametrize("name, shown", [("", "Untitled"), ("a\0b", "ab"), ("x" * 200, "x" * 100)])
def test_no_name_stops_an_autosave(services, ada, name, shown):
    services.drafts.save(ada, "tab", snapshot(name, sources=[source(name)]))
    draft, _ = services.drafts.open(ada, "tab")
    assert draft.name == draft.sources[0].about.name == shown


def test_a_table_is_stored_renamed_and_summarised(services, make_services, ada):
    table = Table.from_rows("cars", [["make", "price"], *([f"make {i % 3}", 100 + i] for i in range(30))])
    id, _ = services.datasets.save(ada, None, table)
    services.datasets.rename(ada, id, "old cars")
    opened = make_services().datasets.open(ada, id)
    assert (gn.load(opened).name, opened.hash, opened.cells(0, 30)) == (
        "old cars",
        table.hash,
        table.cells(0, 30),
    )
    assert services.datasets.entry(ada, id).summary.items() >= {"kind": "table", "items": 30}.items()


def test_an_experiment_can_change_its_data(services, ada):
    id, version = None, None
    for seeds in ([1], [2, 3], [3], []):
        sources = [source(f"set {seed}", seed) for seed in seeds]
        id, version = services.experiments.save(ada, id, snapshot(sources=sources), version)
        assert [data.hash for data in services.experiments.open(ada, id)[0].sources] == [
            s.hash for s in sources
        ]
        assert len(rows(services, "blobs")) == len(seeds)


def test_experiments_are_listed_searched_renamed_and_copied(services, ada):
    first, _ = services.experiments.save(ada, None, snapshot("Wide", data="spiral", loss=float("nan")))
    services.experiments.save(ada, None, snapshot("Deep", data="circle"))
    services.drafts.save(ada, "tab", snapshot("Unsaved"))
    assert services.experiments.rename(ada, first, "Very wide") == 2
    copy = services.experiments.copy(ada, first)
    assert [entry.name for entry in services.experiments.list(ada)] == ["Very wide (2)", "Deep", "Very wide"]
    assert [entry.id for entry in services.experiments.list(ada, "SPIRAL wide")] == [copy, first]
    assert services.experiments.open(ada, copy)[0].summary == {"data": "spiral", "loss": None}


def test_a_link_knows_private_data_and_can_be_revoked(services, ada):
    private, public = source("private", 1), source("public", 2)
    services.datasets.save(ada, None, private)
    services.datasets.save(ada, None, public, public=True)
    unsaved, sources = source("unsaved", 3), [gn.load("xor").source, public, private]
    assert services.links.private_sources(ada, [*sources, unsaved]) == [private, unsaved]
    link = services.links.create(ada, snapshot(sources=sources))
    assert len(link) == 32 and len(services.links.open(link)[0].sources) == 3
    services.links.delete(ada, link)
    with pytest.raises(NotFound, match="revoked"):
        services.links.open(link)


def test_old_drafts_go_and_named_saves_stay(services, ada):
    services.drafts.save(ada, "tab", snapshot(sources=[source()]))
    services.experiments.save(ada, None, snapshot(file=b"12345"))
    age(services, "works", "changed", 91)
    services.drafts.save(ada, "recent", snapshot(file=b"123"))
    services.admin.tidy()
    assert [entry.id for entry in services.drafts.list(ada)] == ["recent"]
    assert services.accounts.usage(ada).used_bytes == 8 and rows(services, "blobs") == []


@given(st.text(max_size=LONGEST_NAME + 5))
def test_any_accepted_name_is_stable_and_can_be_copied_again_and_again(text):
    assert clean_name(usable_name(text)) == usable_name(text)
    try:
        name = clean_name(text)
    except InputError as refusal:
        assert "\n" not in str(refusal)
        return
    taken = set()
    for _ in range(3):
        assert clean_name(name) == name and name_key(name) not in taken
        taken.add(name_key(name))
        name = free_name(name, taken)
