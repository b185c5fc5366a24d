"""`glassnet compare`: train several candidates from many seeds, and rank them."""

from typing import Annotated, Any

from typer import Exit, Option

from glassnet.cli import options
from glassnet.cli.terminal import as_json, note, print_table, progress_bar
from glassnet.cli.waiting import read_data, start_engine
from glassnet.data.wording import counted


def _repeated(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel="To compare, repeat any of these")


def compare(
    data: options.Data,
    hidden: Annotated[list[str] | None, _repeated("SIZES", "Hidden layers, such as 8,8, or none.")] = None,
    activation: Annotated[list[str] | None, _repeated("NAME", "Of the hidden layers.")] = None,
    optimizer: Annotated[list[str] | None, _repeated("NAME", "They race from identical weights.")] = None,
    learning_rate: Annotated[list[float] | None, _repeated("RATE", "How far each step moves.")] = None,
    size: Annotated[list[int] | None, _repeated("N", "Train on so many items only.")] = None,
    seeds: Annotated[int, Option(metavar="N", help="How often each candidate is trained.")] = 5,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Train on this Dask cluster.")] = None,
    target: options.Target = None,
    task: options.Task = None,
    validation: options.Validation = None,
    items: options.Items = None,
    column: options.Columns = None,
    scaling: options.Scaling = None,
    decimal: options.Decimal = None,
    sheet: options.Sheet = None,
    encoding: options.Encoding = None,
    output_activation: options.OutputActivation = None,
    loss: options.Loss = None,
    momentum: options.Momentum = None,
    batch_size: options.BatchSize = None,
    l1: options.Penalty = None,
    l2: options.Penalty = None,
    epochs: options.Epochs = None,
    min_error: options.MinError = None,
    seed: options.Seed = None,
    json: options.Json = False,
    csv: Annotated[bool, Option("--csv", help="Print every trial as CSV.")] = False,
) -> None:
    """Train each candidate from many seeds, and rank them by their median validation loss."""
    topologies = [options.hidden_sizes(text) for text in hidden or []]
    reading = options.reading(task, items, column, target=target, scaling=scaling, decimal=decimal, seed=seed)
    from glassnet.data.load import load

    attached = None if validation is None else read_data(validation, None, encoding)
    dataset = load(read_data(data, sheet, encoding), validation=attached, **reading)
    for text in dataset.notes:
        note(text)
    start_engine()
    from glassnet.insight.comparison import compare

    with progress_bar("Comparing") as report:
        comparison = compare(
            dataset,
            topologies,
            activations=activation,
            learning_rates=learning_rate,
            sizes=size,
            optimizers=optimizer,
            seeds=seeds,
            scheduler=scheduler,
            progress=lambda so_far: report(len(so_far.trials) / so_far.total, "Comparing"),
            output_activation=output_activation,
            loss=loss,
            momentum=momentum,
            batch_size=batch_size,
            l1=l1,
            l2=l2,
            epochs=epochs,
            min_error=min_error,
            seed=seed,
        )
    if json:
        print(as_json([result.as_dict() for result in comparison.results]))
    elif csv:
        print(*comparison.csv().splitlines(), sep="\n")
    else:
        header, rows = comparison.table()
        print_table([header, *rows], "><" + ">" * (len(header) - 2))
    note(f"Medians over {counted(seeds, 'seed')}. {comparison.ranking}")
    if all(result.diverged == seeds for result in comparison.results):
        note("Every run diverged. Lower the learning rate.")
        raise Exit(1)
