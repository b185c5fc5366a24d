import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import glassnet as gn
from glassnet.data import downloads
from glassnet.data.bundled import BUNDLED
from glassnet.engine.optimizers import OPTIMIZERS
from tests.samples import strict_json, write_cars, write_hostile


@pytest.fixture(autouse=True)
def in_a_folder_with_cars(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_cars(tmp_path / "cars.csv")


@pytest.fixture
def train(glassnet):
    def run(line, status=0):
        found, output, error = glassnet("train", *line.split(), "--json")
        assert found == status, error
        return strict_json(output)

    return run


def weights(file):
    return gn.Model.open(file).network.get_parameters()


def test_datasets_lists_every_bundled_name(glassnet):
    assert [line.split()[0] for line in glassnet("datasets")[1].splitlines()] == list(BUNDLED)
    assert [row["name"] for row in strict_json(glassnet("datasets", "--json")[1])] == list(BUNDLED)


def test_the_json_of_classification_and_of_regression(train):
    result = train("xor")
    assert list(result) == ["stopped", "epochs", "seconds", "notes", "train", "validation", "test"]
    assert result["train"] == {"items": 4, "loss": pytest.approx(0, abs=0.01), "accuracy": 1}
    assert (result["stopped"], result["validation"], result["test"]) == ("min-error", None, None)
    result = train("cars.csv --target price")
    assert list(result["test"]) == ["items", "loss", "accuracy", "mse", "r2"]
    assert result["test"]["accuracy"] is None and result["test"]["r2"] > 0.95 and result["test"]["mse"] > 1000
    assert result["stopped"] == "no-improvement" and any("10 gaps" in note for note in result["notes"])


def test_the_score_stands_beside_guessing_and_notes_go_to_standard_error(glassnet):
    _, output, error = glassnet("train", "penguins")
    assert output.splitlines()[2].split()[-4:] == ["100.0%", "right", "44.0%", "right"]
    assert "species" in error and "species" not in output


def test_the_options_reach_the_experiment(train):
    train(
        "mnist --items 100:300 --hidden 6,5 --activation x*sigmoid(x) --output-activation sigmoid --loss bce "
        "--optimizer rmsprop --learning-rate 0.002 --momentum 0.5 --batch-size 7 --l1 1e-5 --l2 1e-4 "
        "--min-error 1e-9 --epochs 2 --seed 3 --out m"
    )
    saved = gn.Experiment.open("m")
    hidden = [gn.Layer(neurons, "x*sigmoid(x)") for neurons in (6, 5)]
    assert saved.setup.layers == (*hidden, gn.Layer(10, "sigmoid"))
    assert saved.setup.settings == gn.Settings("rmsprop", "bce", 0.002, 0.5, 7, True, 3, 1e-5, 1e-4, 1e-9)
    assert (saved.epoch, saved.data.train.rows.tolist()) == (2, list(range(100, 300)))


@pytest.mark.parametrize("data", ["circle", "cars.csv"])
def test_the_seed_seeds_the_data_and_the_network(train, data):
    for name, seed in zip("abc", (1, 1, 2), strict=True):
        train(f"{data} --epochs 0 --seed {seed} --out {name}")
    a, b, c = (gn.Experiment.open(name).data.train.inputs for name in "abc")
    assert np.array_equal(a, b) and np.array_equal(weights("a"), weights("b"))
    assert not np.array_equal(a, c) and not np.array_equal(weights("a"), weights("c"))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("data", ["spiral", "cars.csv --target price --items 0:100"])
def test_fifty_and_fifty_epochs_equal_a_hundred(train, data, optimizer):
    options = f"{data} --optimizer {optimizer} --learning-rate 0.003 --seed 4"
    whole = train(f"{options} --epochs 100 --out whole")
    train(f"{options} --epochs 50 --out half")
    for repeated in (options, data.split()[0], ""):
        result = train(f"{repeated} --resume half --epochs 50 --out both")
        assert np.array_equal(weights("both"), weights("whole"))
        assert (result["epochs"], result["test"], result["notes"]) == (100, whole["test"], [])


def test_a_run_that_reached_its_minimum_error_resumes_only_when_told_to(train):
    first = train("xor --epochs 500 --out m")
    again = train("xor --epochs 500 --resume m")
    assert (again["epochs"], again["train"]) == (first["epochs"], first["train"])
    assert "--min-error 0" in again["notes"][0]
    assert train("xor --epochs 5 --resume m --min-error 0")["epochs"] == first["epochs"] + 5


def test_resuming_a_table_never_ends_worse_than_it_began(train):
    first = train("cars.csv --target price --out m")
    again = train("--resume m --learning-rate 0.5")
    assert (again["stopped"], again["validation"]) == ("no-improvement", first["validation"])
    assert again["notes"][0].startswith("The learning rate is now 0.5")


def test_resuming_on_other_items_of_the_same_kind_keeps_the_weights_and_says_so(train):
    train("mnist --items 0:300 --hidden 8 --epochs 1 --out a")
    result = train("mnist --items 300:500 --resume a --epochs 0 --out b")
    assert result["train"]["items"] == 200 and "The data differs" in result["notes"][0]
    assert np.array_equal(weights("a"), weights("b"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--hidden 3", "--hidden asks for other layers"),
        ("--activation sin", "--activation asks for other layers"),
        ("--seed 1", "has the seed 0"),
        ("--target year", "another target"),
        ("other.csv", "another scaling"),
        ("xor", "another target"),
    ],
)
def test_resuming_refuses_what_the_weights_do_not_fit(glassnet, train, line, words):
    write_cars(Path("other.csv"), seed=1)
    train("cars.csv --target price --epochs 1 --out m")
    status, output, error = glassnet("train", "--resume", "m", *line.split())
    assert (status, output, error.count("\n")) == (2, "", 1) and words in error


def test_divergence_has_status_1_strict_json_and_spares_the_resumed_file(train):
    wild = "--optimizer sgd --learning-rate 3 --batch-size 1"
    result = train(f"reg-plane {wild} --out last", status=1)
    assert result["stopped"] == "diverged" and "learning rate" in result["notes"][-1]
    assert np.isfinite(weights("last")).all()
    train("reg-plane --epochs 3 --out good")
    before = Path("good").read_bytes()
    train(f"--resume good {wild} --out good", status=1)
    assert Path("good").read_bytes() == before


def test_a_perceptron_that_has_learnt_stops_under_a_public_name(train):
    result = train("or --hidden none --output-activation step --min-error 0")
    assert (result["stopped"], result["train"]["accuracy"]) == ("no-improvement", 1)


def test_ctrl_c_stops_and_saves_a_run_that_resumes_exactly(train, monkeypatch):
    advance, handler = gn.Experiment.advance, signal.getsignal(signal.SIGINT)

    def interrupted(experiment, until, **options):
        if experiment.trainer.steps:
            signal.raise_signal(signal.SIGINT)
        return advance(experiment, until, steps=30, **options)

    with monkeypatch.context() as patch:
        patch.setattr(gn.Experiment, "advance", interrupted)
        result = train("circle --epochs 1000 --out cut")
    assert (result["stopped"], result["epochs"]) == ("interrupted", 1)
    assert signal.getsignal(signal.SIGINT) is handler
    train("--resume cut --epochs 9 --out both")
    train("circle --epochs 10 --out whole")
    assert np.array_equal(weights("both"), weights("whole"))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("train", "DATA"),
        ("trian xor", "trian"),
        ("train spirall", "Did you mean spiral?"),
        ("train xor extra", "extra"),
        ("train xor --epoch 3", "--epochs"),
        ("train xor --epochs", "--epochs"),
        ("train xor --epochs ten", "'ten'"),
        ("train xor --epochs -1", "-1"),
        ("train xor --epochs 99999999999999999999", "epochs"),
        ("train xor --hidden 8;8", "8;8"),
        ("train xor --hidden 4,0", "neurons is 0"),
        ("train xor --hidden 4096,4096,4096", "Shrink"),
        ("train xor --activation rellu", "rellu"),
        ("train xor --activation step", "one neuron"),
        ("train xor --optimizer adamw", "adamw"),
        ("train xor --loss sce --output-activation tanh", "softmax"),
        ("train xor --learning-rate nan", "nan"),
        ("train xor --seed -1", "-1"),
        ("train xor --items 5", "0:5000"),
        ("train xor --items 0:9", "4 training items"),
        ("train xor --items 3:1", "larger than the start"),
        ("train xor --preset 2", "Choose one of: 1 (Recommended)"),
        ("train cars.csv --preset 1", "has no preset"),
        ("train xor --validation dice", "9 inputs"),
        ("train cars.csv --target prize", "prize"),
        ("train cars.csv --task clustering", "clustering"),
        ("train numbers-validation", "validation set"),
        ("train xor --resume cars.csv", "not a Glassnet experiment file"),
        ("train xor --resume missing", "missing"),
        ("train xor --out missing/m", "Cannot write"),
        ("train xor --out cars.csv/m", "Cannot write"),
        ("train xor --out .", "folder"),
        ("train cars.csv --out ./cars.csv", "being read"),
        ("train \x1b[2J[red]", "[red]"),
        ("train xor --\x1b[2J", "No such option"),
        (f"train {'n' * 300}", "nnn"),
        ("evaluate", "MODEL"),
        ("predict m", "FILE"),
        ("export m m.txt", ".onnx or .py"),
    ],
)
def test_bad_input_gets_one_line_and_status_2(glassnet, line, words):
    status, output, error = glassnet(*line.split())
    assert (status, output) == (2, "") and words in error
    assert error.endswith("\n") and error[:-1].isprintable()
    assert list(Path().iterdir()) == [Path("cars.csv")]


