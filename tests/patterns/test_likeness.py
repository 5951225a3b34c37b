import pytest

from errorkb.patterns.likeness import ALIKE, likeness

ADVICE = "There is no room for the blocks. Try a higher `share` when starting the engine"


@pytest.mark.parametrize(
    ("first", "second", "is_alike"),
    [
        ("n must be at least 1, got {}.", "stream_interval must be at least 1, got {}.", False),
        ("top_k must be at least 1, got {}.", "min_p must be at least 1, got {}.", False),
        ("num_tokens must be greater than 0", "num_new_tokens must be greater than 0", True),
        (f"{ADVICE}. See more.", f"{ADVICE} (it counts on a CPU too, oddly). See more.", True),
    ],
)
def test_a_rewording_keeps_its_subject(first, second, is_alike):
    assert (likeness(first, second) >= ALIKE) is is_alike
