"""A model as a short Python script that needs NumPy alone."""

from collections.abc import Iterator

from glassnet.data.features import FEATURES
from glassnet.data.preparation import Field, Preparation
from glassnet.data.tables.cells import GAPS, category_keys, without_zeros
from glassnet.engine.activations import activation_of
from glassnet.engine.network import Network
from glassnet.engine.settings import Layer
from glassnet.experiment.model import Model
from glassnet.export.python_text import (
    POWER,
    PRODUCT,
    READ_TABLE,
    Dialect,
    body,
    call,
    function_names,
    list_code,
    script,
    table_code,
)

NUMPY = Dialect(
    "np",
    {
        "sigmoid": ("1 / (1 + np.exp(-{}))", PRODUCT, (POWER,)),
        "relu": call("np.maximum({}, 0)"),
        "softplus": call("np.logaddexp(0, {})"),
        "min": call("np.minimum({}, {})"),
        "max": call("np.maximum({}, {})"),
        "step": call("np.heaviside({}, 1)"),
    },
    constant="np.float64({})",
)

SOFTMAX = (
    "powers = np.exp(x - x.max(axis=1, keepdims=True))",
    "return powers / powers.sum(axis=1, keepdims=True)",
)

ENCODE_TABLE_ROW = '''\
def encode(row):
    """A row's values, in order or by name -> the network's inputs. None is a gap."""
    values = [row[column["name"]] for column in COLUMNS] if isinstance(row, dict) else row
    inputs = []
    for column, value in zip(COLUMNS, values, strict=True):
        names = [plain(name) for name in column.get("categories", [])]
        if value is None or (plain(value) in GAPS and plain(value) not in names):
            value = column["fill"]
        if names:
            value = column.get("also", {}).get(plain(value), value)
            inputs += [plain(value) == name for name in names]
        else:
            inputs.append((float(value) - column["shift"]) / column["scale"])
    return inputs


def plain(value):
    return str(value).strip().casefold().removesuffix(".0")'''


def numpy_script(model: Model, brief: bool = False) -> str:
    """A `brief` script is for reading: it leaves out most of any large table of weights."""
    preparation, network = model.preparation, model.network
    functions = dict(zip(function_names(network.layers), network.layers, strict=True))
    return script(
        [
            '"""A network trained in Glassnet. It needs NumPy alone: call predict(rows)."""\n\nimport numpy as np',
            body('@np.errstate(over="ignore")\ndef predict(rows):', _predict(preparation, network)),
            _classify(preparation),
            *(_activation(name, layer) for name, layer in functions.items() if name != "linear"),
            ENCODE_TABLE_ROW if preparation.kind == "table" else "",
            READ_TABLE,
            "\n".join(_constants(preparation, brief)),
            "\n".join(_weights(network, brief)),
        ]
    )


def _predict(preparation: Preparation, network: Network) -> Iterator[str]:
    given = "pixels from 0 to 1, line by line" if preparation.matrix else "values in your own units"
    answer = "outputs" if preparation.class_names else "predicted values, in your own units"
    yield f'"""Rows of {len(preparation.fields)} {given} -> rows of {answer}."""'
    if preparation.kind == "table":
        yield "x = np.array([encode(row) for row in rows], float)"
    else:
        yield "x = np.array(rows, float, ndmin=2)"
        if _is_scaled(preparation.fields):
            yield "x = (x - INPUT_SHIFTS) / INPUT_SCALES"
    if preparation.features:
        yield f"x = np.column_stack([{', '.join(map(_feature, preparation.features))}])"
    for number, (layer, name) in enumerate(
        zip(network.layers, function_names(network.layers), strict=True), 1
    ):
        sums = f"x @ W{number}" + (f" + b{number}" if layer.bias else "")
        yield f"x = {sums}" if name == "linear" else f"x = {name}({sums})"
    yield "return x * OUTPUT_SCALES + OUTPUT_SHIFTS" if _is_scaled(preparation.targets) else "return x"


def _is_scaled(fields: tuple[Field, ...]) -> bool:
    return any((field.shift, field.scale) != (0, 1) for field in fields)


def _feature(key: str) -> str:
    product = " * ".join(f"x[:, {factor}]" for factor in FEATURES[key].factors)
    return f"np.sin({product})" if FEATURES[key].sine else product


def _classify(preparation: Preparation) -> str:
    if not preparation.class_names:
        return ""
    if len(preparation.targets) == 1:
        positions = f"(predict(rows)[:, 0] >= {preparation.cut!r}).astype(int)"
    else:
        positions = "predict(rows).argmax(axis=1)"
    lines = ['"""The name of each row\'s class."""', f"return [CLASS_NAMES[i] for i in {positions}]"]
    return body("def classify(rows):", lines)


def _activation(name: str, layer: Layer) -> str:
    expression = activation_of(layer).expression
    return body(f"def {name}(x):", SOFTMAX if expression is None else [f"return {NUMPY.write(expression)}"])


def _constants(preparation: Preparation, brief: bool) -> Iterator[str]:
    if preparation.class_names:
        yield list_code("CLASS_NAMES", list(map(repr, preparation.class_names)), brief)
    scaled = {"OUTPUT": preparation.targets}
    if preparation.kind == "table":
        yield f"GAPS = {sorted(GAPS)!r}"
        yield list_code("COLUMNS", list(map(_column, preparation.fields)), brief)
    else:
        scaled["INPUT"] = preparation.fields
    for side, fields in scaled.items():
        if _is_scaled(fields):
            yield list_code(f"{side}_SHIFTS", [repr(field.shift) for field in fields], brief)
            yield list_code(f"{side}_SCALES", [repr(field.scale) for field in fields], brief)


def _column(field: Field) -> str:
    if field.categories:
        fill = field.categories[int(field.fill)]
        also = {"also": spellings} if (spellings := _other_spellings(field.categories)) else {}
        return repr({"name": field.name, "categories": list(field.categories), "fill": fill} | also)
    return repr({"name": field.name, "shift": field.shift, "scale": field.scale, "fill": field.fill})


def _other_spellings(categories: tuple[str, ...]) -> dict[str, str]:
    """The other spellings that Glassnet reads as one of these categories: True for "yes", 1067 for "01067"."""
    found = without_zeros(categories)
    for spelling in ("true", "false", "yes", "no", "y", "n", "1", "0"):
        keys = category_keys([*categories, spelling])
        for name in categories:
            if keys[name] == keys[spelling] and name != spelling:
                found[spelling] = name
    return found


def _weights(network: Network, brief: bool) -> Iterator[str]:
    yield "# Each layer's weights (a row for each input, a column for each neuron) and biases"
    for index, layer in enumerate(network.layers):
        yield table_code(f"W{index + 1}", network.weights[index], brief)
        if layer.bias:
            yield table_code(f"b{index + 1}", network.biases[index][None], brief)
