"""Writing a dataset as JSON, in the format that `manual` reads."""

import json
from typing import Any

from glassnet.data.dataset import PART_NAMES
from glassnet.data.items import TRAIN, ItemSet
from glassnet.data.layout import input_names
from glassnet.data.manual_presets import write_preset
from glassnet.data.manual_schema import FORMAT
from glassnet.data.preparation import Array


def write_json(items: ItemSet, with_items: bool = True) -> str:
    """The text of a JSON file, with one line for each item and for each other key."""
    lines = [f'  "{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in heading(items).items()]
    rows = [
        f'\n    {{"data": {_numbers(data)}, "labels": {_numbers(labels)}'
        + ("}" if part == TRAIN else f', "part": "{PART_NAMES[part]}"}}')
        for data, labels, part in (
            zip(items.raw, items.targets, items.parts, strict=True) if with_items else ()
        )
    ]
    return "{\n" + ",\n".join([*lines, f'  "items": [{",".join(rows)}\n  ]']) + "\n}\n"


def _numbers(row: Array) -> str:
    """Each number in the fewest digits that read back the same at the row's precision."""
    return "[" + ", ".join(str(value).removesuffix(".0") for value in row) + "]"


def heading(items: ItemSet) -> dict[str, Any]:
    """Everything but the items: the keys that the manual asks for, and the others if they say something."""
    about, layout, options = items.about, items.layout, items.default_options
    n_inputs, single = len(layout.fields), layout.task == "classification" and len(layout.targets) == 1
    presets = [
        write_preset(preset.with_outputs(len(layout.targets)), n_inputs).model_dump(
            by_alias=True, exclude_unset=True, exclude_none=True
        )
        for preset in about.presets
    ]
    names, units = [field.name for field in layout.fields], [field.unit for field in layout.fields]
    named = names != input_names(n_inputs, layout.matrix) or (len(items) == 0 and not layout.matrix)
    optional = {
        "credit": about.credit,
        "matrix": layout.matrix,
        "isImage": layout.kind == "image",
        "outputDescription": layout.class_names[single:] or [target.name for target in layout.targets],
        "otherClass": single and layout.class_names[0],
        "labelValues": single and layout.label_values != (0, 1) and layout.label_values,
        "inputDescription": named and names,
        "inputUnits": any(units) and units,
        "stepSize": layout.step_size,
        "extent": items.extent,
        "features": options.features,
        "scaling": options.scaling,
        "shifts": options.shifts,
        **(presets[0] if presets else {}),
        "morePresets": presets[1:],
    }
    required = {"description": about.description, "isValidationset": about.validation_only}
    return {"format": FORMAT, **required, "problemType": layout.task} | {
        key: value for key, value in optional.items() if value
    }