def test_names_in_a_file_are_shown_and_not_obeyed(glassnet, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")  # so that the progress bar is drawn
    table = write_hostile(Path("[red]a.csv"))
    shown = glassnet("train", table, "--out", "m")[1:] + glassnet("predict", "m", table)[1:]
    assert "Reading [red]a.csv" in shown[1] and "[bold]" in shown[2]
    assert not any("\x9b" in text or "\u202e" in text for text in shown)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("xor --optimizer adam", "the preset's"),
        ("penguins --momentum 0.5", "--momentum does nothing"),
        ("xor --hidden none --activation relu", "--activation does nothing"),
        ("auto-mpg --output-activation sigmoid", "linear output"),
    ],
)
def test_doubtful_options_get_a_note(train, line, words):
    assert any(words in note for note in train(f"{line} --epochs 1")["notes"])


def test_a_download_shows_its_progress(glassnet, monkeypatch, tmp_path):
    def break_off_halfway(name, progress):
        progress(0.5)
        raise gn.InputError("The line broke.")

    monkeypatch.setattr(downloads, "download", break_off_halfway)
    monkeypatch.setenv("GLASSNET_DOWNLOADS", str(tmp_path))
    monkeypatch.setenv("FORCE_COLOR", "1")
    status, _, error = glassnet("train", "fashion-mnist")
    assert (
        status == 2 and error.count("Downloading fashion-mnist") > 1 and error.endswith("The line broke.\n")
    )


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, file names are always text")
def test_a_file_name_in_another_encoding_can_be_saved(train):
    train(f"{write_cars(Path(os.fsdecode(bytes([0xFC]))))} --epochs 1 --out m")
    assert gn.Experiment.open("m").name == "?"


def test_help_loads_none_of_the_slow_libraries():
    program = "import sys, atexit, glassnet.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    environment = os.environ | {"PYTHONPATH": str(Path(gn.__path__[0]).parent)}
    command = [sys.executable, "-c", program, "train", "--help"]
    words = subprocess.run(command, env=environment, capture_output=True, check=True).stdout.split()
    assert b"--resume" in words and not {b"numpy", b"numba", b"nicegui", b"sqlalchemy"} & set(words)


@pytest.mark.parametrize("preset", ["2", "from scratch"])
def test_another_preset_is_chosen_by_number_or_name(glassnet, preset):
    status, _, error = glassnet("train", "mnist", "--preset", preset, "--items", "0:10", "--epochs", 1)
    assert status == 0 and "784 inputs - 70 sigmoid - 35 sigmoid - 10 sigmoid" in error
    assert "sgd at" in error and "batch 1\n" in error
