"""Counts a check that contradicts the log against its site.

The matcher knows nothing of checks. If a site's condition is false for the logged values, and no
frame points to the site, then other code probably gave the message.
"""

from collections.abc import Mapping
from dataclasses import replace

from errorkb.catalog.records import RecordView, at_site, views_by_id
from errorkb.matcher import Finding
from errorkb.vocabulary import Judgement

_MOST_TRIED = 10
_SCORE_IF_CONTRADICTED = 0.6


def reconsidered(finding: Finding, views: dict[str, RecordView]) -> Finding:
    """The finding at another site whose check holds, or with a lower score. Adds to `views`."""
    view = views.get(finding.record_id or "")
    view = view and (at_site(view, finding.site_key) or view)
    if not view or _judge(view, finding) is not Judgement.CONTRADICTED or _is_shown(view, finding):
        return finding
    others = views_by_id(finding.other_record_ids[:_MOST_TRIED])
    if confirmed := _confirmed_elsewhere(finding, others):
        views.update(others)
        return confirmed
    doubt = "Its check contradicts the logged values, so other code may have given this message."
    score = round(finding.score * _SCORE_IF_CONTRADICTED, 2)
    return replace(finding, score=score, reasons=(*finding.reasons, doubt))


def _confirmed_elsewhere(finding: Finding, others: Mapping[str, RecordView]) -> Finding | None:
    for other in (others[uid] for uid in finding.other_record_ids if uid in others):
        holes = other.record.template.holes
        if len(holes) != len(finding.values):
            continue
        pairs = zip(finding.values, holes, strict=True)
        renamed = replace(finding, values=tuple(replace(v, name=hole.name) for v, hole in pairs))
        if _judge(other, renamed) is Judgement.CONFIRMED:
            rest = (uid for uid in finding.other_record_ids if uid != other.id)
            reason = "Of the sites with this message, this one's check holds for the logged values."
            return replace(
                renamed,
                record_id=other.id,
                site_key=other.site.key,
                other_record_ids=(finding.record_id or "", *rest),
                reasons=(*finding.reasons[:1], reason),
            )
    return None


def _judge(view: RecordView, finding: Finding) -> Judgement | None:
    values = [(value.name, value.value) for value in finding.values]
    judged = view.check.diagnose(values, view.policy) if view.check else None
    return judged.verdict if judged else None


def _is_shown(view: RecordView, finding: Finding) -> bool:
    return any(f.path.replace("\\", "/").endswith(view.site.path) for f in finding.frames)
