import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

import glassnet as gn
from glassnet.data.bundled import stored
from glassnet.data.packing import pack
from glassnet.experiment import file
from glassnet.experiment.file import ExperimentFile, to_bytes
from tests.samples import write_cars


@cache
def penguins():
    experiment = gn.Experiment(gn.load("penguins"), hidden=[3])
    experiment.run(3)
    return to_bytes(experiment)


def rewritten(change):
    """The file with its manifest or arrays changed, under a checksum that is right again."""
    arrays = safetensors.numpy.load(penguins())
    manifest = json.loads(arrays.pop("manifest").tobytes())
    del arrays["checksum"]
    change(manifest, arrays)
    arrays["manifest"] = np.frombuffer(json.dumps(manifest).encode(), np.uint8)
    return safetensors.numpy.save(arrays | {"checksum": file._checksum(arrays)})


@pytest.mark.parametrize(
    "load",
    [
        lambda folder: gn.load(write_cars(folder / "cars.csv"), target="price", seed=3),
        lambda folder: gn.load(write_cars(folder / "a.csv"), validation=write_cars(folder / "b.csv", seed=1)),
        lambda folder: gn.load("spiral", noise=20, features=("x", "sinY")),
        lambda folder: gn.load("letters"),
        lambda folder: gn.load(stored.FOLDER / "mnist", items=(0, 200)),  # as a folder of one's own
        lambda folder: gn.Dataset(np.eye(3), [[0.5, 1], [2, 3], [4, 9]]),
    ],
)
def test_a_round_trip_keeps_everything_without_the_original_files(tmp_path, load):
    experiment = gn.Experiment(load(tmp_path), optimizer="adam", learning_rate=0.01, min_error=0)
    experiment.run(2)
    experiment.reset()
    experiment.run(3)
    experiment.trainer.run(steps=1)
    experiment.name, experiment.notes = "Größe", "Two\nlines"
    experiment.save(tmp_path / "saved")
    for table in tmp_path.glob("*.csv"):
        table.unlink()
    opened, raw = gn.Experiment.open(tmp_path / "saved"), experiment.data.train.raw
    assert list(gn.Model.open(tmp_path / "saved").predict_raw(raw)) == list(experiment.model.predict_raw(raw))
    assert (opened.name, opened.notes, opened.setup) == ("Größe", "Two\nlines", experiment.setup)
    assert [run.scores for run in opened.runs] == [experiment.runs[0].scores]
    for each in (opened, experiment):
        each.run(4)
    np.testing.assert_equal(opened.trainer.state(), experiment.trainer.state())
    np.testing.assert_equal(opened.history.series(), experiment.history.series())


def test_a_file_of_the_first_format_still_opens_and_trains():
    opened = gn.Experiment.open(Path(__file__).with_name("format-1.glassnet"))
    price = opened.model.predict({"make": "Audi", "year": 2020, "km": 30_000}).outputs
    assert price == pytest.approx(41936.71, rel=1e-5) and (opened.epoch, len(opened.runs)) == (60, 1)
    opened.run(1)
    assert opened.epoch == 61 and opened.scores()["test"].r2 > 0.8


def test_a_model_opens_without_its_data():
    bare = ExperimentFile("m", to_bytes(ExperimentFile("m", penguins()).experiment(), with_data=False))
    assert bare.model().predict("penguins") == ExperimentFile("m", penguins()).model().predict("penguins")
    with pytest.raises(gn.InputError, match="damaged"):
        bare.experiment()


def test_a_run_on_other_private_data_is_not_passed_on(tmp_path):
    experiment = gn.Experiment(gn.load(write_cars(tmp_path / "secret.csv")))
    experiment.run(1)
    experiment.reset(data=gn.load("auto-mpg"))
    assert b"Volvo" not in to_bytes(experiment)
    assert [source.bundled for source in ExperimentFile("m", to_bytes(experiment)).experiment().sources] == [
        True
    ]


@settings(max_examples=300)
@given(st.data())
def test_any_changed_cut_or_added_bytes_are_refused(data):
    content = bytearray(penguins())
    start = data.draw(st.integers(0, len(content) - 1))
    end = data.draw(st.sampled_from([start, start + 1, start + 8, len(content)]))
    content[start:end] = data.draw(st.binary(max_size=1))
    try:
        ExperimentFile("m.glassnet", bytes(content))
    except gn.InputError as refusal:
        assert str(refusal).startswith(("m.glassnet is damaged", "m.glassnet has format"))
    else:  # only a change that means nothing, such as other spacing in the list of arrays
        np.testing.assert_equal(safetensors.numpy.load(bytes(content)), safetensors.numpy.load(penguins()))


def test_a_newer_file_says_to_update():
    with pytest.raises(gn.InputError, match="format 2, from a newer Glassnet"):
        ExperimentFile("m", rewritten(lambda manifest, _: manifest.update(glassnet=2, unheard_of=1)))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("runs 0 setup layers 0 neurons", 4096),
        ("runs 0 setup layers 0 neurons", 10**12),
        ("runs 0 setup layers", [{"neurons": 3}] * 1000),
        ("runs 0 setup layers 0 activation", "__import__('os')"),
        ("runs 0 options size", 10**12),
        ("runs", []),
        ("preparation matrix", [10**6, 10**6]),
        ("preparation matrix", [-2, -3]),
        ("preparation class_names", ["one"]),
        ("preparation features", ["xSquared"]),
        ("preparation fields 0 fill", 99),
        ("preparation fields 1 scale", 0),
        ("notes", None),
    ],
)
def test_a_manifest_that_lies_is_refused_before_a_network_is_built(path, value):
    def lie(manifest, arrays):
        *way, last = (int(key) if key.isdigit() else key for key in path.split())
        for key in way:
            manifest = manifest[key]
        manifest[last] = value

    with pytest.raises(gn.InputError, match="damaged"):
        ExperimentFile("m", rewritten(lie))


def test_an_oversized_manifest_and_more_data_than_the_runs_need_are_refused():
    with pytest.raises(gn.InputError, match="the limit is 20,000,000"):
        ExperimentFile("m", rewritten(lambda manifest, _: manifest.update(notes="n" * 20_000_000)))
    sources = [gn.Dataset([[n]], [[n]]).source for n in range(3)]
    extra = {f"sources/{source.hash}": np.frombuffer(pack(source), np.uint8) for source in sources}
    with pytest.raises(gn.InputError, match="damaged"):
        ExperimentFile("m", rewritten(lambda _, arrays: arrays.update(extra))).experiment()


def test_a_failed_save_leaves_the_older_file_whole(tmp_path, monkeypatch):
    (tmp_path / "m").write_bytes(penguins())

    def fill_the_disk(path, content):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(gn.InputError, match="No space left"):
        gn.Experiment(gn.load("xor")).save(tmp_path / "m")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [penguins()]
