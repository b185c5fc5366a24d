"""The training settings, each a control that shows only where it applies. All can change while it trains."""

from dataclasses import replace
from typing import Any

from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.engine.settings import Init
from glassnet.service.live import edits
from glassnet.service.live.pace import PACES
from glassnet.web.components.control import Control, choice, number, switch
from glassnet.web.components.modal import Modal
from glassnet.web.lab.lab import Lab
from glassnet.web.widgets import box, mathml, text

RATES = ["0.00001", "0.0001", "0.001", "0.003", "0.01", "0.03", "0.1", "0.3", "1", "3", "10"]
STARTS = {"glorot": "Glorot", "he": "He", "uniform": "Uniform", "constant": "All the same"}
FIRST_PENALTY = 0.003


def _by_gradient(lab: Lab) -> bool:
    """A step neuron follows the perceptron rule, which has only a rate."""
    return lab.setup.output.activation != "step"


def _number(lab: Lab, name: str, label: str, **props: Any) -> Control:
    return number(
        label,
        lambda: getattr(lab.setup.settings, name),
        lambda v: edits.set_settings(lab.bench, **{name: v}),
        **props,
    )


def _registered(lab: Lab, name: str, label: str, registry: dict[str, Any]) -> Control:
    """A menu of a registry, which explains the present choice and shows its formula."""

    def chosen() -> str:
        return str(getattr(lab.setup.settings, name))

    titles = {key: entry.title for key, entry in registry.items()}
    control = choice(label, titles, chosen, lambda key: edits.set_settings(lab.bench, **{name: key}))
    lab.bind(
        control, lambda: {"help": registry[chosen()].summary, "formula": mathml(registry[chosen()].latex)}
    )
    return lab.optional(name, control, lambda: _by_gradient(lab))


def pace(lab: Lab) -> Control:
    titles = {key: pace.title for key, pace in PACES.items()}
    help = "How fast it plays. The same seed gives the same run at any pace."
    return lab.optional(
        "pace",
        choice(
            "Pace", titles, lambda: lab.bench.desk.pace, lambda key: lab.bench.arrange(pace=key), help=help
        ),
    )


def optimizer(lab: Lab) -> Control:
    return _registered(lab, "optimizer", "Optimizer", OPTIMIZERS)


def loss(lab: Lab) -> Control:
    return _registered(lab, "loss", "Loss", LOSSES)


def rate(lab: Lab) -> Control:
    help = "How far each step moves the weights. Too small is slow, too large overshoots."
    return lab.optional("rate", _number(lab, "learning_rate", "Learning rate", options=RATES, help=help))


def momentum(lab: Lab) -> Control:
    control = _number(
        lab, "momentum", "Momentum", help="The share of the last move that carries on, from 0 to 1."
    )
    return lab.optional(
        "momentum",
        control,
        lambda: OPTIMIZERS[lab.setup.settings.optimizer].uses_momentum and _by_gradient(lab),
    )


def batch(lab: Lab) -> Control:
    control = number(
        "Batch size",
        lambda: lab.setup.settings.batch_size or None,
        lambda size: edits.set_settings(lab.bench, batch_size=size or 0),
        whole=True,
        blank="all",
        help="How many items each step learns from. Leave it empty for all of them.",
    )
    return lab.optional("batch", control, lambda: _by_gradient(lab))


def all_settings(lab: Lab) -> None:
    with Modal("Training settings"):
        with box("pairs"):
            for control in (pace, optimizer, rate, momentum, batch, loss):
                control(lab)
        shuffle = switch(
            "Shuffle the items for each epoch",
            lambda: lab.setup.settings.shuffle,
            lambda on: edits.set_settings(lab.bench, shuffle=on),
            help="A new order each time keeps the batches from repeating.",
        )
        lab.optional("shuffle", shuffle)
        for name, heading, build, applies in (
            ("penalty", "Against over-fitting", _against_over_fitting, lambda: _by_gradient(lab)),
            ("stopping", "Stop at", _stopping, lambda: True),
            ("first-weights", "First weights", _first_weights, lambda: True),
        ):
            with lab.optional(name, box("stack"), applies):
                text(heading, "eyebrow", "h3")
                with box("pairs"):
                    build(lab)


