"""The proofs that bundled advice declares, and those of them that have a recorded run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from errorkb.catalog.advice.text import Proof
from errorkb.catalog.exchange.readers.fields import Fields
from errorkb.proofs.environments import ProofEnvironment, bundled_environments, digest_of
from errorkb.proofs.notation import ProofError, failing_version, fixed_version, program_of


@dataclass(frozen=True, slots=True)
class ProofCase:
    """One proof on one release."""

    # Its key in the ledger, which changes with anything that the proof vouches for.
    digest: str
    place: str = field(compare=False)
    text: str = field(compare=False)
    environment: ProofEnvironment = field(compare=False)
    # The title of the variant that it proves, if it is a variant's.
    variant: str = field(compare=False)
    # A program that only warns may still exit with 0.
    must_exit_badly: bool = field(compare=False)


def cases_of(given: Fields, variant: str = "") -> tuple[ProofCase, ...]:
    """From an entry's fields, or from a variant's laid over them."""
    text = given.text("proof", default="").rstrip()
    if not text:
        return ()
    _check_notation(given, text)
    claim = (text, given.text("message"), variant, given.texts("solutions")[0])
    is_error = given.text("severity", default="error") in ("error", "critical")
    return tuple(
        ProofCase(digest_of(each.digest, *claim), given.place, text, each, variant, is_error)
        for each in _environments(given)
    )


def recorded_proof(cases: Sequence[ProofCase], ledger: Mapping[str, str]) -> Proof | None:
    held = [case for case in cases if case.digest in ledger]
    if not held:
        return None
    releases = tuple(ledger[case.digest] for case in held)
    return Proof(held[0].text, held[0].environment.setup.rstrip(), releases)


def _check_notation(given: Fields, text: str) -> None:
    try:
        failing = program_of(failing_version(text), "main")
        fixed = program_of(fixed_version(text), "main")
    except ProofError as error:
        given.fail("proof", str(error))
    if failing == fixed:
        given.fail("proof", "changes nothing: mark the fix's lines with `- ` and `+ `")


def _environments(given: Fields) -> list[ProofEnvironment]:
    known = bundled_environments()
    keys = given.texts("runs_on")
    if not keys or not set(keys) <= known.keys():
        given.fail("runs_on", f"expected a list of some of {', '.join(known)}")
    return [known[key] for key in keys]
