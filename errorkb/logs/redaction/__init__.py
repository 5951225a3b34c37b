"""Masks secrets and personal details in text that is to be passed on.

Each module finds secrets in one way: by the name beside them (`labelled`), by a command's arguments
(`commands`), by their place in an address (`urls`), or by their own look (`formats`). `masker`
hides what they find, there and wherever else it recurs. docs/masking.md has the reasons.
"""


def redact(text: str) -> str:
    """The text with the same lines, so that line numbers still hold."""
    # Imported here, since most commands mask nothing and the rules take time to compile.
    from errorkb.logs.redaction.masker import Masker

    return Masker([text]).mask(text)
