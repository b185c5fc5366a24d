import json
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import glassnet as gn
from glassnet.data.items import ItemSet
from glassnet.data.load import read_source
from glassnet.data.manual import read_json
from glassnet.data.manual_schema import KEYS, SCHEMA
from glassnet.data.manual_writing import write_json


def foreign(**changes):
    """A file as the manual's own software writes it."""
    return {
        "Description": "Six patterns",
        "IsValidationset": False,
        "ProblemType": "Classification",
        "stepSize": 0.5,
        "Matrix": [2, 3],
        "OutputDescription": list("abcdeé"),
        "Layers": [
            {"Neurons": 6, "Activation": None},
            {"neurons": 4, "activation": "linear", "bias": False},
            {"neurons": 6, "activation": "Softmax", "bias": True},
        ],
        "TrainingSettings": {"Optimizer": "Adam", "Loss": "sce", "MaxIterations": 300, "MinError": 1.1},
        "Items": [{"Data": row, "Labels": row} for row in np.eye(6).tolist()],
    } | changes


def read(document):
    return read_json("six.json", json.dumps(document))


def test_a_file_from_the_manuals_software_opens():
    data = gn.load(read(foreign()))
    (preset,) = data.about.presets
    assert (data.name, data.preparation.matrix, data.preparation.step_size) == ("six", (2, 3), 0.5)
    assert (len(data.train), data.validation, data.test) == (6, None, None)
    assert preset.layers == (gn.Layer(4, "linear", bias=False), gn.Layer(6, "softmax"))
    assert (preset.epochs, preset.settings.batch_size, preset.settings.learning_rate) == (300, 32, 0.001)


def test_the_double_softmax_floor_is_subtracted_once():
    floor = -np.log(np.e / (np.e + 5))  # the cross-entropy of a softmax over a perfect one-hot output
    items = read(foreign())
    for again in (items, read_json("six", write_json(items))):
        assert again.about.presets[0].settings.min_error == pytest.approx(1.1 - floor)
    assert "minError was lowered from 1.1" in items.notes[0]
    assert read(foreign(format="glassnet-1")).about.presets[0].settings.min_error == 1.1
    below = foreign(TrainingSettings={"loss": "sce", "minError": 1})
    assert read(below).about.presets[0].settings.min_error == 1


def test_sce_after_another_output_gets_its_softmax():
    items = read(foreign(Layers=[{"neurons": 6}, {"neurons": 6, "activation": "relu"}]))
    assert items.about.presets[0].layers == (gn.Layer(6, "softmax"),)
    assert "from relu to softmax" in items.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings_give_the_same_set(encoding):
    content = json.dumps(foreign(), ensure_ascii=False).encode(encoding)
    assert read_source("SIX.JSON", content).hash == read(foreign()).hash


def test_unknown_keys_are_named():
    assert "'matirx'" in read(foreign(matirx=1)).notes[0]


