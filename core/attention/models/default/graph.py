"""The fitted ensembles as one ONNX graph, from pairs to estimates for each slot."""

from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from core.attention.models.default.calibration import Calibrated
from core.attention.models.default.features import AREA_ROW, ROW_NAMES
from core.attention.models.default.network import FLOOR_S, Network
from core.attention.models.family import OUTPUTS
from core.recordings.basis import CURSOR, EXPOSURE

OPSET, IR_VERSION = 18, 9


class _Builder:
    """Collects a graph's nodes and constants. Each method returns the name of the value that it adds."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, values: np.typing.ArrayLike, dtype: type = np.float32) -> str:
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *inputs: str, name: str = "", **attributes: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [name or f"v{len(self.nodes)}"], None, **attributes))
        return self.nodes[-1].output[0]

    def sum_by_slot(self, of_pairs: str) -> str:
        return self.op("ScatterElements", "zeros", "slot", of_pairs, reduction="add")


def export(with_cursor: Calibrated, exposure: Calibrated, with_seconds: bool) -> bytes:
    """The graph reads what `pairs.feeds_of` gives, and its outputs are named in `family.OUTPUTS`."""
    graph = _Builder()
    op, constant = graph.op, graph.constant
    on_screen_s = graph.sum_by_slot("seconds")
    outputs = []
    for basis, part in ((CURSOR, with_cursor), (EXPOSURE, exposure)):
        p_name, seconds_name = OUTPUTS[basis]
        shares = _shares(graph, part.network, name=f"{basis}_shares")
        share = op("ReduceMean", shares, constant([0, 1], np.int64), keepdims=0)
        seconds = graph.sum_by_slot(op("Mul", share, "seconds"))
        log_seconds = op("Log", op("Add", seconds, constant(FLOOR_S)))
        log_odds = op("Add", op("Mul", log_seconds, constant(part.slope)), constant(part.intercept))
        outputs.append(op("Sigmoid", log_odds, name=p_name))
        if with_seconds:
            corrected = op("Mul", seconds, op("Gather", constant(part.format_factors), "format"))
            outputs.append(op("Min", corrected, on_screen_s, name=seconds_name))

    floats, integers, tensor = TensorProto.FLOAT, TensorProto.INT64, helper.make_tensor_value_info
    inputs = [
        tensor("features", floats, [len(ROW_NAMES), "pairs"]),
        tensor("seconds", floats, ["pairs"]),
        tensor("slot", integers, ["pairs"]),
        tensor("zeros", floats, ["slots"]),
        tensor("format", integers, ["slots"]),
    ]
    results = [tensor(name, floats, ["slots"]) for name in outputs]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "heedlab", inputs, results, graph.constants),
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
    )
    return model.SerializeToString()


def _shares(graph: _Builder, network: Network, name: str) -> str:
    """Add what `Network.shares` computes, as [members, 1, pairs]."""
    op, constant = graph.op, graph.constant
    values = "features"
    if len(network.rows) < len(ROW_NAMES):
        values = op("Gather", values, constant(network.rows, np.int64))
    values = op("Min", op("Max", values, constant(network.low)), constant(network.high))
    # The members' first layers are one matrix product, with the standardising folded in.
    first = network.weights[0] / network.scale.T
    offsets = network.biases[0] - first @ network.mean
    members, units, inputs = first.shape
    values = op("Gemm", constant(first.reshape(-1, inputs)), values, constant(offsets.reshape(-1, 1)))
    values = op("Reshape", op("Relu", values), constant([members, units, -1], np.int64))
    for layer, (weights, biases) in enumerate(zip(network.weights[1:], network.biases[1:], strict=True)):
        values = op("MatMul", constant(weights), op("Relu", values) if layer else values)
        values = op("Add", values, constant(biases))
    area = op("Gather", "features", constant(AREA_ROW, np.int64))
    return op("Sigmoid", op("Add", values, area), name=name)
