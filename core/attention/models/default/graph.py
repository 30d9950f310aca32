"""The fitted ensemble as an ONNX graph, from pairs to one estimate a slot."""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from core.attention.models.default.network import FLOOR_S, Network

OPSET, IR_VERSION = 18, 9


def export(network: Network, slope: float, intercept: float, with_seconds: bool) -> bytes:
    """`slope` and `intercept` take the log of a slot's seconds to the log-odds that it was noticed."""
    nodes: list[NodeProto] = []
    constants: list[TensorProto] = []

    def constant(values: np.typing.ArrayLike, dtype: type = np.float32) -> str:
        constants.append(numpy_helper.from_array(np.asarray(values, dtype), f"c{len(constants)}"))
        return constants[-1].name

    def op(kind: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        nodes.append(helper.make_node(kind, inputs, [name or f"v{len(nodes)}"], None, **attributes))
        return nodes[-1].output[0]

    # The members' first layers are one product, with the standardising folded in.
    first = network.weights[0] / network.scale.T
    offsets = network.biases[0] - first @ network.mean
    members, units, features = first.shape
    values = op("Min", op("Max", "features", constant(network.low)), constant(network.high))
    values = op("Gemm", constant(first.reshape(-1, features)), values, constant(offsets.reshape(-1, 1)))
    values = op("Reshape", op("Relu", values), constant([members, units, -1], np.int64))
    for layer, (weights, biases) in enumerate(zip(network.weights[1:], network.biases[1:], strict=True)):
        values = op("MatMul", constant(weights), op("Relu", values) if layer else values)
        values = op("Add", values, constant(biases))
    area = op("Gather", "features", constant(0, np.int64))
    shares = op("Sigmoid", op("Add", values, area))
    share = op("ReduceMean", shares, constant([0, 1], np.int64), keepdims=0)
    looked = op("Mul", share, "seconds")
    seconds = op("ScatterElements", "zeros", "slot", looked, name="attention_s", reduction="add")
    log = op("Log", op("Add", seconds, constant(FLOOR_S)))
    op("Sigmoid", op("Add", op("Mul", log, constant(slope)), constant(intercept)), name="p_noticed")

    floats, tensor = TensorProto.FLOAT, helper.make_tensor_value_info
    inputs = [
        tensor("features", floats, [features, "pairs"]),
        tensor("seconds", floats, ["pairs"]),
        tensor("slot", TensorProto.INT64, ["pairs"]),
        tensor("zeros", floats, ["slots"]),
    ]
    outputs = [tensor(name, floats, ["slots"]) for name in ("p_noticed", "attention_s")[: 1 + with_seconds]]
    graph = helper.make_graph(nodes, "heedlab", inputs, outputs, constants)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)
    return model.SerializeToString()
