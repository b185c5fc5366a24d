"""The training loop: step after step and epoch after epoch, until something says stop.

It runs from a saved position, so a run gives the same weights however it is cut into calls.
"""

import ctypes
import math
from typing import cast

from glassnet.engine.backprop import backward, compare, descend, forward
from glassnet.engine.kernels.batches import Variation, arrange, gather, random_bits, vary_images
from glassnet.engine.kernels.compiler import Struct, emitted, inline, kernel, struct
from glassnet.engine.kernels.layout import CHUNK, Descent, Goal, Items, Net, Tally, layer_at
from glassnet.engine.kernels.machine import FLUSH_TO_ZERO, float_mode, now, set_float_mode
from glassnet.engine.kernels.matrix import copy, differ
from glassnet.engine.optimizers import ADAM_BETA1, ADAM_BETA2
from glassnet.engine.passes import score_items

GOING, PAUSED, EPOCHS, MIN_ERROR, DIVERGED, REQUESTED, CONVERGED = range(7)
HISTORY_ROWS = 500
LARGEST_LOSS = 1e30  # short of float32's end, so that the weights kept can still be scored on other items


@struct
class Position(Struct):
    """How far a run has come."""

    epoch: int  # finished epochs
    item: int  # items done in this epoch
    steps: int
    batches: int  # in this epoch, as are the next three
    loss_sum: float
    correct: int
    changes: int  # steps after which a perceptron's weights were not those it began with
    beta1_power: float  # Adam's β₁ᵗ
    beta2_power: float


@struct
class State(Struct):
    """All that training changes. The parameters and the optimizer's memories are given by address."""

    parameters: int
    memories: int
    position: Position
    filled: int


@struct
class Row(Struct):
    """One epoch in the history."""

    epoch: float
    train_loss: float
    train_accuracy: float
    validation_loss: float
    validation_accuracy: float
    test_loss: float
    test_accuracy: float


@struct
class Run(Struct):
    """Everything that the loop reads and writes."""

    net: Net
    goal: Goal
    descent: Descent
    variation: Variation
    train: Items
    validation: Items
    test: Items
    batch_size: int
    shuffle: int
    seed: int
    min_error: float
    perceptron: int
    order: int  # the address of this epoch's item numbers
    order_epoch: int
    parameter_floats: int
    memory_floats: int
    live: State
    safe: State  # the latest state known to give a finite loss
    best: State
    best_loss: float
    tally: Tally
    latest: Row  # the last finished epoch
    log: int  # the address of HISTORY_ROWS rows, for the epochs that history keeps
    logged: int
    last_epoch: int  # the limits of this call
    last_step: int
    deadline: int
    steps_between_clocks: int
    stop_requested: int


@inline
def history_spacing(epoch: int) -> int:
    """History keeps every epoch at first, then every second one, then every fourth, and so on."""
    spacing = 1
    while epoch > spacing * HISTORY_ROWS:
        spacing *= 2
    return spacing


@emitted
def _log_row(run: Run, index: int) -> Row:
    return cast(Row, run.log + index * ctypes.sizeof(Row))


@kernel
def _copy_state(run: Run, target: State, source: State) -> None:
    copy(target.parameters, source.parameters, run.parameter_floats)
    copy(target.memories, source.memories, run.memory_floats)
    target.position, target.filled = source.position, True


@kernel
def _is_finite(run: Run) -> int:
    """Only a number that is not finite differs from itself."""
    parameters, memories = run.live.parameters, run.live.memories
    bad_parameter = differ(parameters, parameters, run.parameter_floats)
    bad_memory = differ(memories, memories, run.memory_floats)
    return not bad_parameter | bad_memory


@inline
def _advance_adam(position: Position, descent: Descent) -> None:
    position.beta1_power *= ADAM_BETA1
    position.beta2_power *= ADAM_BETA2
    descent.m_correction = 1 / (1 - position.beta1_power)
    descent.v_correction = 1 / (1 - position.beta2_power)


@inline
def _fetch(run: Run, first: int, n: int) -> None:
    """Put n items before the network, from place `first` in this epoch's order."""
    epoch = run.live.position.epoch
    key = random_bits(random_bits(run.seed, 0), epoch)
    if run.order_epoch != epoch:
        arrange(run.order, run.train.count, run.shuffle, key)
        run.order_epoch = epoch
    gather(run.net, run.train, run.order, first, n)
    if run.variation.height:
        vary_images(layer_at(run.net, 0).x, run.train, run.order, first, run.variation, key)


