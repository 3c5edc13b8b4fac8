"""Drawings of the results. Each module offers the figures that a study supports."""
