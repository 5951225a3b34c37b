import threading
from concurrent.futures import CancelledError

import pytest

from errorkb.catalog.ingest.scans import no_progress
from errorkb.cli.scanning.read_ahead import ReadAhead


def test_the_next_read_runs_while_the_last_is_being_saved():
    second_began = threading.Event()
    with ReadAhead(no_progress) as ahead:
        reads = ahead.of(iter([lambda: "first", second_began.set]))
        assert next(reads)() == "first"
        assert second_began.wait(30)


def test_a_failed_read_is_raised_in_its_turn_and_the_rest_go_on():
    with ReadAhead(no_progress) as ahead:
        failing, fine = ahead.of(iter([lambda: 1 / 0, lambda: "fine"]))
        with pytest.raises(ZeroDivisionError):
            failing()
        assert fine() == "fine"


def test_leaving_early_stops_a_read_at_its_next_report():
    def endless():
        while True:
            ahead.progress("scanning", 0, 0)

    with ReadAhead(no_progress) as ahead:
        first = next(ahead.of(iter([endless, endless])))
    with pytest.raises(CancelledError):
        first()
