"""Fitting models to labelled slots, one at a time or as a grid."""
