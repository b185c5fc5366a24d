import numpy as np
import pytest

import glassnet as gn
from glassnet.data.bundled import bundled
from glassnet.data.items import ItemSet
from glassnet.data.manual import read_json


@pytest.fixture
def circle():
    return ItemSet.from_dataset(gn.load("circle"))


def test_freezing_keeps_points_parts_and_features():
    data = gn.load("moons", noise=10, train_share=0.7, features=("x", "sinY"))
    frozen = gn.load(ItemSet.from_dataset(data))
    for name, part in data.parts.items():
        assert frozen.parts[name].rows.tolist() == part.rows.tolist()
        assert frozen.parts[name].inputs.tolist() == part.inputs.tolist()
    assert (frozen.source.extent, frozen.source.bundled) == ((-6, 6), False)


def test_painted_points_train_and_the_original_stays(circle):
    data = gn.load(circle.with_items([[5, 5], [0, 1]], [1, 0]))
    assert (len(circle), len(data.train), len(data.test)) == (500, 252, 125)
    assert data.train.targets[-2:].tolist() == [[1], [-1]]


def test_a_new_class_widens_the_outputs_and_the_preset(circle):
    data = gn.load(circle.with_items([[5, 5]], [3]))
    assert data.preparation.class_names == ("outside", "inside", "class 3", "class 4")
    assert data.class_counts("train") == [125, 125, 0, 1]
    preset = data.about.presets[0]
    assert (preset.layers[-1], preset.settings.loss) == (gn.Layer(4, "softmax"), "sce")


def test_painting_on_an_erased_map(circle):
    empty = circle.without(range(500))
    with pytest.raises(gn.InputError, match="no training items"):
        gn.load(empty)
    assert gn.load(empty.with_items([[1, 2]], [1])).class_counts() == [0, 1]
    many = empty.with_items(np.ones((20, 2)), [0] * 20)
    assert len(many.dataset(bundled("circle").default_options).train) == 20


def test_replacing_an_item_keeps_its_place_and_part():
    wave = ItemSet.from_dataset(gn.load("wave"))
    row = gn.load(wave).test.rows[0]
    test = gn.load(wave.replace_item(row, [2], 0.25)).test
    assert (len(test), test.rows[0], test.raw[0, 0], test.targets[0, 0]) == (50, row, 2, 0.25)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda items: items.with_items([[1, 2]], [8]), "from 0 to 7"),
        (lambda items: items.with_items([[1, 2]], [-1]), "from 0 to 7"),
        (lambda items: items.with_items([[1]], [0]), "has 1 input. Give 2"),
        (lambda items: items.with_items([[1, 2]], [0, 1]), "2 labels for 1 new item"),
        (lambda items: items.without([500]), "no item 501"),
        (lambda items: items.replace_item(-1, [0, 0], 0), "no item 0"),
    ],
)
def test_bad_edits_are_refused(circle, edit, message):
    with pytest.raises(gn.InputError, match=message):
        edit(circle)


def test_a_validation_set_matches_classes_by_name_and_takes_the_preparation():
    text = """{"isValidationset": true, "outputDescription": ["female", "male"],
        "items": [{"data": [128, 63], "labels": [1, 0]}, {"data": [155, 68], "labels": [0, 1]}]}"""
    data = gn.load("height-weight", validation=read_json("two", text))
    assert data.validation.inputs.tolist() == [[-7, -3], [20, 2]]
    assert data.validation.targets.tolist() == [[1], [0]]
    assert data.hash != gn.load("height-weight").hash


@pytest.mark.parametrize("name", ["numbers", "letters"])
def test_bundled_validation_sets_hold_other_spellings(name):
    data = gn.load(name)
    attached = gn.load(name, validation=f"{name}-validation").validation
    assert attached.inputs.tolist() == data.validation.inputs.tolist()
    assert attached.targets.tolist() == data.validation.targets.tolist()
    assert not set(map(bytes, data.train.inputs)) & set(map(bytes, attached.inputs))
