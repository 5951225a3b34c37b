from django import template

from errorkb.catalog.records import RecordView
from errorkb.team import changes
from errorkb.team.differences import marked_changes
from errorkb.team.history import revisions_of

register = template.Library()

register.filter(changes.mute_of)
register.filter(marked_changes)


@register.filter
def has_history(view: RecordView) -> bool:
    return bool(changes.team_advice(view)) or revisions_of(view).exists()
