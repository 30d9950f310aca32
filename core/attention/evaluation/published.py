"""The papers' own best figures."""

import pandas as pd

PUBLISHED_NOTE = (
    "Published, from other data (the Attentive Cursor Dataset, self-reported): for reference only."
)
_SIGIR, _TOIS = "Arapakis and Leiva (2020)", "Arapakis, Penta, Joho and Leiva (2020)"
_PUBLISHED = (
    (_SIGIR, "native", "SqueezeNet and ResNet-50", 0.690),
    (_SIGIR, "display, top left", "AlexNet", 0.708),
    (_SIGIR, "display, top right", "ResNet-50", 0.739),
    (_TOIS, "native", "BLSTM", 0.634),
    (_TOIS, "display, top left", "Random forest", 0.641),
    (_TOIS, "display, top right", "BLSTM", 0.630),
)


def published_table() -> pd.DataFrame:
    """The best AUC that each of the two papers reports for each kind of ad."""
    rows = [(*row, f"{auc:.3f}") for *row, auc in _PUBLISHED]
    return pd.DataFrame(rows, columns=["Paper", "Ad", "Best model", "Published AUC"])
