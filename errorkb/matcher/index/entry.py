"""What the index knows about a record."""

from dataclasses import dataclass

from errorkb.patterns import Template
from errorkb.vocabulary import Nature, Origin, Severity


@dataclass(frozen=True, slots=True)
class Place:
    """One of a record's sites."""

    # The site's stable key; unique within the record.
    key: str
    package: str
    release: str
    # 0 for the package's newest release; higher for older ones and for bundled or imported sites.
    age: int
    # Import-relative, as in a traceback.
    path: str
    line: int
    end_line: int
    function: str = ""
    error_class: str = ""
    severity: Severity = Severity.ERROR
    # A `SiteKind` value; empty for a site that was not scanned.
    kind: str = ""
    wraps: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    id: str
    repo: str
    template: Template
    # Newest first; never empty.
    places: tuple[Place, ...]
    # Without it, the template is the normalised statement: found by frame or by its echo.
    has_message: bool = True
    # An imported pattern that is no template. It replaces the template, and runs on RE2.
    regex: str = ""
    code: str = ""
    origin: Origin = Origin.DERIVED
    # From written advice, which outranks what the scanner inferred.
    nature: Nature | None = None
    # A team has marked it as noise.
    muted: bool = False
