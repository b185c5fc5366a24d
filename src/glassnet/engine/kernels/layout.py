"""What the compiled step sees of a network, its data and its settings."""

import ctypes
from typing import cast

from glassnet.engine.kernels.compiler import Struct, emitted, kernel, struct
from glassnet.engine.kernels.matrix import Matrix

CHUNK = 256  # items that pass through the network together; a larger batch goes in several chunks


@struct
class Program(Struct):
    """A typed formula's instructions: see `program.py`."""

    instructions: int
    length: int
    registers: int


@struct
class Stage(Struct):
    """One layer at work on n items."""

    x: Matrix  # n x inputs: the previous layer's outputs
    W: Matrix  # inputs x neurons
    b: Matrix  # one row, repeated for every item
    z: Matrix  # n x neurons: weighted sums
    a: Matrix  # n x neurons: outputs
    delta: Matrix  # n x neurons: error signals
    dW: Matrix  # the gradient of some rows of W
    db: Matrix
    xT: Matrix  # x, read column by column
    WT: Matrix  # room for W transposed
    zero: Matrix
    has_bias: int
    activation: int  # its position in ACTIVATIONS, or FORMULA
    s: float
    rule: Program
    slope: Program


@struct
class Net(Struct):
    """A network with room to work."""

    stages: int
    depth: int
    targets: Matrix  # n x outputs
    losses: Matrix  # n x outputs
    real: Matrix  # n x outputs: 1, but 0 in the padding
    totals: Matrix  # one row


@struct
class Items(Struct):
    """A part of a dataset, where it lies: rows of float32 without padding."""

    inputs: int
    targets: int
    count: int


@struct
class Goal(Struct):
    """How outputs are judged."""

    loss: int  # its position in LOSSES
    from_sums: int  # whether the loss's derivative is already ∂L/∂z
    output_weight: float  # each output's share in an item's loss
    gain: float  # the same in its derivative
    classify: int
    cut: float  # where a single output changes class


@struct
class Tally(Struct):
    loss: float
    correct: int


@struct
class Descent(Struct):
    """How weights move."""

    optimizer: int  # its position in OPTIMIZERS
    rate: float
    momentum: float
    m_correction: float
    v_correction: float
    l1: float
    l2: float
    to_m: int  # bytes from a weight to its memory m
    to_v: int
    plain: int  # whether a weight with no gradient stays where it is
    resume: int  # whether dW and db hold the gradient of this batch's earlier chunks
    finish: int  # whether this is the batch's last chunk


@emitted
def layer_at(net: Net, index: int) -> Stage:
    return cast(Stage, net.stages + index * ctypes.sizeof(Stage))


@kernel
def set_item_count(net: Net, n: int) -> None:
    if net.targets.rows != n:
        net.targets.rows = net.losses.rows = n
        for index in range(net.depth):
            layer = layer_at(net, index)
            layer.x.rows = layer.z.rows = layer.a.rows = layer.delta.rows = layer.xT.columns = n
