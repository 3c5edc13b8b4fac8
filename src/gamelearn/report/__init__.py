"""Self-contained pages that tell what a study and its checks found."""

from gamelearn.report.render import render_check, render_report

__all__ = ["render_check", "render_report"]
