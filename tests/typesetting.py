"""Compiling tables and reading PDFs back, where the programs for it are installed."""

import shutil
import subprocess

import pytest


def run(program, *arguments, cwd=None):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    done = subprocess.run([program, *arguments], cwd=cwd, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def compile_tables(folder):
    """Typeset every .tex file in the folder as one plain article, and give LaTeX's log."""
    tables = "\n".join(rf"\input{{{path.name}}}\clearpage" for path in sorted(folder.glob("*.tex")))
    preamble = r"\documentclass{article}\usepackage{array,booktabs,longtable}"
    (folder / "article.ltx").write_text(rf"{preamble}\begin{{document}}{tables}\end{{document}}")
    command = ("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "article.ltx")
    run(*command, cwd=folder)  # measures the columns of long tables
    return run(*command, cwd=folder)


def pdf_text(path):
    return run("pdftotext", "-layout", path, "-")
