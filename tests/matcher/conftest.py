import pytest

from errorkb.matcher.stream import sweep


@pytest.fixture(params=["paste", "large log"])
def any_size(request, monkeypatch):
    """Run once reading every line, and once reading only near hits."""
    if request.param == "large log":
        monkeypatch.setattr(sweep, "THOROUGH_BYTES", 0)
