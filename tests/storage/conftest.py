import shutil

import pytest

from tests.storage.carrying_on import RELEASED


@pytest.fixture
def released(tmp_path):
    """Makes a copy of a run that the first release stored."""
    return lambda name: shutil.copytree(RELEASED / name, tmp_path / name)
