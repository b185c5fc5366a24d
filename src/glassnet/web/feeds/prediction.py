"""The feed of the model's answer for the tried input."""

from typing import Any

import numpy as np
from PIL import Image

from glassnet.data.preparation import Array, Preparation
from glassnet.experiment.score import amount, answered
from glassnet.insight.fields import levels
from glassnet.web.feeds.registry import Ask, Look, feed, finite

MOST_BARS = 10
STAGE_SIDE = 56


def describe(preparation: Preparation, outputs: Array) -> str:
    """One item's outputs or targets (1 x outputs) as a class name, or as values in the user's units."""
    if not answered(outputs)[0]:
        return "No answer"
    if preparation.task == "classification":
        return preparation.class_names[int(preparation.classify(outputs)[0])]
    values = preparation.decode(outputs)[0]
    return ", ".join(
        amount(value, target.unit) for value, target in zip(values, preparation.targets, strict=True)
    )


def _bars(preparation: Preparation, outputs: Array) -> list[dict[str, Any]]:
    """A bar for each of the strongest classes. A single output is the second class's share."""
    values = np.nan_to_num(outputs[0])
    if len(values) == 1:
        low, high = preparation.label_values
        second = np.clip((values[0] - low) / (high - low), 0, 1)
        values = np.array([1 - second, second])
    strongest = np.sort(np.argsort(values)[-MOST_BARS:])
    return [
        {
            "name": preparation.class_names[i],
            "value": finite(values[i]),
            "share": float(np.clip(values[i], 0, 1)),
        }
        for i in strongest
    ]


@feed("answer", period=0.05)
def answer(look: Look, ask: Ask) -> dict[str, Any]:
    view, preparation, probe = look.view, look.view.data.preparation, look.view.probe
    if probe.blank:
        return {"verdict": "Blank", "detail": "Nothing stands out." if probe.stages else "Draw something."}
    outputs = view.network.predict(view.probe_inputs)
    classified = preparation.class_names and answered(outputs)[0]
    details = [f"output {outputs[0, 0]:.3f}"] if classified and outputs.shape[1] == 1 else []
    if preparation.task == "regression":
        details.append(", ".join(target.name for target in preparation.targets))
    if probe.targets is not None:
        details.append(f"{probe.title}, labelled {describe(preparation, probe.targets[None])}")
    answer: dict[str, Any] = {
        "verdict": describe(preparation, outputs),
        "detail": "; ".join(details),
        "notes": probe.notes,
    }
    if classified:
        shares = outputs.shape[1] == 1 or view.setup.output.activation == "softmax"
        answer |= {"bars": _bars(preparation, outputs), "probabilities": shares}
    if preparation.kind == "image" and preparation.matrix:
        answer |= {"picture": levels(probe.raw), "columns": preparation.matrix[1]}
    return answer


@feed("stages", live=False)
def stages(look: Look, ask: Ask) -> dict[str, Any]:
    shown = []
    for title, greys in look.view.probe.stages:
        image = Image.fromarray((255 * greys.clip(0, 1)).astype(np.uint8))
        image.thumbnail((STAGE_SIDE, STAGE_SIDE))
        shown.append({"title": title, "greys": np.asarray(image).ravel(), "columns": image.width})
    return {"stages": shown}
