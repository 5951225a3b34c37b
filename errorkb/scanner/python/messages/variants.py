"""The several wordings that one expression can have, and how they combine."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise, product, takewhile
from math import prod

from errorkb.patterns import Hole, Part, Template

Variants = tuple[Template, ...]

MAX_VARIANTS = 12
MAX_LENGTH = 4000
_MAX_PARTS = 120
_STAND_IN = "\ue000"


def one(*parts: Part) -> Variants:
    return (Template.of(parts),)


def either(choices: Iterable[Variants]) -> Variants:
    variants = tuple(dict.fromkeys(chain.from_iterable(choices)))
    return variants if len(variants) <= MAX_VARIANTS else _collapsed(variants)


def joined(pieces: Sequence[Variants]) -> Variants:
    """Every way to put the pieces together. Past the cap, later choices become holes."""
    count = prod(map(len, pieces))
    is_cut = count > MAX_VARIANTS
    pieces = list(pieces)
    for index in reversed(range(len(pieces))):
        if count <= MAX_VARIANTS:
            break
        count //= len(pieces[index])
        pieces[index] = _collapsed(pieces[index])
    combined = (chain.from_iterable(each.parts for each in choice) for choice in product(*pieces))
    templates = map(Template.of, combined)
    return tuple(dict.fromkeys(map(_bounded, map(_one_gap, templates) if is_cut else templates)))


def _one_gap(template: Template) -> Template:
    return Template.of(
        part
        for earlier, part in pairwise(("", *template.parts))
        if part != Hole() or not isinstance(earlier, Hole)
    )


def _collapsed(variants: Variants) -> Variants:
    """The opening that all the variants share, and a hole for the rest."""
    if len(variants) == 1:
        return variants
    columns = zip(*map(_atoms, variants), strict=False)
    shared = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
    return one(*shared) if shared and isinstance(shared[-1], Hole) else one(*shared, Hole())


def _atoms(template: Template) -> list[Part]:
    return [atom for part in template.parts for atom in (part if isinstance(part, str) else [part])]


def _bounded(template: Template) -> Template:
    if len(template.parts) <= _MAX_PARTS and template.literal_length <= MAX_LENGTH:
        return template
    parts: list[Part] = []
    room = MAX_LENGTH
    for part in template.parts[: _MAX_PARTS - 1]:
        parts.append(part[:room] if isinstance(part, str) else part)
        room -= len(part) if isinstance(part, str) else 0
        if room <= 0:
            break
    return Template.of(parts if isinstance(parts[-1], Hole) else [*parts, Hole()])


def edited(template: Template, edit: Callable[[str], str]) -> Template:
    """Applies a string function, such as `dedent`, to the text around the holes."""
    text = "".join(part if isinstance(part, str) else _STAND_IN for part in template.parts)
    literals = edit(text).split(_STAND_IN)
    if len(literals) != len(template.holes) + 1:
        return template
    pairs: Iterable[tuple[Part, Part]] = zip(literals, (*template.holes, ""), strict=True)
    return _bounded(Template.of(chain.from_iterable(pairs)))
