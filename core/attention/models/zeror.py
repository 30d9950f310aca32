"""ZeroR, which always answers with the majority class (pay-per-attention paper, section 5.2)."""

from collections.abc import Sequence

import numpy as np

from core.attention.models.family import Example, Family, Feeds, Fitted, Labelled, Run, Settings


def encode(examples: Sequence[Example], settings: Settings) -> Feeds:
    return {"zeros": np.zeros(sum(len(example.slots) for example in examples), np.float32)}


def fit(train: Labelled, validation: Labelled | None, settings: Settings, run: Run) -> Fitted:
    """The estimate is the share of slots noticed, which is over a half when they are the majority."""
    import onnx.parser

    share = np.float32(train.labels.mean())
    graph = onnx.parser.parse_model(
        f"""<ir_version: 8, opset_import: ["" : 17]>
        zeror (float[slots] zeros) => (float[slots] p_noticed) <float share = {{{share:.9f}}}> {{
            p_noticed = Add(zeros, share)
        }}"""
    )
    run.report(1, {})
    return Fitted(graph.SerializeToString(), settings, lambda feeds: feeds["zeros"] + share)


FAMILIES = {
    "zeror": Family(
        title="ZeroR",
        inputs="Nothing: every slot gets the share of slots noticed in training",
        encode=encode,
        fit=fit,
        presets={"pay-per-attention": {}},
        needs_box=lambda settings: False,
    )
}
