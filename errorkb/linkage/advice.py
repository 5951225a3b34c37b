"""The fix for a missing class or method, once it is known which releases have it."""

from errorkb.ecosystems import ECOSYSTEMS, Pin
from errorkb.ecosystems.maven_versions import maven_key
from errorkb.fixes import Fix, FixEvidence, FixKind
from errorkb.linkage.members import MissingMember
from errorkb.linkage.search import MemberSpan


def fix_for(member: MissingMember, artifact: Pin, span: MemberSpan) -> Fix:
    """The artifact's version is the user's, or empty if it is unknown."""
    kind, version, text = _advice(member, artifact, span)
    maven = ECOSYSTEMS[artifact.ecosystem]
    requirement = maven.requirement(artifact.name, version)
    return Fix(
        kind=kind,
        requirements=(requirement,),
        text=text,
        evidence=_evidence(member, artifact.name, span),
        # That command changes a dependency, and cannot add one.
        command=None if kind is FixKind.INSTALL else maven.install_command([requirement]),
    )


def _advice(member: MissingMember, artifact: Pin, span: MemberSpan) -> tuple[FixKind, str, str]:
    name, running = artifact.name, artifact.version
    has_it = running and maven_key(span.first) <= maven_key(running) <= maven_key(span.last)
    if has_it and member.method:
        text = f"{name} {running} has `{member}`, so another copy of the class is being loaded."
        return FixKind.PIN, running, f"{text} Keep only that release on the class path."
    if has_it:
        text = f"{name} {running} has `{member}`, so that jar is not on the class path at run time."
        return FixKind.INSTALL, running, f"{text} Check its scope, and how the service is packaged."
    if not running and not member.method:
        text = f"Put {name} on the class path, at a release from {span.first} to {span.last}."
        return FixKind.INSTALL, span.last, f"{text} Those have `{member}`."
    origin = f" from {running}" if running else ""
    if maven_key(running) < maven_key(span.first) if running else not span.after:
        limit = (
            f"a release from {span.first} to {span.last}"
            if span.after
            else f"{span.first} or newer"
        )
        return (
            FixKind.UPGRADE,
            span.first,
            f"Upgrade {name}{origin} to {limit}, which has `{member}`.",
        )
    text = f"Go back{origin} to {name} {span.last}, the last release that has `{member}`"
    return FixKind.PIN, span.last, f"{text}, or upgrade the code that uses it."


def _evidence(member: MissingMember, name: str, span: MemberSpan) -> tuple[FixEvidence, ...]:
    facts = []
    if span.before:
        facts.append((span.first, f"`{member}` is there; {span.before} does not have it yet."))
    if span.after:
        facts.append((span.after, f"`{member}` is gone; {span.last} is the last to have it."))
    else:
        facts.append((span.last, f"`{member}` is still there."))
    return tuple(FixEvidence(package=name, release=release, text=text) for release, text in facts)
