"""The two papers' tables and figures from their printed numbers, and an audit of those numbers."""

from gamelearn.published.offers import outputs

__all__ = ["outputs"]
