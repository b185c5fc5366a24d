"""Setting up the compiled loop for one network, and reading its state back as plain arrays."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glassnet.engine.kernels import matrix
from glassnet.engine.kernels.batches import Variation
from glassnet.engine.kernels.emit import FLOAT_BYTES
from glassnet.engine.kernels.layout import Descent, Items
from glassnet.engine.kernels.matrix import Floats, address_of
from glassnet.engine.kernels.workspace import Unpadded, Workspace
from glassnet.engine.loop import HISTORY_ROWS, Position, Row, Run, State
from glassnet.engine.network import Network
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.settings import Settings
from glassnet.errors import InputError

Arrays = dict[str, NDArray[Any]]
MEMORY_NAMES = ("m", "v")
POSITION = np.dtype(Position)
WORK_BETWEEN_CLOCKS = 200_000  # weights times items: some tens of microseconds


def in_effect(settings: Settings, net: Network) -> Settings:
    """The perceptron rule is plain SGD on one item at a time, whatever the settings say."""
    return replace(settings, optimizer="sgd", batch_size=1, l1=0, l2=0) if net.is_perceptron else settings


class Session:
    """Owns the memory behind a `Run`. `parts` maps train, validation and test to (inputs, targets)."""

    def __init__(self, net: Network, parts: Mapping[str, tuple[Floats, Floats]]) -> None:
        self.net, self.run = net, Run(best_loss=math.inf, parameter_floats=net.shape.size)
        self._parts = {name: net.checked(*arrays) for name, arrays in parts.items()}
        for name, (inputs, targets) in self._parts.items():
            setattr(self.run, name, Items(address_of(inputs), address_of(targets), len(inputs)))
        columns = len(Row.__annotations__)
        self._order = matrix.allocate(2 * self.run.train.count)
        self.log = matrix.allocate(2 * HISTORY_ROWS * columns).view(np.float64).reshape(-1, columns)
        self.run.order, self.run.log = address_of(self._order), address_of(self.log)
        self._optimizer = ""

    def configure(self, settings: Settings, cut: float | None, image: tuple[int, int] | None) -> None:
        """Train with these settings from the next step on."""
        run, settings = self.run, in_effect(settings, self.net)
        run.goal = self.net.goal(settings.loss, cut)
        if settings.optimizer != self._optimizer:
            self._start_optimizer(settings.optimizer)
        batch_size = min(settings.batch_size or run.train.count, run.train.count)
        if batch_size != run.batch_size:
            self._workspace = Workspace(self.net.shape, self.net.padded, batch_size)
            run.net, run.batch_size = self._workspace.net, batch_size
        to_m = run.live.memories - run.live.parameters
        run.descent = Descent(
            optimizer=list(OPTIMIZERS).index(settings.optimizer),
            rate=settings.learning_rate,
            momentum=settings.momentum,
            l1=settings.l1,
            l2=settings.l2,
            to_m=to_m,
            to_v=to_m + run.parameter_floats * FLOAT_BYTES,
            plain=settings.optimizer == "sgd" and not (settings.l1 or settings.l2),
        )
        run.variation = Variation()
        if image and math.prod(image) == self.net.n_inputs and (settings.shift or settings.rotation):
            run.variation = Variation(*image, settings.shift, math.radians(settings.rotation))
        run.shuffle, run.seed, run.order_epoch = bool(settings.shuffle), settings.seed, -1
        run.min_error, run.perceptron = settings.min_error or -math.inf, self.net.is_perceptron
        run.steps_between_clocks = max(1, WORK_BETWEEN_CLOCKS // (run.parameter_floats * batch_size))

    def _start_optimizer(self, name: str) -> None:
        run, size = self.run, self.net.shape.size
        self._optimizer, run.memory_floats = name, OPTIMIZERS[name].memories * size
        self._arrays: dict[int, list[Unpadded]] = {}  # of each state: its parameters, then its memories
        for state in (run.live, run.safe, run.best):
            parameters = matrix.allocate(size) if self._arrays else self.net.padded
            memories = matrix.allocate(run.memory_floats)
            state.parameters, state.memories = address_of(parameters), address_of(memories)
            state.filled = False
            self._arrays[state.parameters] = [
                Unpadded(self.net.shape, padded) for padded in (parameters, *memories.reshape(-1, size))
            ]
        run.live.position.beta1_power = run.live.position.beta2_power = 1

    def export(self, state: State) -> Arrays:
        """A state without padding. "optimizer" holds the bytes of its name."""
        named = zip(("parameters", *MEMORY_NAMES), self._arrays[state.parameters], strict=False)
        arrays: Arrays = {name: array.read() for name, array in named}
        arrays["optimizer"] = np.frombuffer(bytearray(self._optimizer.encode()), np.uint8)
        position = np.frombuffer(bytearray(state.position), POSITION)
        return arrays | {name: position[name] for name in Position.__annotations__}

    def restore(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Go on from an exported state. If it is another optimizer's, our memories start afresh."""
        run, count = self.run, self.net.n_parameters
        same_optimizer = np.array_equal(arrays.get("optimizer", ()), list(self._optimizer.encode()))
        memory_names = MEMORY_NAMES[: OPTIMIZERS[self._optimizer].memories] if same_optimizer else ()
        flats = [_saved(arrays, name, count) for name in ("parameters", *memory_names)]
        position = Position(
            *[kind(_saved(arrays, name, 1)[0]) for name, kind in Position.__annotations__.items()]
        )
        _check_position(position, run.train.count)
        parameters, *memories = self._arrays[run.live.parameters]
        for memory in memories:
            memory.padded[:] = 0
        for flat, array in zip(flats, (parameters, *memories), strict=False):
            array.write(flat)
        if not same_optimizer:
            position.beta1_power = position.beta2_power = 1
        run.live.position = position
        self.forget_past()

    def latest_item(self) -> int:
        """The position in the training part of the last item of the latest step."""
        place = (self.run.live.position.item - 1) % self.run.train.count
        return int(self._order.view(np.int64)[place])

    def forget_past(self) -> None:
        """After a jump to another position, what was noted about the way here no longer holds."""
        self.run.safe.filled, self.run.latest.epoch = False, -1


def _saved(arrays: Mapping[str, NDArray[Any]], name: str, count: int) -> NDArray[Any]:
    if name not in arrays:
        raise InputError(f"The saved training state has no {name!r}. Use a state from Trainer.state().")
    array = np.asarray(arrays[name])
    if array.shape != (count,):
        raise InputError(
            f"The saved {name!r} has shape {array.shape}, not ({count},). Use the network it came from."
        )
    if array.dtype.kind not in "iuf" or not np.isfinite(array).all():
        raise InputError(f"The saved {name!r} holds values that are not finite numbers. Use an earlier save.")
    return array


def _check_position(position: Position, items: int) -> None:
    counts = (position.epoch, position.steps, position.batches, position.correct, position.changes)
    powers = (position.beta1_power, position.beta2_power)
    if not (
        0 <= position.item < items
        and all(0 <= n < 2**53 for n in counts)
        and all(0 <= p <= 1 for p in powers)
    ):
        raise InputError(
            f"The saved position (epoch {position.epoch}, item {position.item}) does not fit "
            f"{items} training items. Restore it with the data it came from."
        )
