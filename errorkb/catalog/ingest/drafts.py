"""Records, sites and advice on their way into the database."""

from dataclasses import dataclass
from typing import Any, Self

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.db.words import joined_words_of, tag_word, words_of
from errorkb.catalog.models import Project
from errorkb.identity import record_id
from errorkb.patterns import Template
from errorkb.portable import Portable
from errorkb.vocabulary import Origin

# PostgreSQL keeps word positions only this far.
_MOST_WORDS = 16_000


@dataclass(frozen=True, slots=True)
class RecordDraft(Portable):
    uid: str
    message: str
    template: Template
    file_path: str
    language: str = ""
    has_message: bool = True
    regex: str = ""
    # The slug that it had elsewhere, kept if it is free.
    slug: str = ""

    @classmethod
    def spelt(
        cls, repo: str, template: Template, file_path: str, language: str, has_message: bool = True
    ) -> Self:
        message = template.spell(language)
        uid = record_id(repo, message, file_path)
        return cls(uid, message, template, file_path, language, has_message)


@dataclass(frozen=True, slots=True)
class SiteDraft(Portable):
    record: RecordDraft
    # Fields of `Site`.
    fields: dict[str, Any]
    # The record's words for search, where they are known beforehand.
    words: str | None = None

    def with_words(self) -> Self:
        return type(self)(self.record, self.fields, self._words())

    def record_fields(self) -> dict[str, Any]:
        record = self.record
        return {
            "message": record.message,
            "parts": record.template.to_json(),
            "template_key": record.template.key,
            "regex": record.regex,
            "file_path": record.file_path,
            "language": record.language,
            "has_message": record.has_message,
            "words": self._words() if self.words is None else self.words,
        }

    def _words(self) -> str:
        if not self.record.has_message:
            return ""
        names = [self.fields.get(name, "") for name in ("error_class", "error_code", "function")]
        file_name = self.record.file_path.rpartition("/")[2].partition(".")[0]
        text = " ".join([self.record.message, *names, file_name])
        return " ".join([*words_of(text), *joined_words_of(text)][:_MOST_WORDS])


def advice_fields(
    project: Project, template: Template, origin: Origin, text: AdviceText
) -> dict[str, Any]:
    """Fields of `Advice`."""
    return {"project_id": project.pk, **advice_row(template, origin, text)}


def advice_row(template: Template, origin: Origin, text: AdviceText) -> dict[str, Any]:
    """Fields of `Advice`, but for its project."""
    prose = [text.meaning, *text.tags, text.family]
    # Imports come by the hundred thousand; only their meaning is worth its place in the index.
    if origin != Origin.IMPORTED:
        prose += [text.triggers, text.situations, *text.solutions, *template.literals]
    words = [*words_of(" ".join(prose)), *map(tag_word, text.tags)]
    return {
        "template_key": template.key,
        "origin": origin.value,
        "nature": text.nature,
        "family": text.family,
        "parts": template.to_json(),
        "content": (text if origin == Origin.BUNDLED else text.adopted()).to_json(),
        "words": " ".join(words[-_MOST_WORDS:]),
    }
