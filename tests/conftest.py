import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def lab():
    """Real laboratory data, which is read in place and never copied into the project."""
    folder = Path(os.environ.get("GAMELEARN_LAB", Path(__file__).parents[2] / "shared" / "lab"))
    if not folder.is_dir():
        pytest.skip(f"no laboratory data at {folder}; set GAMELEARN_LAB to its folder")
    return folder