@kernel
def _step(run: Run) -> int:
    """Learn from the next batch. Returns whether the numbers were still finite."""
    at, tally, descent = run.live.position, run.tally, run.descent
    size = min(run.batch_size, run.train.count - at.item)
    tally.loss, tally.correct = 0.0, 0
    for done in range(0, size, CHUNK):
        _fetch(run, at.item + done, min(CHUNK, size - done))
        forward(run.net)
        compare(run.net, run.goal, size, tally)
        if not tally.loss < LARGEST_LOSS:  # NaN fails this too
            return False
        descent.resume, descent.finish = done > 0, done + CHUNK >= size
        if descent.finish:
            if at.item == 0 or not run.safe.filled:  # once an epoch, keep a state to go back to
                if not _is_finite(run):
                    return False
                _copy_state(run, run.safe, run.live)
            _advance_adam(at, descent)
        backward(run.net, run.goal)
        descend(run.net, descent)
    at.item += size
    at.steps += 1
    at.batches += 1
    at.loss_sum += tally.loss
    at.correct += tally.correct
    if run.perceptron:
        at.changes += differ(run.live.parameters, run.safe.parameters, run.parameter_floats) != 0
    return True


@inline
def _held_out(run: Run, items: Items) -> tuple[float, float]:
    if not items.count:
        return math.nan, math.nan
    score_items(run.net, items, run.goal, run.tally)
    return run.tally.loss, run.tally.correct / items.count if run.goal.classify else math.nan


@kernel
def _log_epoch(run: Run) -> None:
    """Score the held-out parts, and add the epoch that has just ended to the log."""
    row, latest = _log_row(run, run.logged), run.latest
    row.epoch, row.train_loss, row.train_accuracy = latest.epoch, latest.train_loss, latest.train_accuracy
    row.validation_loss, row.validation_accuracy = _held_out(run, run.validation)
    row.test_loss, row.test_accuracy = _held_out(run, run.test)
    run.logged += 1


@kernel
def _finish_epoch(run: Run) -> int:
    """Note the epoch's means, keep the best state so far, and return whether to go on."""
    at, latest = run.live.position, run.latest
    at.epoch += 1
    latest.epoch, latest.train_loss = at.epoch, at.loss_sum / at.batches
    latest.train_accuracy = at.correct / at.item if run.goal.classify else math.nan
    settled = run.perceptron != 0 and at.changes == 0
    at.item, at.batches, at.loss_sum, at.correct, at.changes = 0, 0, 0.0, 0, 0
    if at.epoch % history_spacing(at.epoch) == 0:
        _log_epoch(run)
        validation_loss = _log_row(run, run.logged - 1).validation_loss
        if validation_loss < run.best_loss:
            run.best_loss = validation_loss
            _copy_state(run, run.best, run.live)
    if settled:
        return CONVERGED
    if latest.train_loss < run.min_error:
        return MIN_ERROR
    if at.epoch >= run.last_epoch:
        return EPOCHS
    return PAUSED if run.logged == HISTORY_ROWS else GOING


@kernel
def train(run: Run) -> int:
    """Take steps until a limit is reached, and return why it stopped."""
    mode = float_mode()
    set_float_mode(mode | FLUSH_TO_ZERO)
    at, reason, until_clock = run.live.position, GOING, run.steps_between_clocks
    while reason == GOING:
        until_clock -= 1
        if run.stop_requested:
            reason = REQUESTED
        elif not _step(run):
            reason = DIVERGED
        elif at.item == run.train.count:
            reason = _finish_epoch(run)
        if reason == GOING and (at.steps >= run.last_step or (until_clock == 0 and now() >= run.deadline)):
            reason = PAUSED
        until_clock = until_clock or run.steps_between_clocks
    if reason == DIVERGED or not _is_finite(run):
        reason = DIVERGED
        if run.safe.filled:
            _copy_state(run, run.live, run.safe)
    elif at.item == 0 and run.latest.epoch == at.epoch and at.epoch % history_spacing(at.epoch):
        _log_epoch(run)  # so that the curves end where the run does
    set_float_mode(mode)
    return reason
