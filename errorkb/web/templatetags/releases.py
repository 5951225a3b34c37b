from django import template
from django.conf import settings

from errorkb.access.lookups import may_look_up
from errorkb.reply import CodeChange
from errorkb.web.highlighting import frame_lines
from errorkb.web.result.timelines import drawn_timelines

register = template.Library()

register.filter(drawn_timelines)
register.filter(frame_lines)
register.filter(may_look_up)


@register.filter
def changed_lines(change: CodeChange) -> list[tuple[str, str]]:
    """Each line of a difference, after its class."""
    kinds = {"+": "added", "-": "removed"}
    return [(kinds.get(line[:1], ""), line) for line in change.difference.split("\n")]


@register.simple_tag
def is_always_online() -> bool:
    return bool(settings.ERRORKB_ONLINE)
