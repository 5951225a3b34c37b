"""Finds the errors in a log, the record of each, and which of them is the cause."""

from errorkb.matcher.fit.match_trace import MatchTrace, trace_match
from errorkb.matcher.fit.value_guess import propose_template
from errorkb.matcher.index.builder import write_index
from errorkb.matcher.index.compiled import Index
from errorkb.matcher.index.container import IndexFileError
from errorkb.matcher.index.entry import Entry, Place
from errorkb.matcher.matcher import Matcher
from errorkb.matcher.results import Diagnosis, Finding, MatchType, Options, Role

__all__ = [
    "Diagnosis",
    "Entry",
    "Finding",
    "Index",
    "IndexFileError",
    "MatchTrace",
    "MatchType",
    "Matcher",
    "Options",
    "Place",
    "Role",
    "propose_template",
    "trace_match",
    "write_index",
]
