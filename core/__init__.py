"""Heedlab's logic. Nothing here imports Streamlit, Starlette or Plotly."""

import os

# As it loads, ONNX Runtime writes a device ID and starts reporting to its maker, unless this is set. Other
# libraries load it too, so it is set here, which every process and cluster worker imports before them.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
