"""Run the engine on many shapes with an unreadable page against every buffer, so that a stray access crashes.

The kernels use raw addresses, which Numba's own bounds checks cannot see. Arguments: the side to guard
("before" or "after"), and "overrun" to step out of bounds on purpose.
"""

import ctypes
import mmap
import sys

import numpy as np

from glassnet import Layer, Network, Settings
from glassnet.engine import loop
from glassnet.engine.kernels import matrix
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.session import Session
from glassnet.engine.trace import trace

PAGE = mmap.PAGESIZE


def allocate(count):
    pages = -(-count * 4 // PAGE)
    memory = np.frombuffer(mmap.mmap(-1, (pages + 2) * PAGE), np.float32)
    for page in (0, pages + 1):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + page * PAGE), PAGE, 0) == 0
    start = PAGE // 4 if sys.argv[1] == "before" else (pages + 1) * PAGE // 4 - count
    return memory[start : start + count]


def guarded(values):
    array = allocate(values.size).reshape(values.shape)
    array[:] = values
    return array


def exercise(rng):
    sizes = [
        int(rng.choice([1, 2, 7, 8, 9, 16, 25, 33, 64, 65, 100, 129, 256])) for _ in range(rng.integers(2, 5))
    ]
    names = ["relu", "relu", "tanh", "softmax", "x * sigmoid(x)"]
    net = Network(sizes[0], [Layer(size, str(rng.choice(names)), rng.random() < 0.8) for size in sizes[1:]])
    count = int(rng.choice([1, 3, 64, 130, 256, 259]))
    shape = count, net.n_inputs
    items = (
        guarded(rng.random(shape) * (rng.random(shape) < rng.choice([0.1, 1]))),
        guarded(rng.random((count, net.n_outputs))),
    )
    settings = Settings(
        str(rng.choice(list(OPTIMIZERS))),
        "sce" if net.layers[-1].activation == "softmax" else "mse",
        batch_size=int(rng.choice([0, 1, 2, 5, 32, 64, 65])),
        l2=rng.choice([0, 0, 0.01]),
        shift=rng.choice([0, 0, 3]),
    )
    session = Session(net, dict.fromkeys(("train", "validation", "test"), items))
    session.configure(settings, 0.5, (1, net.n_inputs))
    session.run.last_epoch, session.run.last_step, session.run.deadline = 1, 2**62, 2**62
    session.run.train.count += "overrun" in sys.argv
    assert loop.train(session.run) == loop.EPOCHS
    net.activations(items[0])
    trace(net, *items, settings)


matrix.allocate = allocate
for seed in range(150):
    exercise(np.random.default_rng(seed))
