"""Symbols and numbers in LaTeX, and formulas with numbers in place of their letters."""

import math
import re

import numpy as np

from glassnet.engine.expression import Expression
from glassnet.engine.latex import to_latex
from glassnet.engine.network import Network
from glassnet.insight.weights import Weight

DECIMALS, FEWEST_DIGITS, MOST_DIGITS = 6, 4, 7
_TOKEN = re.compile(r"\\[a-zA-Z]+|[a-zA-Z](?:_k)?|[\d.]+|\S")
_OPENS_FACTOR = ("(", r"\left", r"\frac", r"\log", r"\mathrm")


def figure(value: float) -> str:
    """Six decimals and at least four significant digits. A round number stays short."""
    value = float(value) + 0.0
    if not math.isfinite(value):
        return r"\text{undefined}" if math.isnan(value) else "-" * (value < 0) + r"\infty"
    if abs(value) < 1e7 and np.float32(short := f"{value:.4g}") == np.float32(value) and "e" not in short:
        return short
    digits, _, exponent = f"{value:.{FEWEST_DIGITS - 1}e}".partition("e")
    power = int(exponent)
    if not -6 <= power < MOST_DIGITS:
        return rf"{digits.removesuffix('.000')} \cdot 10^{{{power}}}"
    decimals = min(max(DECIMALS, FEWEST_DIGITS - 1 - power), MOST_DIGITS - 1 - power)
    return f"{value:.{decimals}f}"


def factor(value: float) -> str:
    """A figure that can follow a sign or carry a power."""
    text = figure(value)
    return f"({{{text}}})" if text.startswith("-") or r"\cdot" in text else text


def fill(formula: str, **values: float) -> str:
    """`fill(r"w - \\eta g", w=1, eta=0.1, g=-2)` gives `1 - 0.1 · (-2)`."""
    tokens, filled, after_factor = _TOKEN.findall(formula), [], False
    for before, token, following in zip(["(", *tokens], tokens, [*tokens[1:], ""], strict=False):
        value = values.get(token.lstrip("\\"))
        if after_factor and (value is not None or token in _OPENS_FACTOR):
            filled.append(r"\cdot")
        if value is None:
            filled.append(token + r"\," * (token == r"\log"))
        else:
            leads = before in "({" and following != "^"
            filled.append(f"{{{figure(value) if leads else factor(value)}}}")
        after_factor = value is not None or token in ")}" or token[0].isdigit()
    return " ".join(filled)


def fill_tree(tree: Expression, **values: float) -> str:
    """The same for an activation's rule or slope."""
    figures = {name: Expression(f"{{{factor(value)}}}") for name, value in values.items()}
    if len(tree.args) == 1 and tree.args[0].op in values and tree.op != "neg":
        figures = {
            name: Expression(f"{{{figure(value)}}}") for name, value in values.items()
        }  # σ(-3), not σ((-3))
    return to_latex(tree.substitute(**figures))


def indexed(letter: str, layer: int, *indices: int) -> str:
    """On screen, layers and neurons count from 1."""
    return rf"{letter}^{{({layer + 1})}}_{{{','.join(str(index + 1) for index in indices)}}}"


def weight_symbol(weight: Weight) -> str:
    layer, source, neuron = weight
    return indexed("b", layer, neuron) if weight.is_bias else indexed("w", layer, source, neuron)


def output_symbol(net: Network, layer: int, neuron: int) -> str:
    """x for the inputs (layer -1), a for a hidden neuron and y for an output."""
    if 0 <= layer < len(net.layers) - 1:
        return indexed("a", layer, neuron)
    return f"{'x' if layer < 0 else 'y'}_{{{neuron + 1}}}"


def partial(top: str, bottom: str) -> str:
    return rf"\frac{{\partial {top}}}{{\partial {bottom}}}"
