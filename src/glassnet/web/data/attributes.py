"""The attributes of a list of items as a form. Each field stands for one key of the JSON, and is checked as that."""

from collections.abc import Callable
from functools import partial
from typing import Any

from pydantic import BaseModel
from pydantic.alias_generators import to_snake

from glassnet.data.editing import with_class_names, with_keys
from glassnet.data.manual_schema import FileKeys, LayerKeys, TrainingKeys
from glassnet.data.manual_writing import heading
from glassnet.engine.activations import ACTIVATIONS
from glassnet.engine.losses import LOSSES
from glassnet.engine.optimizers import OPTIMIZERS
from glassnet.errors import InputError
from glassnet.web.components.control import choice, entry, number, parse_number, switch
from glassnet.web.data.draft import Draft
from glassnet.web.data.table_choices import TASKS
from glassnet.web.page import Page
from glassnet.web.widgets import box, button, text

TRAINING_NUMBERS = {
    "learningRate": "Learning rate",
    "momentum": "Momentum",
    "maxIterations": "Maximum epochs",
    "minError": "Minimum error",
}


def lines_of(typed: str) -> list[str]:
    return [line.strip() for line in typed.splitlines() if line.strip()]


def _help(keys: type[BaseModel], key: str) -> str:
    return f"{keys.model_fields[to_snake(key)].description} In JSON: {key}."


class Attributes:
    def __init__(self, page: Page, draft: Draft) -> None:
        self.page, self.draft = page, draft
        self._known: tuple[object, dict[str, Any]] = (None, {})

    @property
    def keys(self) -> dict[str, Any]:
        items = self.draft.items
        if self._known[0] is not items:
            self._known = (items, heading(items))
        return self._known[1]

    def put(self, key: str, value: Any) -> None:
        self.draft.reshape(partial(with_keys, **{key: value}))

    def build(self) -> None:
        page, draft = self.page, self.draft
        with box("pairs attributes"):
            help = _help(FileKeys, "problemType")
            choice(
                "Task", TASKS, lambda: draft.items.layout.task, partial(self.put, "problemType"), help=help
            )
            help = f"{_help(FileKeys, 'matrix')} With a grid, the Vector Helper appears."
            entry("Grid, rows × columns", self._matrix, self._put_matrix, placeholder="none", help=help)
            page.section(lambda: (draft.items.layout.task, draft.items.layout.matrix), self._names)
        with box("preset", "details"):
            text("Preset: a network and training settings that work on this data", tag="summary")
            with box("stack"):
                page.section(lambda: len(self.keys.get("layers", ())), self._layers, "stack")
                page.section(lambda: "trainingSettings" in self.keys, self._training, "stack")

    def _matrix(self) -> str:
        return " × ".join(map(str, self.draft.items.layout.matrix or ()))

    def _put_matrix(self, typed: str) -> None:
        sides = typed.lower().translate(str.maketrans("x×*,[]", "      ")).split()
        if len(sides) not in (0, 2):
            raise InputError(f"The grid is {typed[:30]!r}. Type its rows and columns, such as 5 x 3.")
        self.put("matrix", [parse_number("A side of the grid", side, whole=True) for side in sides] or None)

    def _names(self) -> None:
        draft = self.draft

        def names(label: str, key: str, get: Callable[[], Any], put: Callable[[list[str]], None]) -> None:
            help = f"One on each line. {_help(FileKeys, key)}"
            entry(label, lambda: "\n".join(get()), lambda typed: put(lines_of(typed)), "textarea", help=help)

        def put_classes(listed: list[str]) -> None:
            draft.reshape(partial(with_class_names, names=listed))

        if draft.items.layout.class_names:
            names("Classes", "outputDescription", lambda: draft.items.layout.class_names, put_classes)
        else:
            put = partial(self.put, "outputDescription")
            names("Output names", "outputDescription", lambda: self.keys["outputDescription"], put)
        if not draft.items.layout.matrix:
            put = partial(self.put, "inputDescription")
            names("Input names", "inputDescription", lambda: [f.name for f in draft.items.layout.fields], put)

    # The preset

    def _layers(self) -> None:
        layout, count = self.draft.items.layout, len(self.keys.get("layers", ()))

        def add() -> None:
            last = "linear" if not layout.class_names else "softmax" if len(layout.targets) > 1 else "sigmoid"
            ends = [{"neurons": len(layout.fields)}, {"neurons": len(layout.targets), "activation": last}]
            *before, output = self.keys.get("layers", ends)
            self.put("layers", [*before, {"neurons": 8, "activation": "tanh"}, output])

        for position in range(1, count):
            self._layer(position, is_output=position == count - 1)
        with box("line"):
            button("Add a hidden layer", self.page.doing(add), icon="plus", help=_help(FileKeys, "layers"))
            if count:
                button("Remove the network", self.page.doing(self.put, "layers", None), "quiet")

    def _layer(self, position: int, is_output: bool) -> None:
        def get(key: str) -> Callable[[], Any]:
            return lambda: self.keys["layers"][position][key]

        def put(key: str, value: Any) -> None:
            layers = list(self.keys["layers"])
            layers[position] = layers[position] | {key: value}
            self.put("layers", layers)

        def remove() -> None:
            self.put("layers", [layer for at, layer in enumerate(self.keys["layers"]) if at != position])

        title = "Output layer" if is_output else f"Hidden layer {position}"
        titles = {get("activation")(): get("activation")()} | {n: a.title for n, a in ACTIVATIONS.items()}
        help = partial(_help, LayerKeys)
        with box("line fields", role="group", aria_label=title):
            text(title, "layer-title")
            neurons = number(
                "Neurons", get("neurons"), partial(put, "neurons"), whole=True, help=help("neurons")
            )
            neurons.classes("narrow")
            choice(
                "Activation", titles, get("activation"), partial(put, "activation"), help=help("activation")
            )
            switch("Bias", get("bias"), partial(put, "bias"), help=help("bias"))
            if not is_output:
                button(f"Remove {title.lower()}", self.page.doing(remove), "quiet", icon="delete", bare=True)

    def _training(self) -> None:
        def get(key: str) -> Any:
            return (TrainingKeys().model_dump(by_alias=True) | self.keys["trainingSettings"])[key]

        def put(key: str, value: Any) -> None:
            self.put("trainingSettings", self.keys["trainingSettings"] | {key: value})

        if "trainingSettings" not in self.keys:
            add = self.page.doing(self.put, "trainingSettings", {"learningRate": 0.01, "maxIterations": 500})
            with box("line"):
                button("Add training settings", add, icon="plus", help=_help(FileKeys, "trainingSettings"))
            return
        with box("pairs"):
            optimizers = {name: optimizer.title for name, optimizer in OPTIMIZERS.items()}
            losses = {name: loss.title for name, loss in LOSSES.items()}
            for key, titles in (("optimizer", optimizers), ("loss", losses)):
                choice(
                    key.title(), titles, partial(get, key), partial(put, key), help=_help(TrainingKeys, key)
                )
            for key, label in TRAINING_NUMBERS.items():
                whole, help = key == "maxIterations", _help(TrainingKeys, key)
                number(label, partial(get, key), partial(put, key), whole=whole, blank="none", help=help)
        with box("line"):
            button(
                "Remove the training settings", self.page.doing(self.put, "trainingSettings", None), "quiet"
            )