def regularisation(lab: Lab) -> None:
    def penalty() -> tuple[str, float]:
        l1, l2 = lab.setup.settings.l1, lab.setup.settings.l2
        return ("l1", l1) if l1 else ("l2", l2) if l2 else ("none", 0.0)

    def put(kind: str, size: float) -> None:
        edits.set_settings(lab.bench, l1=size if kind == "l1" else 0.0, l2=size if kind == "l2" else 0.0)

    menu = choice(
        "Regularisation",
        {"none": "None", "l1": "L1", "l2": "L2"},
        lambda: penalty()[0],
        lambda kind: put(kind, penalty()[1] or FIRST_PENALTY),
        help="A penalty on large weights. L1 drives some to zero, and L2 shrinks them all.",
    )
    lab.optional("penalty", menu, lambda: _by_gradient(lab))
    help = "How hard the penalty pulls the weights towards zero."
    size = number(
        "Its rate", lambda: penalty()[1], lambda v: put(penalty()[0], v), options=RATES[2:], help=help
    )
    lab.optional("penalty-rate", size, lambda: penalty()[1] and _by_gradient(lab))


def _against_over_fitting(lab: Lab) -> None:
    regularisation(lab)
    for name, label, help in (
        ("shift", "Shift, in pixels", "Each training image moves up to this far, anew in every epoch."),
        ("rotation", "Turn, in degrees", "Each training image turns up to this far, anew in every epoch."),
    ):
        lab.optional(
            "augmentation", _number(lab, name, label, help=help), lambda: lab.data.preparation.kind == "image"
        )


def _stopping(lab: Lab) -> None:
    def limit(name: str, label: str, help: str) -> Control:
        put = lambda value: edits.set_limits(lab.bench, **{name: value})  # noqa: E731
        return number(label, lambda: getattr(lab.setup, name), put, whole=True, blank="never", help=help)

    limit("epochs", "Maximum epochs", "Training stops after this many passes over the data.")
    _number(
        lab,
        "min_error",
        "Minimum error",
        help="Training stops once an epoch's loss is below this. 0 never stops.",
    )
    help = "Stop when the validation loss has not improved for this many epochs, and keep the best weights."
    lab.optional("patience", limit("patience", "Patience", help), lambda: lab.data.validation is not None)


def _first_weights(lab: Lab) -> None:
    def kind() -> str:
        init = lab.setup.init
        return "constant" if init.kind == "uniform" and init.weights[0] == init.weights[1] else init.kind

    def start(kind: str) -> None:
        weights = (0.0, 0.0) if kind == "constant" else Init.weights
        edits.reset(
            lab.bench, init=replace(lab.setup.init, kind=kind.replace("constant", "uniform"), weights=weights)
        )

    def end(name: str, label: str, ends: tuple[int, ...]) -> None:
        """One end of a range, or both. The other end gives way."""

        def put(value: float) -> None:
            low, high = getattr(lab.setup.init, name)
            span = (value if 0 in ends else min(low, value), value if 1 in ends else max(high, value))
            edits.reset(lab.bench, init=replace(lab.setup.init, **{name: span}))  # type: ignore[arg-type]

        number(
            label, lambda: getattr(lab.setup.init, name)[ends[0]], put, help="Changing this starts a new run."
        )

    def ranges() -> None:
        if kind() == "constant":
            end("weights", "Every weight", (0, 1))
            end("biases", "Every bias", (0, 1))
            return
        for name in ("weights", "biases")[kind() != "uniform" :]:
            end(name, f"{name.title()} from", (0,))
            end(name, f"{name.title()} to", (1,))

    help = "Glorot suits tanh and sigmoid, He suits ReLU. Changing this starts a new run."
    choice("Drawn by", STARTS, kind, start, help=help)
    help = "The same seed gives the same first weights and the same shuffling."
    number(
        "Seed",
        lambda: lab.setup.settings.seed,
        lambda seed: edits.reset(lab.bench, seed),
        whole=True,
        help=help,
    )
    lab.section(kind, ranges, "whole-row ranges")
