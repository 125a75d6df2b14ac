"""Any change in play, in the rules' keys or in the policies' API is seen, and is deliberate."""

import pytest

from tests.games.generated import GOLDEN, generated


@pytest.mark.parametrize("path", generated(), ids=lambda path: path.name)
def test_a_generated_file_is_up_to_date(path):
    text = generated()[path]()
    assert path.read_text(encoding="utf-8") == text, "If the change is meant, run scripts/rewrite."


def test_no_golden_file_is_left_over():
    assert set(GOLDEN.iterdir()) <= set(generated())
