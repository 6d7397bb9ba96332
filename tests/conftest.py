from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of generated inputs and their expected values."""
    return Path(__file__).parent / "reference"


@pytest.fixture(scope="session")
def published():
    """Other people's published files, which may not be shipped, laid out as on the download host."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the published data are not beside this checkout")
    return folder
