"""Typesetting an Expression."""

import math

from glassnet.engine.expression import Expression

SUM, PRODUCT, POWER, ATOM = range(4)

# For each operation: its form, how tightly it holds together, and how tightly each argument must.
_FORMS = {
    "add": ("{} + {}", SUM, (SUM, SUM)),
    "sub": ("{} - {}", SUM, (SUM, PRODUCT)),
    "neg": ("-{}", SUM, (PRODUCT,)),
    "mul": (r"{} \cdot {}", PRODUCT, (PRODUCT, PRODUCT)),
    "div": (r"\frac{{{}}}{{{}}}", POWER, (SUM, SUM)),
    "pow": ("{{{}}}^{{{}}}", POWER, (ATOM, SUM)),
    "exp": ("e^{{{}}}", POWER, (SUM,)),
    "sqrt": (r"\sqrt{{{}}}", POWER, (SUM,)),
    "abs": (r"\left|{}\right|", ATOM, (SUM,)),
    "sigmoid": (r"\sigma({})", ATOM, (SUM,)),
    "positive": (r"[{} > 0]", ATOM, (SUM,)),
    "step": (r"[{} \geq 0]", ATOM, (SUM,)),
}


def to_latex(expression: Expression, at_least: int = SUM) -> str:
    """In brackets if it holds together less tightly than `at_least`."""
    text, tightness = _typeset(expression)
    return rf"\left({text}\right)" if tightness < at_least else text


def _typeset(expression: Expression) -> tuple[str, int]:
    op, args = expression.op, expression.args
    if op == "number":
        return _number(expression.value)
    if not args:
        return op, ATOM
    if op not in _FORMS:
        return rf"\mathrm{{{op}}}({', '.join(map(to_latex, args))})", ATOM
    form, tightness, needs = _FORMS[op]
    return form.format(*map(to_latex, args, needs)), tightness


def _number(value: float) -> tuple[str, int]:
    digits, _, exponent = f"{value:.7g}".partition("e")
    if exponent:
        return rf"{digits} \cdot 10^{{{int(exponent)}}}", SUM if value < 0 else PRODUCT
    return {math.pi: r"\pi", math.e: "e"}.get(value, digits), SUM if value < 0 else ATOM
