import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import glassnet as gn
from glassnet.data import limits
from glassnet.data.bundled import BUNDLED, bundled
from glassnet.data.editing import described, editable
from glassnet.data.items import ItemSet
from glassnet.data.load import read_source
from glassnet.data.packing import pack, unpack

DICE = described(editable(bundled("dice")), name="mine")


@pytest.mark.parametrize("name", [name for name, entry in BUNDLED.items() if not entry.downloaded])
def test_a_bundled_source_packs_to_its_name(name):
    packed = pack(bundled(name))
    assert len(packed) < 150
    assert unpack(packed) is bundled(name)


@pytest.mark.parametrize(
    "make",
    [
        lambda: described(editable(bundled("height-weight")), name="mine"),
        lambda: bundled("mnist").without(range(50, 12_990)),
        lambda: ItemSet.from_dataset(gn.load("circle", features=("sinX",))).with_items([[1, 1]], [2]),
        lambda: read_source("cars.csv", b"age,make,price\n" + b"1,a,9\n2,b,7.5\n3,a,4\n" * 5),
    ],
)
def test_other_sources_come_back_whole(make):
    source = make()
    before, after = gn.load(source), gn.load(unpack(pack(source)))
    assert (after.hash, after.about, after.preparation) == (before.hash, before.about, before.preparation)
    assert after.train.inputs.tolist() == before.train.inputs.tolist()


@given(
    arrays(np.float32, (4, 3), elements=st.sampled_from([0, -0.0, 1, np.float32(0.2), 0.5, 255, 2.0**100]))
)
def test_any_values_keep_the_hash(values):
    source = ItemSet.from_arrays(values, values)
    assert unpack(pack(source)).hash == source.hash


def test_the_hash_follows_the_content_but_not_the_name():
    assert described(DICE, name="other").hash == DICE.hash
    assert replace(DICE, about=DICE.about.but(description="New")).hash != DICE.hash
    assert DICE.replace_item(0, DICE.raw[0], 1).hash != DICE.hash


@given(st.data(), st.binary(min_size=1, max_size=2), st.booleans())
def test_damage_is_refused_or_leaves_a_usable_set(data, junk, inside):
    line, _, body = pack(DICE).partition(b"\n")
    content = zlib.decompress(body) if inside else line + b"\n" + body
    at = data.draw(st.integers(0, len(content)))
    content = content[:at] + junk + content[at + len(junk) :]
    with suppress(gn.InputError):
        assert gn.load(unpack(line + b"\n" + zlib.compress(content) if inside else content)).n_inputs == 9


@pytest.mark.parametrize(
    "changes",
    [
        {"raw": DICE.raw[:, :4]},
        {"raw": DICE.raw * np.nan},
        {"parts": DICE.parts + 3},
        {"layout": DICE.layout.but(class_names=("one",))},
        {"layout": DICE.layout.but(matrix=(-3, -3))},
        {"layout": DICE.layout.but(features=("cube",))},
    ],
)
def test_arrays_that_do_not_fit_together_are_refused(changes):
    with pytest.raises(gn.InputError, match="stored"):
        unpack(pack(replace(DICE, **changes)))


def test_other_versions_changed_sets_and_bombs_are_refused(monkeypatch):
    with pytest.raises(gn.InputError, match="newer Glassnet"):
        unpack(pack(DICE).replace(b" 1 ", b" 2 ", 1))
    with pytest.raises(gn.InputError, match="bundled xor differs"):
        unpack(pack(bundled("or")).replace(b"\nor ", b"\nxor "))
    monkeypatch.setattr(limits, "UNPACKED_BYTES", replace(limits.UNPACKED_BYTES, most=100))
    with pytest.raises(gn.InputError, match="once unpacked"):
        unpack(pack(DICE))
