"""Typing at the terminal."""

import io

import pytest


@pytest.fixture
def typing(upcard, monkeypatch, tmp_path):
    """Carries out a command with these lines as its input."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))

    def carry_out(command, *lines):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return upcard(command)

    return carry_out
