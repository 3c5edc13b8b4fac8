"""The compiled engine. One driver runs a model's rule for fitting, prediction and simulation."""
