"""`glassnet train`: its options. The work is in `training`, which is slow to import."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from glassnet.cli import options
from glassnet.errors import InputError


def train(
    data: Annotated[str | None, Argument(metavar="DATA", help=options.DATA_HELP, show_default=False)] = None,
    target: options.Target = None,
    task: options.Task = None,
    validation: options.Validation = None,
    items: options.Items = None,
    column: options.Columns = None,
    scaling: options.Scaling = None,
    decimal: options.Decimal = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    preset: options.Preset = None,
    hidden: options.Hidden = None,
    activation: options.Activation = None,
    output_activation: options.OutputActivation = None,
    optimizer: options.Optimizer = None,
    loss: options.Loss = None,
    learning_rate: options.LearningRate = None,
    momentum: options.Momentum = None,
    batch_size: options.BatchSize = None,
    l1: options.Penalty = None,
    l2: options.Penalty = None,
    epochs: options.Epochs = None,
    min_error: options.MinError = None,
    seed: options.Seed = None,
    resume: Annotated[Path | None, Option(metavar="MODEL", help="Go on from this file.")] = None,
    out: Annotated[Path | None, Option(metavar="MODEL", help="Save the experiment in this file.")] = None,
    json: options.Json = False,
) -> None:
    """Train a network. An option left out comes from the dataset's presets, or suits the data."""
    if epochs is not None and epochs < 0:
        raise InputError(f"--epochs is {epochs}. Give 0 or more.")
    reading = options.reading(task, items, column, target=target, scaling=scaling, decimal=decimal, seed=seed)
    choices = options.given(
        preset=preset,
        hidden=None if hidden is None else options.hidden_sizes(hidden),
        activation=activation,
        output_activation=output_activation,
        optimizer=optimizer,
        loss=loss,
        learning_rate=learning_rate,
        momentum=momentum,
        batch_size=batch_size,
        l1=l1,
        l2=l2,
        min_error=min_error,
        seed=seed,
    )
    from glassnet.cli.training import Request, carry_out

    request = Request(data, validation, sheet, encoding, reading, choices, epochs, resume, out, json)
    if carry_out(request) == "diverged":
        raise Exit(1)
