"""What compiled code needs from the machine: the time, and a way to be rid of subnormal numbers."""

import ctypes
import platform
import sys
from typing import cast

import llvmlite.binding
from llvmlite import ir

from glassnet.engine.kernels.compiler import emitted
from glassnet.engine.kernels.emit import INT, INT32, Integer, call, code

_CLOCK = "PyTime_PerfCounterRaw" if sys.version_info >= (3, 13) else "_PyTime_GetPerfCounter"
llvmlite.binding.add_symbol("glassnet.clock", ctypes.cast(ctypes.pythonapi[_CLOCK], ctypes.c_void_p).value)

_X86 = platform.machine().lower() in ("x86_64", "amd64")
FLUSH_TO_ZERO = 0x8040  # the bits of x86's MXCSR register that treat subnormal results and operands as zero


def _slot(kind: ir.Type) -> ir.Value:
    with code().goto_entry_block():
        return code().alloca(kind)


@emitted
def now() -> int:
    """`time.perf_counter_ns`, by the function behind it that needs no GIL."""
    if sys.version_info >= (3, 13):
        result = _slot(INT)
        call("glassnet.clock", INT32, result)
        return cast(int, Integer(code().load(result)))
    return cast(int, Integer(call("glassnet.clock", INT)))


@emitted
def float_mode() -> int:
    if not _X86:
        return 0
    mode = _slot(INT32)
    call("llvm.x86.sse.stmxcsr", ir.VoidType(), mode)
    return cast(int, Integer(code().zext(code().load(mode), INT)))


@emitted
def set_float_mode(mode: int) -> None:
    """A dead neuron's momentum decays below 1e-38 and stays there, where x86 calculates many times slower."""
    if _X86:
        slot = _slot(INT32)
        code().store(code().trunc(Integer.of(mode).ir, INT32), slot)
        call("llvm.x86.sse.ldmxcsr", ir.VoidType(), slot)
