"""One self-contained page that tells what a study found."""

from gamelearn.report.render import render_report

__all__ = ["render_report"]
