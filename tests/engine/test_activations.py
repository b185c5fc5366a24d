"""Built-in activations and typed formulas: their values, slopes, typesetting and mistakes."""

import subprocess
import sys

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from latex2mathml.converter import convert

from glassnet import InputError, Layer
from glassnet.engine.activations import ACTIVATIONS, Activation, activation_of
from glassnet.engine.expression import OPERATIONS
from glassnet.engine.formula import FUNCTIONS, FormulaError, parse
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS

XS = np.linspace(-6, 6, 2500, dtype=np.float32)
WIDE = np.geomspace(1e-20, 80, 5000, dtype=np.float32)
TORCH = {
    "x": lambda x: x,
    "x^2 - 3*x + 1": lambda x: x**2 - 3 * x + 1,
    "-x**3 / 2^-1": lambda x: -(x**3) * 2,
    "2^x^2 / 1e9": lambda x: 2 ** (x**2) / 1e9,
    "x^11 / 1e6 + x^-1": lambda x: x**11 / 1e6 + 1 / x,
    "(x*x + 1)^(x/4)": lambda x: (x * x + 1) ** (x / 4),
    "x * tanh(softplus(x))": torch.nn.functional.mish,
    "0.5*x*(1 + tanh(sqrt(2/pi)*(x + 0.044715*x^3)))": lambda x: torch.nn.functional.gelu(
        x, approximate="tanh"
    ),
    "max(x, 0) + min(0, exp(x) - 1)": torch.nn.functional.elu,
    "x / (1 + abs(x))": torch.nn.functional.softsign,
    "log(1 + e^x) - relu(x)": lambda x: torch.log1p(x.exp()) - x.relu(),
    "sqrt(x^2 + 1) - x - 1": lambda x: (x**2 + 1).sqrt() - x - 1,
    "sin(x) * cos(2*x) / 3 / 2": lambda x: x.sin() * (2 * x).cos() / 6,
    "-x² + (x / 3)¹⁰": lambda x: -(x**2) + (x / 3) ** 10,
    " X × Sigmoid(−X) ": lambda x: x * (-x).sigmoid(),
}


def formula(text):
    return activation_of(Layer(1, text))


@pytest.mark.parametrize("text", TORCH)
def test_formula_and_its_slope_agree_with_pytorch(text):
    x = torch.tensor(XS, dtype=torch.float64, requires_grad=True)
    y = TORCH[text](x)
    y.sum().backward()
    values, slopes = formula(text).curve(XS)
    np.testing.assert_allclose(values, y.detach(), rtol=2e-5, atol=1e-5)
    np.testing.assert_allclose(slopes, x.grad, rtol=2e-5, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "exact", "atol"),
    [
        ("exp", np.exp, 0),
        ("tanh", np.tanh, 0),
        ("sigmoid", lambda x: 1 / (1 + np.exp(-x)), 0),
        ("softplus", lambda x: np.logaddexp(x, 0), 0),
        ("log", np.log, 0),
        ("sqrt", np.sqrt, 0),
        ("sin", np.sin, 3e-7),
        ("cos", np.cos, 3e-7),
    ],
)
def test_functions_are_accurate_and_handle_the_ends(name, exact, atol):
    ends = [] if name in ("sin", "cos") else [np.inf, -np.inf, 1e30, -1e30]
    xs = np.concatenate([WIDE, -WIDE, [0, np.nan, *ends]], dtype=np.float32)
    with np.errstate(all="ignore"):
        expected = exact(xs.astype(float)).astype(np.float32)
    np.testing.assert_allclose(formula(f"{name}(x)").curve(xs)[0], expected, rtol=1e-6, atol=atol)


def test_powers_follow_the_usual_conventions():
    np.testing.assert_allclose(formula("x^0.5").curve([-1, 0, 4])[0], [np.nan, 0, 2], rtol=1e-6)
    np.testing.assert_allclose(formula("x^0").curve([-1, 0, 4]), [[1, 1, 1], [0, 0, 0]])
    np.testing.assert_allclose(formula("x^1").curve([-1, 0, 4]), [[-1, 0, 4], [1, 1, 1]], rtol=1e-6)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_written_slope_is_the_derivative_of_the_rule(name):
    built_in = ACTIVATIONS[name]
    worked_out = Activation("formula", "", "", built_in.rule.replace("s *", "0.1 *"))
    np.testing.assert_allclose(built_in.curve(XS), worked_out.curve(XS), atol=1e-6)


