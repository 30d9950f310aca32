"""The default model. It estimates the time spent looking at each slot, four times a second, and sums it.

Scoring goes through `steps` (the recording at four steps a second), `pairs` (each slot in each step in which
it could be seen) and `features` (the list of what the networks read, computed in `context` and `placement`).
Fitting goes through `lessons`, `network`, `training` and `calibration`, and `graph` exports the result.
"""