def items_with(**last):
    return {"Items": [*foreign()["Items"][:2], {"data": [0] * 6, "labels": [1, 0, 0, 0, 0, 0]} | last]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (items_with(data=[1, 2]), "item 3, data has 2 values, but other items have 6"),
        (items_with(data=[0, "x", 0, 0, 0, 0]), 'item 3, data, value 2 is "x"'),
        (items_with(data=[0, float("nan"), 0, 0, 0, 0]), "item 3, data, value 2 is NaN"),
        (items_with(data=[1e300] * 6), "Item 3 of data holds 1e"),
        (items_with(labels=None), "item 3, labels is missing"),
        (items_with(labels=[1, 1, 0, 0, 0, 0]), "item 3, labels is .1, 1, 0"),
        (items_with(part="spare"), 'item 3, part is "spare"'),
        ({"Matrix": [3, 3]}, "matrix has 9 cells"),
        ({"OutputDescription": ["a"]}, "outputDescription has 1 entries"),
        ({"OutputDescription": list("aabcde")}, "a name twice"),
        ({"ProblemType": "sorting"}, 'problemType is "sorting"'),
        ({"Layers": [{"neurons": 5}, {"neurons": 6}]}, "layer 1, neurons is 5"),
        ({"Layers": [{"neurons": 6}, {"neurons": 6}]}, "layer 2, activation is missing"),
        ({"Layers": [{"neurons": 6}, {"neurons": 6, "activation": "sigmod"}]}, "layer 2.*sigmod"),
        ({"TrainingSettings": {"optimizer": "adagrad"}}, "trainingSettings.*adagrad"),
        ({"items": []}, "items is given twice"),
    ],
)
def test_an_error_names_the_file_the_item_and_the_field(changes, message):
    with pytest.raises(gn.InputError, match=f"^six.json: .*{message}"):
        read(foreign(**changes))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b'{\n"items": [', "line 2, column 11"),
        (b"[1, 2]", "holds a list"),
        (b"12", "the content is 12. Give names with their values"),
        (b"[" * 100_000, "nested too deeply"),
        (b"\x89PNG\xff\xfe", "not UTF-8"),
    ],
    ids=range(6),
)
def test_other_content_is_refused(content, message):
    with pytest.raises(gn.InputError, match=f"^bad.json.*{message}"):
        read_source("bad.json", content)


def test_a_new_grid_may_start_without_items():
    empty = read_json("new", write_json(read(foreign(Items=[]))))
    assert gn.load(empty.with_items([[1, 0, 0, 0, 0, 1]], [2])).class_counts() == [0, 0, 1, 0, 0, 0]


@pytest.mark.parametrize("name", ["circle", "blobs", "wave", "greater-than", "height-weight", "letters"])
def test_exported_data_comes_back_the_same(name):
    data = gn.load(name)
    text = write_json(ItemSet.from_dataset(data))
    back = gn.load(read_json(name, text))
    assert (back.about, back.source.extent) == (data.about, data.source.extent)
    assert back.preparation.class_names == data.preparation.class_names
    assert len(json.loads(text)["outputDescription"]) == data.n_outputs
    for part_name, part in data.parts.items():
        assert back.parts[part_name].inputs.tolist() == part.inputs.tolist()
        assert back.parts[part_name].targets.tolist() == part.targets.tolist()


@given(arrays(np.float64, (5, 4), elements=st.floats(-1e30, 1e30)), st.text())
def test_any_numbers_and_names_survive_the_round_trip(values, name):
    items = ItemSet.from_arrays(values[:, :3], values[:, 3:])
    document = json.loads(write_json(items)) | {"description": name}
    back = read_json("back", write_json(read(document)))
    assert (np.hstack([back.raw, back.targets]).tolist(), back.about.description) == (values.tolist(), name)


ANY_JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-2, 7)
    | st.floats()
    | st.sampled_from(["", "sce", "\ud800", "a\nb"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["data", "labels", "neurons", "loss", "kind", "\n"]), inner)
    ),
    max_leaves=6,
)


@pytest.mark.parametrize("key", SCHEMA["properties"])
@given(value=ANY_JSON)
def test_any_value_of_any_key_opens_or_is_refused(key, value):
    document = {name: held for name, held in foreign().items() if name.lower() != key.lower()} | {key: value}
    with suppress(gn.InputError):
        items = read(document)
        assert read_json("again", write_json(items).encode()).raw.tolist() == items.raw.tolist()
        assert gn.load(items).n_inputs == items.raw.shape[1]


def test_the_schema_explains_every_key():
    for keys in (SCHEMA, *SCHEMA["$defs"].values()):
        assert all(key["description"] for key in keys["properties"].values())


def test_the_docs_cover_every_key_and_their_example_opens():
    page = (Path(__file__).parents[2] / "docs" / "data.md").read_text(encoding="utf-8")
    assert [key for key in KEYS if f"`{key}`" not in page] == []
    example = page.split("```json")[1].split("```")[0]
    assert gn.load(read_json("bars", example)).class_counts() == [1, 1]
