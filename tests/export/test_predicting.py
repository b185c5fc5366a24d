"""ONNX and the NumPy script against the engine: three implementations that share no arithmetic."""

import ast
import json

import numpy as np
import onnx
import onnxruntime
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet as gn
from glassnet.data.features import FEATURES
from glassnet.data.tables import Table, raw_rows
from glassnet.engine.activations import ACTIVATIONS
from glassnet.engine.formula import FUNCTIONS, parse
from glassnet.experiment.setup import Setup
from glassnet.export.numpy_code import numpy_script
from glassnet.export.onnx_file import to_onnx
from glassnet.export.python_text import Dialect
from tests.samples import HOSTILE, write_cars, write_hostile

FORMULAS = [
    *(f"{name}(x, 0.3)" if name in ("min", "max") else f"{name}(x * x / 9 + 0.5) - 1" for name in FUNCTIONS),
    "x",
    "x^3 / 9 - -x",
    "2^-x - (x - 1)^2 / (3 * pi)",
    "x / sigmoid(x / 4) * sqrt(2)",
    "min(x, 1 / 0)",
]


def run_script(model):
    names = {}
    exec(numpy_script(model).encode(), names)
    return names


def run_onnx(model, raw):
    content = to_onnx(model)
    onnx.checker.check_model(content, full_check=True)
    return onnxruntime.InferenceSession(content).run(["outputs"], {"inputs": np.float32(raw)})[0]


def assert_exports_agree(model, rows, relative=0):
    expected, script = model.predict(rows), run_script(model)
    raw = raw_rows(model.preparation, rows)[0]
    assert np.isfinite(expected.outputs).all() and expected.outputs.std() > 0
    with np.errstate(divide="ignore"):
        for outputs in (run_onnx(model, raw), script["predict"](rows)):
            np.testing.assert_allclose(outputs, expected.outputs, rtol=relative, atol=1e-5)
    if expected.class_names:
        assert script["classify"](rows) == expected.labels


def with_layers(*layers):
    inputs = np.random.default_rng(0).normal(size=(50, 3)).astype(np.float32)
    inputs[0] = 0
    data = gn.Dataset(inputs, inputs[:, : layers[-1].neurons])
    return gn.Experiment(data, Setup(layers=layers, init=gn.Init(biases=(-0.3, 0.3)))).model, inputs


@pytest.mark.parametrize("activation", [*ACTIVATIONS, *FORMULAS])
def test_every_activation_and_every_function_of_a_formula(activation):
    hidden = [gn.Layer(5, activation, slope=0.25), gn.Layer(2, "linear")]
    assert_exports_agree(
        *with_layers(*([gn.Layer(1, "step", bias=False)] if activation == "step" else hidden))
    )


def test_layers_whose_activations_share_a_name():
    layers = [gn.Layer(4, "prelu", slope=slope) for slope in (0.1, -0.5, 0.1)]
    assert_exports_agree(*with_layers(*layers, gn.Layer(3, "x * x", bias=False), gn.Layer(2, "x + 1")))


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("circle", {"features": tuple(FEATURES)}),
        ("height-weight", {"scaling": "standardise", "features": ("xTimesY", "sinY")}),
        ("height-weight", {}),
        ("wave", {}),
        ("dice", {}),
        ("mnist", {"items": (0, 200)}),
    ],
)
def test_points_features_grids_and_images(name, options):
    experiment = gn.Experiment(gn.load(name, **options))
    experiment.run(5)
    assert_exports_agree(experiment.model, experiment.data.train.raw[:50].astype(np.float32))


@pytest.mark.parametrize("target", ["price", "make"])
def test_a_table_with_categories_and_gaps_in_the_users_units(tmp_path, target):
    experiment = gn.Experiment(gn.load(write_cars(tmp_path / "cars.csv"), target=target))
    experiment.run(30)
    cars = [
        ("Audi", 2020, 40_000, 9000),
        ("volvo", None, 30_000, None),
        ("N/A", 2011, "?", np.nan),
        ("Kia", 2015, 9, 5),
    ]
    rows = [dict(zip(("make", "year", "price", "km"), car, strict=True)) for car in cars]
    assert_exports_agree(experiment.model, rows, relative=1e-5 * (target == "price"))


def test_yes_and_no_in_pythons_spellings():
    rows = [("garden", "size", "price"), *((["yes", "no"][n % 2], n / 3, n * 1.5) for n in range(20))]
    model = gn.Experiment(gn.load(Table.from_rows("flats", rows))).model
    assert_exports_agree(model, [[True, 2], [False, 2], [1, 2], ["N", 2], ["Yes", 2]], relative=1e-5)


def test_names_stay_text_and_reach_the_metadata(tmp_path):
    model = gn.Experiment(gn.load(write_hostile(tmp_path / "odd.csv"))).model
    assert_exports_agree(model, [[1, HOSTILE], [5, "b"]])
    metadata = {
        entry.key: json.loads(entry.value) for entry in onnx.load_from_string(to_onnx(model)).metadata_props
    }
    assert set(metadata["class_names"]) == set(run_script(model)["CLASS_NAMES"]) == {HOSTILE, "=1+1", "c"}
    assert metadata["input_names"] == [HOSTILE, "kind"]
    assert metadata["category_codes"] == {"kind": {HOSTILE: 0, "b": 1}}


def test_the_script_holds_the_weights_exactly_and_a_brief_one_leaves_most_out():
    model = gn.Experiment(gn.load("mnist")).model
    assert np.array_equal(run_script(model)["W1"], model.network.weights[0])
    brief = numpy_script(model, brief=True)
    assert len(brief) < 5000 and "all 784 x" in brief and "glassnet" not in brief


formulas = st.recursive(
    st.sampled_from(["x", "(x + 2)"]),
    lambda inner: (
        st.builds("(-{})".format, inner)
        | st.builds("({} {} {})".format, inner, st.sampled_from("+-*/^"), inner | st.just("2.5"))
    ),
    max_leaves=6,
)


@given(formulas)
def test_python_reads_a_written_formula_as_it_was_typed(text):
    def tree(code):
        return ast.dump(ast.parse(code))

    assert tree(Dialect("np", {}, "{}").write(parse(text))) == tree(text.replace("^", "**"))
