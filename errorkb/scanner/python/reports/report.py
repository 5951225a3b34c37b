"""The message that a statement or call reports, before it becomes a site."""

from dataclasses import dataclass

from errorkb.scanner.python.messages.variants import Variants
from errorkb.scanner.site import SiteKind
from errorkb.vocabulary import Severity


@dataclass(frozen=True, slots=True)
class ReportedMessage:
    kind: SiteKind
    variants: Variants = ()
    error_class: str = ""
    severity: Severity = Severity.ERROR
    error_code: str = ""
    http_status: int | None = None
    # A traceback or warning names this line, so it is worth keeping even without text.
    framed: bool = False
    # Something other than the branches around the statement decides whether it happens.
    indirect: bool = False

    @property
    def has_words(self) -> bool:
        return any(template.has_words for template in self.variants)
