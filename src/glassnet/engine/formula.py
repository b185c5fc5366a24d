"""Reading a typed formula, such as `x * sigmoid(x)`, into an Expression. The text is never run as Python."""

import math
import re
from collections.abc import Collection
from functools import lru_cache
from typing import NoReturn

from glassnet.engine.expression import OPERATIONS, Expression, number
from glassnet.errors import InputError

MAX_CHARACTERS = 200
MAX_TOKENS = 100
LARGEST_NUMBER = 1e30
FUNCTIONS = ("exp", "log", "sqrt", "abs", "sin", "cos", "tanh", "sigmoid", "relu", "softplus", "min", "max")
CONSTANTS = {"pi": math.pi, "e": math.e}

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(rf"{_NUMBER}|[A-Za-z_]+|\*\*|[{_RAISED}]+|\S")
_SPELLINGS = {"**": "^", "−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "π": "pi", "ln": "log"}


class FormulaError(InputError):
    """A mistake in a formula. `position` counts characters from 0."""

    def __init__(self, message: str, position: int = 0) -> None:
        super().__init__(message)
        self.position = position


def parse(text: str) -> Expression:
    """A user's formula in x."""
    if len(text) > MAX_CHARACTERS:
        message = f"The formula has {len(text)} characters. Shorten it to {MAX_CHARACTERS}."
        raise FormulaError(message, MAX_CHARACTERS)
    expression = _Parser(text, ("x",), FUNCTIONS).formula()
    if not expression.uses("x"):
        raise FormulaError(
            f"The formula {text!r} ignores the weighted sum. Use x in it, as in x * sigmoid(x)."
        )
    return expression


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Expression:
    """A formula of the engine's own, or one already checked. It may use every operation and more variables."""
    return _Parser(text, ("x", "y", "s", "a", "b"), OPERATIONS).formula()


def _plain(written: str) -> list[str]:
    """The tokens that something stands for: × is *, and ² is ^ 2."""
    if written[0] in _RAISED:
        return ["^", "".join(str(_RAISED.index(digit)) for digit in written)]
    return [_SPELLINGS.get(written.lower(), written.lower())]


class _Parser:
    """Recursive descent: one method for each level of precedence, loosest first."""

    def __init__(self, text: str, variables: Collection[str], functions: Collection[str]) -> None:
        self.text, self.variables, self.functions = text, variables, functions
        found = [(token, match.start()) for match in _TOKEN.finditer(text) for token in _plain(match.group())]
        self.tokens = [token for token, _ in found] + [""]
        self.positions = [position for _, position in found] + [len(text)]
        self.at = 0

    def fail(self, problem: str) -> NoReturn:
        position = self.positions[self.at]
        raise FormulaError(f"In the formula {self.text!r}, at character {position + 1}: {problem}.", position)

    def take(self, *wanted: str) -> str:
        """Move past the next token and return it, if it is one of those wanted."""
        if self.tokens[self.at] not in wanted:
            return ""
        self.at += 1
        return self.tokens[self.at - 1]

    def expect(self, wanted: str, description: str) -> None:
        found = self.tokens[self.at]
        if found != wanted:
            hint = ". Write * to multiply" if wanted != "(" and (found[:1].isalnum() or found == "(") else ""
            self.fail(f"expected {description}, found {repr(found) if found else 'the end'}{hint}")
        self.at += 1

    def formula(self) -> Expression:
        if len(self.tokens) > MAX_TOKENS + 1:
            self.at = MAX_TOKENS
            self.fail(f"it has more than {MAX_TOKENS} numbers, names and signs. Shorten it")
        whole = self.sum()
        self.expect("", "+, -, *, / or ^")
        return whole

    def sum(self) -> Expression:
        left = self.product()
        while sign := self.take("+", "-"):
            left = Expression("add" if sign == "+" else "sub", (left, self.product()))
        return left

    def product(self) -> Expression:
        left = self.power()
        while sign := self.take("*", "/"):
            left = Expression("mul" if sign == "*" else "div", (left, self.power()))
        return left

    def power(self) -> Expression:
        if sign := self.take("+", "-"):
            return self.power() if sign == "+" else Expression("neg", (self.power(),))
        base = self.atom()
        return Expression("pow", (base, self.power())) if self.take("^") else base

    def atom(self) -> Expression:
        token = self.tokens[self.at]
        if self.take("("):
            inner = self.sum()
            self.expect(")", "a closing bracket")
            return inner
        if self.take(*self.functions):
            return self.call(token)
        if self.take(*self.variables):
            return Expression(token)
        if self.take(*CONSTANTS):
            return number(CONSTANTS[token])
        if re.fullmatch(_NUMBER, token):
            if float(token) > LARGEST_NUMBER:
                self.fail(f"{token} is too large. Use a number up to {LARGEST_NUMBER:g}")
            return number(float(self.take(token)))
        if token.isalpha():
            self.fail(f"unknown name {token!r}. Use x, pi, e or one of {', '.join(FUNCTIONS)}")
        self.fail(f"expected a number, x or a function, found {repr(token) if token else 'the end'}")

    def call(self, name: str) -> Expression:
        self.expect("(", f"an opening bracket after {name}")
        args = [self.sum()]
        if len(OPERATIONS[name].slopes) == 2:
            self.expect(",", f"a comma and a second value for {name}")
            args.append(self.sum())
        self.expect(")", "a closing bracket")
        return Expression(name, tuple(args))
