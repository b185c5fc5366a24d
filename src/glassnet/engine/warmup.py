"""Getting the compiled engine ready ahead of its first use."""

from collections.abc import Callable
from importlib import import_module


def warm_up(report: Callable[[float, str], None] | None = None) -> None:
    """Compile the engine, or load it from the cache. `report` gets the share done and what comes next."""
    tell = report or (lambda share, text: None)
    tell(0.0, "Loading the compiler")
    import_module("glassnet.engine.loop")  # defines every kernel; slow to import, so only now
    compiler = import_module("glassnet.engine.kernels.compiler")
    compiler.load_kernels(lambda share, name: tell(share, f"Compiling: {name.strip()}"))
    tell(1.0, "Ready")
