import pytest

from errorkb.matcher.stream import sweep


@pytest.fixture(params=["paste", "large log"])
def any_size(request, monkeypatch):
    """Run once as the end of a log, where every line is read, and once as its middle."""
    if request.param == "large log":
        monkeypatch.setattr(sweep, "LAST_LINES", 0)
