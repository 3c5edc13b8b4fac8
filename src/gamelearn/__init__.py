"""Fit and compare models of learning in games, subject by subject."""
