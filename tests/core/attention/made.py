"""Made-up labelled studies, and a model that needs no fitting."""

from dataclasses import replace

import numpy as np
import onnx.parser
import pandas as pd

from core.attention.inference.cards import Card
from core.attention.inference.model import load_model
from core.attention.training.source import Source
from core.store.adding import add_recordings
from core.store.studies import create_study, get_study
from core.workflows.scoring import score_pending
from tests.core.attention.models.planted import recordings


def people(count, each=1, seed=0):
    """Planted recordings, `each` to a participant, in two conditions and with traits."""
    return [
        replace(
            one,
            name=f"{seed}-{one.name}",
            participant=f"p{index // each}",
            condition=("left", "right")[index // each % 2],
            traits={
                "gender": ("female", "male")[index // each // 2 % 2],
                "age": str(20 + index // each % 3 * 15),
            },
        )
        for index, one in enumerate(recordings(count * each, seed))
    ]


def source(made):
    return Source("made", made, "made")


def constant_model(share=0.25, **card):
    graph = onnx.parser.parse_model(
        f"""<ir_version: 8, opset_import: ["" : 17]>
        constant (float[slots] zeros) => (float[slots] p_noticed) <float share = {{{share}}}> {{
            p_noticed = Add(zeros, share)
        }}"""
    )
    return load_model(graph.SerializeToString(), Card(family="zeror", **card))


def add_study(store, name, made):
    add_recordings(store, create_study(store, name), made)
    score_pending(store, get_study(store, name))
    return get_study(store, name)


def frame_of(truth, p, participant=None):
    person = np.arange(len(truth)) if participant is None else participant
    columns = {"label": truth, "p_noticed": p, "score": p, "fixation_s": np.nan, "attention_s": np.nan}
    return pd.DataFrame(columns | {"participant": person, "recording": person, "scorable": True, "split": 0})


QUICK_FOREST = {"trees": 5, "features": 0.2, "epsilon": 0}
