import pytest
from PIL import Image

from gamelearn.report import render_report


@pytest.fixture(scope="session")
def page_of(tmp_path_factory):
    """Write the report of some results, with a plain picture in each figure's place."""

    def write(results):
        folder = tmp_path_factory.mktemp("a report")
        Image.new("RGB", (1440, 400), "grey").save(folder / "figure.png")
        page = folder / "report.html"
        page.write_text(render_report(results, lambda _: folder / "figure.png", folder=folder), "utf-8")
        return page

    return write
