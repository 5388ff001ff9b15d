import pytest


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder in which a command keeps its temporary files."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    return folder
