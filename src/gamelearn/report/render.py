"""Fill the page's template."""

import base64
import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from gamelearn import catalogue
from gamelearn.estimation.results import Results
from gamelearn.presentation.outputs import Output, Table, TableOutput
from gamelearn.report.exhibits import figure_exhibit, table_exhibit
from gamelearn.report.findings import findings, overview
from gamelearn.report.methods import methods
from gamelearn.report.provenance import provenance
from gamelearn.report.subjects import subject_data

PAGE = Path(__file__).with_name("page")


def render_report(
    results: Results,
    figure_file: Callable[[Output], Path],
    table_of: Callable[[TableOutput], Table] | None = None,
    folder: Path | None = None,
) -> str:
    """The page, which is the same whenever its inputs are.

    `figure_file` gives each figure's PNG, and each book's PDF. Tables are made afresh unless `table_of` has
    them. Given the `folder` of a workflow's results, the page links to the files that lie around it.
    """
    study = results.study
    tables = {name: output for name, output in results.outputs.items() if isinstance(output, TableOutput)}
    made = cache(lambda name: table_of(tables[name]) if table_of else tables[name].make(results))
    sections = {
        title: [
            table_exhibit(output, made(output.name), folder)
            if isinstance(output, TableOutput)
            else figure_exhibit(output, figure_file(output), folder)
            for output in outputs
        ]
        for title, outputs in catalogue.sections(study).items()
    }
    script = "\n".join((PAGE / name).read_text("utf-8") for name in ("tables.js", "chart.js", "subjects.js"))

    environment = Environment(
        loader=FileSystemLoader(PAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return environment.get_template("report.html").render(
        study=study,
        overview=overview(study),
        findings=findings(study, lambda name: made(name).data if name in tables else None),
        sections=sections,
        subjects=subject_data(results) if study.players else None,
        methods=methods(study, tables),
        provenance=provenance(study),
        style=(PAGE / "report.css").read_text("utf-8"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
