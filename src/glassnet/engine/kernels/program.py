"""Typed formulas as programs that compiled code interprets, so that a new formula compiles nothing.

An instruction is (operation, target, first, second), the last three being registers. A register holds BLOCK
floats, so one instruction does enough work to hide the cost of reading it.
"""

import numpy as np

from glassnet.engine.expression import OPERATIONS, Expression, number
from glassnet.engine.kernels import matrix
from glassnet.engine.kernels.compiler import emitted, kernel
from glassnet.engine.kernels.emit import FLOAT_BYTES, LANES, cases, load, loop, store
from glassnet.engine.kernels.layout import Program
from glassnet.engine.kernels.matrix import Floats, address_of, copy, read_integer

BLOCK = 128
REGISTER_BYTES = BLOCK * FLOAT_BYTES


def assemble(expression: Expression) -> tuple[Program, list[Floats]]:
    """The program, and the memory that it points to. Register 0 holds x; the last target is the result."""
    registers = {Expression("x"): 0}
    instructions: list[int] = []

    def register_of(node: Expression) -> int:
        if node.op == "pow" and node.args[1] in map(number, range(2, 9)):  # products are exact and quick
            base, lower = node.args[0], number(node.args[1].value - 1)
            node = Expression("mul", (base, base if lower.value == 1 else Expression("pow", (base, lower))))
        if node not in registers:
            sources = [register_of(arg) for arg in node.args]
            registers[node] = len(registers)
            if sources:
                instructions.extend(
                    [list(OPERATIONS).index(node.op), registers[node], sources[0], sources[-1]]
                )
        return registers[node]

    register_of(expression if expression.args else Expression("mul", (expression, number(1))))
    listing, values = matrix.allocate(2 * len(instructions)), matrix.allocate(len(registers) * BLOCK)
    listing.view(np.int64)[:] = instructions
    with np.errstate(over="ignore"):  # a slope too large for float32 is infinite, and training says so
        values[:] = np.repeat([node.value for node in registers], BLOCK)
    return Program(address_of(listing), len(instructions) // 4, address_of(values)), [listing, values]


@emitted
def _operate(operation: int, target: int, first: int, second: int, count: int) -> None:
    operations = list(OPERATIONS.values())
    for chosen in cases(operation, range(len(operations))):
        sources = (first, second)[: len(operations[chosen].slopes)]
        for i in loop(0, count, LANES):
            store(target, i, operations[chosen].compute(*[load(source, i) for source in sources]))


@kernel
def interpret(program: Program, x: int, count: int) -> int:
    """Run on up to BLOCK floats at address `x`, and return the address of the results."""
    registers, listing = program.registers, program.instructions
    target = registers
    copy(registers, x, count)
    for at in range(0, 4 * program.length, 4):
        target = registers + read_integer(listing, at + 1) * REGISTER_BYTES
        first = registers + read_integer(listing, at + 2) * REGISTER_BYTES
        second = registers + read_integer(listing, at + 3) * REGISTER_BYTES
        _operate(read_integer(listing, at), target, first, second, count)
    return target