@pytest.mark.parametrize("name", [name for name in OPERATIONS if OPERATIONS[name].meaning])
def test_displayed_meaning_is_true(name):
    spelled_out = OPERATIONS[name].meaning.replace("max", "MAX").replace("a", "x")
    np.testing.assert_allclose(formula(spelled_out).curve(XS), formula(f"{name}(x)").curve(XS), atol=1e-5)


def test_prelu_uses_the_layers_slope():
    prelu = activation_of(Layer(1, "prelu", slope=0.25))
    np.testing.assert_allclose(prelu.curve([-2, 2]), [[-0.5, 2], [0.25, 1]])
    assert prelu.expression == parse("max(x, 0) + 0.25 * min(x, 0)")


@pytest.mark.parametrize(
    ("text", "latex", "slope"),
    [
        ("x^2", "{x}^{2}", r"2 \cdot x"),
        ("1 - (x - pi)", r"1 - \left(x - \pi\right)", "-1"),
        ("(-x)^3", r"{\left(-x\right)}^{3}", r"-3 \cdot {\left(-x\right)}^{2}"),
        ("exp(x) / 2", r"\frac{e^{x}}{2}", r"e^{x} \cdot \frac{1}{2}"),
    ],
)
def test_typesetting(text, latex, slope):
    assert (formula(text).latex, formula(text).slope_latex) == (latex, slope)


def test_everything_registered_typesets():
    texts = [each.latex for table in (ACTIVATIONS, LOSSES, OPTIMIZERS) for each in table.values()]
    for text in texts + [each.slope_latex for each in ACTIVATIONS.values()]:
        assert "\\" not in convert(text)


@pytest.mark.parametrize(
    ("text", "position", "words"),
    [
        ("2x", 1, "Write \\* to multiply"),
        ("x + y", 4, "unknown name 'y'"),
        ("sin x", 4, "opening bracket after sin"),
        ("(x + 1", 6, "closing bracket, found the end"),
        ("x + 1)", 5, "found '\\)'"),
        ("max(x)", 5, "second value"),
        ("x *", 3, "found the end"),
        ("", 0, "found the end"),
        ("x * 0,5", 5, "found ','"),
        ("x * 1e99", 4, "too large"),
        ("step(x)", 0, "unknown name"),
        ("__import__('os')", 0, "expected a number"),
        ("x.real", 1, "found '.'"),
        ("3 + 4", 0, "Use x"),
        ("rellu", 0, "Unknown activation 'rellu'. Choose one of: linear"),
        ("leaky-relu", 0, "Unknown activation"),
        ("(" * 150 + "x", 100, "more than 100"),
        ("x" + " " * 300, 200, "Shorten it"),
    ],
)
def test_a_mistake_is_pointed_out(text, position, words):
    with pytest.raises(FormulaError, match=words) as caught:
        formula(text)
    assert caught.value.position == position


@pytest.mark.parametrize(
    "text", ["-" * 99 + "x", "(" * 49 + "x" + ")" * 49, "x" + "^x" * 49, "x" + "/x" * 49]
)
def test_the_largest_formulas_work(text):
    assert abs(formula(text).curve([1])[0][0]) == 1
    assert formula(text).slope_latex


@given(
    st.lists(st.sampled_from([*FUNCTIONS, *"xxx(())+-*/^,e", "2", "1e30", "0", "²", "\n", "é"]), max_size=9)
)
def test_any_text_is_a_formula_or_a_one_line_error(pieces):
    try:
        assert formula(" ".join(pieces)).curve([1.0])[0].shape == (1,)
    except InputError as error:
        assert "\n" not in str(error)


def test_settings_load_without_the_compiler():
    code = (
        "import sys, glassnet; glassnet.Layer(1, 'x^2'); glassnet.Settings(); print('numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
