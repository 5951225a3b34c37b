"""Models of three routines, written for this project, each with its errors and its result."""

from errorkb.checks.reference.acceptance import resolve_acceptance_rates
from errorkb.checks.reference.ngram_result import write_result
from errorkb.checks.reference.speculation import prepare_speculation

__all__ = ["prepare_speculation", "resolve_acceptance_rates", "write_result"]
