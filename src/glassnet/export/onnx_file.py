"""A model as an ONNX graph: one float32 matrix of raw rows in, one of outputs out."""

import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from glassnet.data.features import FEATURES
from glassnet.data.preparation import Preparation
from glassnet.engine.activations import activation_of
from glassnet.engine.expression import Expression
from glassnet.engine.network import Network
from glassnet.errors import InputError
from glassnet.experiment.model import Model

OPSET, IR_VERSION = 17, 8  # old enough for any runtime in use


class Graph:
    """Collects nodes and constants. Each method returns the name of the value that it made."""

    def __init__(self, onnx: Any) -> None:
        self.onnx = onnx
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def constant(self, values: ArrayLike, name: str = "", kind: type = np.float32) -> str:
        name = name or f"constant_{len(self.constants)}"
        self.constants.append(self.onnx.numpy_helper.from_array(np.asarray(values, kind), name))
        return name

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(self.onnx.helper.make_node(operator, inputs, [name], **attributes))
        return name

    def zero_or_one(self, condition: str) -> str:
        return self.node("Cast", condition, to=self.onnx.TensorProto.FLOAT)

    def columns(self, matrix: str, positions: ArrayLike) -> str:
        return self.node("Gather", matrix, self.constant(positions, kind=np.int64), axis=1)

    def formula(self, expression: Expression, x: str) -> str:
        if not expression.args:
            return x if expression.op == "x" else self.constant(expression.value)
        args = [self.formula(arg, x) for arg in expression.args]
        if expression.op == "step":
            return self.zero_or_one(self.node("GreaterOrEqual", *args, self.constant(0)))
        return self.node(expression.op.capitalize(), *args)  # ONNX has each of the others, by the same name


def to_onnx(model: Model) -> bytes:
    try:
        import onnx
    except ImportError:
        raise InputError("ONNX export needs one more package. Install it with: pip install onnx") from None
    preparation, graph = model.preparation, Graph(onnx)
    inputs = _features(graph, preparation, _encoded(graph, preparation, "inputs"))
    _decoded(graph, preparation, _layers(graph, model.network, inputs))
    graph.nodes[-1].output[0] = "outputs"
    ends = [
        [onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["items", len(fields)])]
        for name, fields in (("inputs", preparation.fields), ("outputs", preparation.targets))
    ]
    result = onnx.helper.make_model(
        onnx.helper.make_graph(graph.nodes, "network", ends[0], ends[1], graph.constants),
        producer_name="Glassnet",
        ir_version=IR_VERSION,
        opset_imports=[onnx.helper.make_opsetid("", OPSET)],
    )
    onnx.helper.set_model_props(
        result, {key: json.dumps(value) for key, value in _metadata(preparation).items()}
    )
    return bytes(result.SerializeToString())


def _encoded(graph: Graph, preparation: Preparation, raw: str) -> str:
    """`Field.encode` for all fields at once. First each field is repeated for each input that it becomes."""
    if preparation.but(features=()).used_as_given:
        return raw
    fields = preparation.fields
    owners, codes = np.array([(i, c) for i, f in enumerate(fields) for c in range(len(f.categories) or 1)]).T
    shifts, scales, is_category = np.array([(f.shift, f.scale, bool(f.categories)) for f in fields])[owners].T
    spread = graph.columns(raw, owners) if is_category.any() else raw
    rounded = shifts.astype(np.float32)  # a shift such as 2019.37 needs more digits than one float32 has
    centred = graph.node(
        "Sub", graph.node("Sub", spread, graph.constant(rounded)), graph.constant(shifts - rounded)
    )
    inputs = graph.node("Div", centred, graph.constant(scales))
    if is_category.any():
        matches = graph.zero_or_one(graph.node("Equal", spread, graph.constant(codes)))
        inputs = graph.node("Where", graph.constant(is_category, kind=bool), matches, inputs)
    fills = np.concatenate([field.encode(np.array([np.nan])) for field in fields], axis=1)
    return graph.node("Where", graph.node("IsNaN", spread), graph.constant(fills), inputs)


def _features(graph: Graph, preparation: Preparation, inputs: str) -> str:
    columns = []
    for feature in (FEATURES[key] for key in preparation.features):
        product = graph.node("ReduceProd", graph.columns(inputs, feature.factors), axes=[1])
        columns.append(graph.node("Sin", product) if feature.sine else product)
    return graph.node("Concat", *columns, axis=1) if columns else inputs


def _layers(graph: Graph, network: Network, x: str) -> str:
    for index, layer in enumerate(network.layers):
        parameters = [graph.constant(network.weights[index], f"W{index + 1}")]
        if layer.bias:
            parameters.append(graph.constant(network.biases[index], f"b{index + 1}"))
        sums, expression = graph.node("Gemm", x, *parameters), activation_of(layer).expression
        x = graph.node("Softmax", sums, axis=1) if expression is None else graph.formula(expression, sums)
    return x


def _decoded(graph: Graph, preparation: Preparation, outputs: str) -> str:
    if preparation.task == "classification":
        return outputs
    scaled = graph.node("Mul", outputs, graph.constant([target.scale for target in preparation.targets]))
    return graph.node("Add", scaled, graph.constant([target.shift for target in preparation.targets]))


def _metadata(preparation: Preparation) -> dict[str, object]:
    """What the columns of the two matrices mean. Each value is stored as JSON."""
    metadata: dict[str, object] = {
        "task": preparation.task,
        "input_names": [field.name for field in preparation.fields],
        "output_names": [target.name for target in preparation.targets],
        "class_names": preparation.class_names,
        "category_codes": {
            field.name: {name: code for code, name in enumerate(field.categories)}
            for field in preparation.fields
            if field.categories
        },
    }
    if preparation.class_names and len(preparation.targets) == 1:
        metadata["threshold"] = preparation.cut
    if preparation.matrix:
        metadata["image_shape"] = preparation.matrix
    return metadata
