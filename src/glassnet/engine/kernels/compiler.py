"""Three decorators that turn annotated Python into machine code.

    @kernel   Numba compiles it once, on its own. Python and kernels can call it. It runs without the GIL.
    @inline   Numba compiles it into each kernel that calls it.
    @emitted  It runs while a kernel compiles, on the stand-in numbers of `emit`, and so writes vector code.

Every kernel has one signature, taken from its annotations, so no network or setting compiles anything new.
"""

import ctypes
import functools
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import llvmlite.binding
import llvmlite.ir
import numba
import numpy as np
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin, register_jitable

from glassnet.engine.kernels import emit
from glassnet.engine.kernels.cache import cache_folder

F = TypeVar("F", bound=Callable[..., Any])
Report = Callable[[float, str], None]

_C_TYPES: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, None: None}
_NUMBA_TYPES: dict[Any, Any] = {int: numba.int64, float: numba.float64, None: numba.void}
# With these, compiled code neither raises nor allocates.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False, "forceinline": True}

_waiting: list[Callable[..., Any]] = []  # kernels not yet loaded, callees before their callers
_loaded: dict[Callable[..., Any], tuple[Any, Any]] = {}  # each kernel's ctypes entry, and its machine code
_loading = threading.Lock()


class Struct(ctypes.Structure):
    """Annotated fields in memory that Python and kernels both read and write. Kernels get it by reference."""


S = TypeVar("S", bound=type[Struct])


def struct(cls: S) -> S:
    """Lay out a Struct's fields from its annotations."""
    cls._fields_ = [(name, _C_TYPES.get(kind) or kind) for name, kind in cls.__annotations__.items()]
    _NUMBA_TYPES[cls] = numba.from_dtype(np.dtype(cls))
    return cls


def _annotations(function: Callable[..., Any]) -> tuple[Any, list[Any]]:
    *arguments, returns = function.__annotations__.values()
    return returns, arguments


def _signature(function: Callable[..., Any]) -> Any:
    returns, arguments = _annotations(function)
    return _NUMBA_TYPES[returns](*[_NUMBA_TYPES[kind] for kind in arguments])


def _teach_numba(function: Callable[..., Any], write: Callable[..., Any]) -> None:
    """Make calls to `function` compile to whatever `write(LLVM return type, LLVM arguments)` emits."""
    signature = _signature(function)
    template = type(function.__name__, (ConcreteTemplate,), {"key": function, "cases": [signature]})
    infer_global(function, numba.types.Function(template))  # type: ignore[no-untyped-call]

    def lower(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        with emit.writing_with(builder):
            result = write(context.get_value_type(signature.return_type), arguments)
        return context.get_dummy_value() if signature.return_type == numba.void else result

    lower_builtin(function, *signature.args)(lower)  # type: ignore[no-untyped-call]


class _Fields:
    """A Struct as emitted code sees it: reading a field emits a load."""

    def __init__(self, kind: Any, address: Any) -> None:
        self._kind, self._address = kind, address

    def __getattr__(self, name: str) -> Any:
        kind, address = self._kind.__annotations__[name], self._address + getattr(self._kind, name).offset
        if issubclass(kind, Struct):
            return _Fields(kind, address)
        element = emit.INT if kind is int else llvmlite.ir.DoubleType()
        return _stand_in(kind, emit.code().load(emit.pointer(address, 0, element)))


def _stand_in(kind: Any, value: Any) -> Any:
    if kind is int:
        return emit.Integer(value)
    if kind is float:
        return emit.spread(emit.code().fptrunc(value, emit.FLOAT))
    return _Fields(kind, emit.Integer(emit.code().ptrtoint(value, emit.INT)))


def emitted(function: F) -> F:
    """In the body an `int` is an `emit.Integer` and a `float` is an `emit.Vector` with it in every lane."""
    returns, kinds = _annotations(function)

    def write(result_type: Any, arguments: Any) -> Any:
        result = function(*map(_stand_in, kinds, arguments))
        if returns is float:
            return emit.code().fpext(emit.code().extract_element(result.ir, emit.INT32(0)), result_type)
        if returns is int:
            return emit.Integer.of(result).ir
        return None if returns is None else emit.code().inttoptr(result.ir, result_type)

    _teach_numba(function, write)
    return function


def inline(function: F) -> F:
    return register_jitable(no_cfunc_wrapper=True, **_OPTIONS)(function)


def _symbol(function: Callable[..., Any]) -> str:
    return f"{function.__module__}.{function.__name__}"


def kernel(function: F) -> F:
    """Kernels call each other through the linker. Numba would compile a callee anew in every caller."""

    @functools.wraps(function)
    def entry(*arguments: Any) -> Any:
        if function not in _loaded:
            load_kernels()
        return _loaded[function][0](*arguments)

    _teach_numba(entry, lambda returns, arguments: emit.call(_symbol(function), returns, *arguments))
    _waiting.append(function)
    return cast(F, entry)


def _load(function: Callable[..., Any]) -> None:
    config: Any = numba.config
    others_folder, config.CACHE_DIR = config.CACHE_DIR, cache_folder()
    try:
        compiled: Any = numba.cfunc(_signature(function), cache=bool(cache_folder()), **_OPTIONS)(function)
    finally:
        config.CACHE_DIR = others_folder
    llvmlite.binding.add_symbol(_symbol(function), compiled.address)
    returns, kinds = _annotations(function)
    arguments = [_C_TYPES.get(kind) or ctypes.POINTER(kind) for kind in kinds]
    _loaded[function] = ctypes.CFUNCTYPE(_C_TYPES[returns], *arguments)(compiled.address), compiled


def load_kernels(report: Report | None = None) -> None:
    """Compile every kernel defined so far, or read it from the cache."""
    with _loading:
        while _waiting:
            if report:
                report(len(_loaded) / (len(_loaded) + len(_waiting)), _waiting[0].__name__.replace("_", " "))
            _load(_waiting[0])
            del _waiting[0]
