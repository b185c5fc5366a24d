"""Numbers that write machine code when you calculate with them.

A `Vector` stands for LANES float32 values. `a * b + c` on vectors computes nothing: it adds one instruction
to the function being compiled. So a rule written in plain Python becomes vector code, and a Python loop
over a list of vectors becomes unrolled code. The vectors are LLVM's generic ones, which it fits to any CPU.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Self

from llvmlite import binding, ir

_CPU_FEATURES = os.environ.get("NUMBA_CPU_FEATURES", binding.get_host_cpu_features().flatten())
LANES = 16 if "+avx512f" in _CPU_FEATURES else 8
HALVINGS = tuple(
    2**power for power in range(LANES.bit_length() - 1)
)  # 1, 2, 4 and so on, up to half the lanes
FLOAT_BYTES = 4
FLOAT, INT, INT32 = ir.FloatType(), ir.IntType(64), ir.IntType(32)
FLOATS, INTS = ir.VectorType(FLOAT, LANES), ir.VectorType(INT32, LANES)

_builder: ContextVar[Any] = ContextVar("builder")


@contextmanager
def writing_with(builder: Any) -> Iterator[None]:
    """Send the instructions of a block to an LLVM builder."""
    token = _builder.set(builder)
    try:
        yield
    finally:
        _builder.reset(token)


def code() -> Any:
    """The LLVM builder of the function being compiled."""
    return _builder.get()


def call(name: str, returns: Any, *arguments: Any) -> Any:
    """Call a function by its linker name."""
    module = code().module
    kind = ir.FunctionType(returns, [argument.type for argument in arguments])
    return code().call(module.globals.get(name) or ir.Function(module, kind, name), arguments)


def _operator(instruction: str, swapped: bool = False, **options: Any) -> Any:
    def apply(self: Any, other: Any) -> Any:
        operands = [self.ir, self.of(other).ir]
        return type(self)(getattr(code(), instruction)(*operands[:: -1 if swapped else 1], **options))

    return apply


class Integer:
    """A 64-bit whole number: a size, an index or an address. Annotations call it `int`, as callers see it."""

    def __init__(self, value: Any) -> None:
        self.ir = value

    @classmethod
    def of(cls, value: Any) -> "Integer":
        return value if isinstance(value, Integer) else cls(INT(value))

    __add__ = __radd__ = _operator("add")
    __mul__ = __rmul__ = _operator("mul")
    __sub__ = _operator("sub")
    __and__ = _operator("and_")
    __or__ = _operator("or_")
    __lshift__ = _operator("shl")


class Vector:
    """LANES float32 values. Comparing gives a vector of truths, for `where`."""

    def __init__(self, value: Any) -> None:
        self.ir = value

    @classmethod
    def of(cls, value: "Vector | float") -> "Vector":
        return value if isinstance(value, Vector) else cls(FLOATS([float(value)] * LANES))

    # "contract" lets a multiplication and an addition fuse. No other fast-math: NaN must stay NaN.
    __add__ = __radd__ = _operator("fadd", flags=["contract"])
    __mul__ = __rmul__ = _operator("fmul", flags=["contract"])
    __sub__ = _operator("fsub", flags=["contract"])
    __rsub__ = _operator("fsub", swapped=True, flags=["contract"])
    __truediv__ = _operator("fdiv")
    __rtruediv__ = _operator("fdiv", swapped=True)
    __or__ = _operator("or_")

    def __neg__(self) -> Self:
        return type(self)(code().fneg(self.ir))

    def __abs__(self) -> Self:
        return type(self)(call(f"llvm.fabs.v{LANES}f32", FLOATS, self.ir))

    def __lt__(self, other: "Vector | float") -> "Vector":
        return Vector(code().fcmp_ordered("<", self.ir, self.of(other).ir))

    def __gt__(self, other: "Vector | float") -> "Vector":
        return Vector(code().fcmp_ordered(">", self.ir, self.of(other).ir))

    def differs(self, other: "Vector | float") -> "Vector":
        """True where the values are unequal or NaN."""
        return Vector(code().fcmp_unordered("!=", self.ir, self.of(other).ir))


class Variable:
    """A vector or integer that changes inside a loop. LLVM keeps it in a register."""

    def __init__(self, first: Any) -> None:
        with code().goto_block(code().function.entry_basic_block):
            code().position_at_start(code().block)
            self._slot = code().alloca(first.ir.type)
        self._kind = type(first)
        self.value = first

    @property
    def value(self) -> Any:
        return self._kind(code().load(self._slot))

    @value.setter
    def value(self, new: Any) -> None:
        code().store(new.ir, self._slot)


def where(condition: Vector, yes: Vector | float, no: Vector | float) -> Vector:
    return Vector(code().select(condition.ir, Vector.of(yes).ir, Vector.of(no).ir))


def smaller(first: int, second: int) -> Any:
    return Integer(call("llvm.smin.i64", INT, Integer.of(first).ir, Integer.of(second).ir))


def shuffle(first: Vector, second: Vector, lanes: Sequence[int]) -> Vector:
    """Pick lanes by number, those of the second vector counting on from the first."""
    return Vector(code().shuffle_vector(first.ir, second.ir, INTS(list(lanes))))


def spread(scalar: Any) -> Vector:
    """One LLVM value in every lane."""
    one = Vector(code().insert_element(ir.VectorType(scalar.type, LANES)(ir.Undefined), scalar, INT32(0)))
    return shuffle(one, one, [0] * LANES)


def as_vector(whole: int) -> Vector:
    return spread(code().sitofp(Integer.of(whole).ir, FLOAT))


def first_lanes(count: int) -> Vector:
    """True in the first `count` lanes."""
    limit = spread(code().trunc(Integer.of(count).ir, INT32))
    return Vector(code().icmp_signed("<", INTS(list(range(LANES))), limit.ir))


def as_bits(truths: Vector) -> Any:
    """A vector of truths as the low bits of an integer."""
    return Integer(code().zext(code().bitcast(truths.ir, ir.IntType(LANES)), INT))


def pointer(address: int, index: int = 0, element: Any = FLOAT) -> Any:
    """Where element number `index` of an array lies."""
    start = code().inttoptr(Integer.of(address).ir, element.as_pointer())
    return code().gep(start, [Integer.of(index).ir])


def load(address: int, index: int) -> Vector:
    """A vector of floats from `index` on."""
    return Vector(code().load(code().bitcast(pointer(address, index), FLOATS.as_pointer()), align=1))


def load_one(address: int, index: int) -> Vector:
    """One float, in every lane."""
    return spread(code().load(pointer(address, index), align=1))


def load_some(address: int, index: int, count: int) -> Vector:
    """Up to `count` floats, then zeros. Memory past them is not touched."""
    source, wanted = pointer(address, index), first_lanes(count).ir
    return Vector(call(f"llvm.masked.load.v{LANES}f32.p0", FLOATS, source, INT32(1), wanted, Vector.of(0).ir))


def store(address: int, index: int, vector: Vector) -> None:
    code().store(vector.ir, code().bitcast(pointer(address, index), FLOATS.as_pointer()), align=1)


def prefetch(address: int, index: int) -> None:
    """Start bringing memory into the second-level cache. Any address will do: a wrong one is ignored."""
    call("llvm.prefetch.p0", ir.VoidType(), pointer(address, index), INT32(0), INT32(2), INT32(1))


def loop(start: int, stop: int, step: int = 1) -> Iterator[Any]:
    """A loop in the compiled code. The Python body runs once, to write it."""
    index = Variable(Integer.of(start))
    for _ in _while(lambda: code().icmp_signed("<", index.value.ir, Integer.of(stop).ir)):
        yield index.value
        index.value += step


def strips(columns: int, widths: Sequence[int]) -> Iterator[tuple[Any, range]]:
    """Compiled loops that cover some columns with strips so many vectors wide, widest first.

    Each gives a strip's first column, and where its vectors start from there.
    """
    done = Variable(Integer.of(0))
    for width in widths:
        for left in loop(done.value, columns - (width - 1) * LANES, width * LANES):
            yield left, range(0, width * LANES, LANES)
            done.value += width * LANES


def set_bits(word: int) -> Iterator[Any]:
    """A compiled loop over the positions of a word's 1 bits, lowest first."""
    rest = Variable(word)
    for _ in _while(lambda: code().icmp_signed("!=", rest.value.ir, INT(0))):
        yield Integer(code().cttz(rest.value.ir, ir.IntType(1)(1)))
        rest.value &= rest.value - 1


def _while(condition: Any) -> Iterator[None]:
    test, body, end = (code().append_basic_block() for _ in range(3))
    code().branch(test)
    code().position_at_end(test)
    code().cbranch(condition(), body, end)
    code().position_at_end(body)
    yield
    jump, module = code().branch(test), code().module
    # What should be unrolled already is; more would only lengthen short loops and the compilation.
    hints = module.add_metadata(
        [module.get_unique_name("loop"), module.add_metadata(["llvm.loop.unroll.disable"])]
    )
    hints.operands = (hints, *hints.operands[1:])  # LLVM wants a loop's hints to name themselves first
    jump.set_metadata("llvm.loop", hints)
    code().position_at_end(end)


def cases(choice: int, options: Sequence[int]) -> Iterator[int]:
    """A compiled switch. The Python body runs once for each option, to write that branch."""
    end = code().append_basic_block()
    switch = code().switch(Integer.of(choice).ir, end)
    for option in options:
        branch = code().append_basic_block()
        switch.add_case(INT(option), branch)
        code().position_at_end(branch)
        yield option
        code().branch(end)
    code().position_at_end(end)
