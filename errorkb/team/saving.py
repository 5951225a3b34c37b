"""Saves a form on top of whatever has been saved since it was opened.

Changes to different fields are merged. A form that is sent twice finds nothing left to change.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from django.db import transaction

from errorkb.catalog.advice.text import AdviceText
from errorkb.catalog.models import CatalogState
from errorkb.catalog.records import RecordView, get_record
from errorkb.errors import InputError
from errorkb.patterns import parse
from errorkb.team import changes
from errorkb.team.forms import (
    PROSE_FIELDS,
    Difference,
    RecordForm,
    differences,
    fields_of,
    labels_of,
)
from errorkb.team.merging import merge_fields


@dataclass(frozen=True, slots=True)
class EditedValues:
    advice: AdviceText
    # As `RecordForm` spells them. Empty where only advice is edited.
    record: Mapping[str, str]

    def fields(self) -> dict[str, object]:
        return {**self.record, **fields_of(self.advice)}


class EditConflictError(Exception):
    """Two editors changed one field. Nothing is saved until a person has read both changes."""

    def __init__(
        self, contested: list[str], base: EditedValues, theirs: EditedValues, merged: EditedValues
    ) -> None:
        self.merged = merged
        self.fields = labels_of(contested)
        self.theirs: list[Difference] = differences(base.fields(), theirs.fields())
        self.differences: list[Difference] = differences(theirs.fields(), merged.fields())


@transaction.atomic
def save_advice(uid: str, base: AdviceText, ours: AdviceText, author: str) -> RecordView:
    CatalogState.locked()
    view = get_record(uid)
    theirs = EditedValues(changes.editable_text(view), {})
    merged = _merged(EditedValues(base, {}), theirs, EditedValues(ours, {}))
    if merged != theirs:
        changes.save_advice(view, merged.advice, author=author, based_on=changes.version_of(view))
    return get_record(uid)


@transaction.atomic
def save_record(uid: str, base: EditedValues, ours: EditedValues, author: str) -> RecordView:
    """Without an id, a new record."""
    CatalogState.locked()
    if not uid:
        draft = RecordForm.draft(ours.record, ours.advice)
        twin = changes.record_like(draft)
        is_sent_again = twin and _values_of(twin) == ours
        return twin if twin and is_sent_again else changes.create_record(draft, author=author)
    view = get_record(uid)
    merged = _merged(base, _values_of(view), ours)
    if merged == _values_of(view):
        return view
    draft, based_on = RecordForm.draft(merged.record, merged.advice), changes.version_of(view)
    return changes.update_record(view.id, draft, author=author, based_on=based_on)


def _values_of(view: RecordView) -> EditedValues:
    return EditedValues(view.text, RecordForm.values_of(view))


def _merged(base: EditedValues, theirs: EditedValues, ours: EditedValues) -> EditedValues:
    record = merge_fields(base.record, theirs.record, ours.record, prose=())
    texts = [base.advice, theirs.advice, ours.advice]
    # Either editor may have renamed a hole that the advice quotes.
    with suppress(KeyError, InputError):
        before, after = parse(base.record["message"]), parse(record.values["message"])
        texts = [changes.with_holes_renamed(text, before, after) for text in texts]
    was, now, typed = map(fields_of, texts)
    advice = merge_fields(was, now, typed, PROSE_FIELDS)
    merged = EditedValues(AdviceText(**advice.values), record.values)
    if contested := record.contested + advice.contested:
        raise EditConflictError(contested, base, theirs, merged)
    return merged
