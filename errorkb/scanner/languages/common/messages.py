"""Every wording that a message expression can have."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from tree_sitter import Node

from errorkb.patterns import UNKNOWN, Hole, Part, Template
from errorkb.scanner.languages.common import formats
from errorkb.scanner.languages.common.expressions import (
    Alternatives,
    Among,
    Assignment,
    Call,
    Concat,
    Expression,
    Format,
    NameUse,
)
from errorkb.scanner.languages.common.flow import FlowStep, ReachingAssignments
from errorkb.scanner.languages.common.reporter import Reporter

MAX_VARIANTS = 12
# Past any of these limits the rest of a message is a hole, so no message costs much.
_MAX_STEPS = 600
_MAX_DEPTH = 24
_MAX_SOURCE_BYTES = 8000
_MAX_HOLE_NAME = 80
_MAX_SENTENCES = 6

_WORD = re.compile(r"[^\W\d_]")
_UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
# Functions from other files that format, translate or colour text, and so keep its words.
_PASSES_TEXT = re.compile(
    r"format|printf|message|msg|text|transl|locali[sz]e|dedent|indent|string$"
    r"|saniti[sz]e|redact|colou?r"
    r"|^(?:_+|t|tr|fmt|get|red|yellow|bold)$",
    re.IGNORECASE,
)
_OWN_CALL = re.compile(r"(?:\$?this|self|static)?\W*\w+[!?]?")
# What breaking an expression over lines adds to it, outside its strings.
_LAYOUT = re.compile(r"""("[^"]*+"|'[^']*+')| (?=\??\.\w|->)|,? (?=\))|(?<=\() """)
_NAMED_ARGUMENT = re.compile(r"(\w+) ?[=:](?![=:])")

Variants = list[Template]


def word_count(variants: Iterable[Template]) -> float:
    """The longest wording's.

    Holes add half a word, so "${name} is required" beats "Error: ${e}".
    """
    return max(
        (_words(each) + bool(each.holes) / 2 for each in variants if each.has_words), default=0
    )


def _words(template: Template) -> int:
    text = "".join(template.literals)
    spaced = sum(1 for word in text.split() if _WORD.search(word))
    return spaced + len(_UNSPACED_SCRIPT.findall(text))


class Messages:
    def __init__(self, syntax: Reporter, flow: ReachingAssignments) -> None:
        self._syntax = syntax
        self._flow = flow
        self._steps = self._depth = 0
        # The arguments of the calls being followed.
        self._given: dict[Node | None, dict[str, Variants]] = {}
        # Assignments and returned values that the last message drew on.
        self.followed: set[Node] = set()

    def of(self, message: Expression) -> Variants:
        self._steps, self.followed = 0, set()
        return self._evaluate(message)

    def of_helper(self, message: Expression, helper: Node, call: Call) -> Variants:
        """A message inside a function, as one call of that function makes it."""
        self._steps, self.followed = 0, set()
        return self._inside(helper, call, message)

    def further_sentences(self, among: Among) -> Variants:
        """The second text of `Error("while reading a list", mark, "expected a comma")`."""
        texts = [self.of(each) for each in among.arguments[:_MAX_SENTENCES]]
        worded = [each for each in texts if word_count(each) >= among.least_words]
        literals = (text for template in (worded or [[]])[0] for text in template.literals)
        if any(formats.has_slots(formats.either(text)) for text in literals):
            return []
        return [each for variants in worded[1:] if word_count(variants) > 3 for each in variants]

    def _evaluate(self, expression: Expression) -> Variants:
        match expression:
            case Node():
                return self._node(expression)
            case Concat(items):
                return self._concat(items)
            case Alternatives(options):
                return _capped(each for option in options for each in self._evaluate(option))
            case NameUse():
                return self._reference(expression)
            case Call():
                return self._call(expression)
            case Format(text):
                return self._format(self._evaluate(text), expression)
            case Among():
                return self._among(expression)
        return [Template.of([expression])]

    def _node(self, node: Node) -> Variants:
        self._steps += 1
        size = node.end_byte - node.start_byte
        if self._steps > _MAX_STEPS or self._depth > _MAX_DEPTH or size > _MAX_SOURCE_BYTES:
            return self._hole(node)
        expression = self._syntax.read(node)
        if expression is None:
            return self._hole(node)
        self._depth += 1
        variants = self._evaluate(expression)
        self._depth -= 1
        if _has_text(variants):
            return variants
        # `String(x)` is the hole `x`; `a + b` and `a ? b : c` are holes as written.
        is_plain = len(variants) == 1 and len(variants[0].parts) <= 1
        return (
            variants if is_plain and not isinstance(expression, Alternatives) else self._hole(node)
        )

    def _hole(self, expression: Expression) -> Variants:
        return [Template((self.hole_for(expression) if isinstance(expression, Node) else Hole(),))]

    def hole_for(self, node: Node) -> Hole:
        name = self._syntax.tokens(self._syntax.unwrapped(node))
        name = _LAYOUT.sub(lambda found: found[1] or "", name)
        is_readable = 0 < len(name) <= _MAX_HOLE_NAME and not re.search("[{}`]", name)
        return Hole(name if is_readable else UNKNOWN)

    def _operand(self, expression: Expression) -> Variants:
        """Inside a sentence, `name || "none"` or `on ? "yes" : "no"` is one hole."""
        variants = self._evaluate(expression)
        if len(variants) < 2 or word_count(variants) > 2:
            return variants
        is_open = any(each.holes and not each.literals for each in variants)
        are_tokens = all(each.parts and " " not in "".join(each.literals) for each in variants)
        return self._hole(expression) if is_open or are_tokens else variants

    def _concat(self, items: Sequence[Expression]) -> Variants:
        return self._product([(item, self._operand(item)) for item in items])

    def _product(self, factors: Sequence[tuple[Expression, Variants]]) -> Variants:
        """Every combination. A factor that would make too many stays a hole."""
        rows: list[list[Part]] = [[]]
        for expression, variants in factors:
            if not 0 < len(rows) * len(variants) <= MAX_VARIANTS:
                variants = self._hole(expression)
            rows = [[*row, *variant.parts] for row in rows for variant in variants]
        return _capped(map(Template.of, rows))

    def _reference(self, use: NameUse) -> Variants:
        given = self._given and self._given.get(self._syntax.function_of(use.node))
        start = (given or {}).get(use.name) or self._hole(use.node)
        variants = self._run(self._flow.steps(use), start)
        return variants if _has_text(variants) else start

    def _run(self, steps: Sequence[FlowStep], variants: Variants) -> Variants:
        # Nothing before the last plain assignment matters.
        resets = [
            n for n, step in enumerate(steps) if isinstance(step, Assignment) and not step.appends
        ]
        for step in steps[max(resets, default=0) :]:
            if isinstance(step, Assignment):
                self.followed.add(step.node)
                added = self._evaluate(step.value)
                variants = _joined(variants, added) if step.appends else added
            else:
                variants = _capped([each for arm in step.arms for each in self._run(arm, variants)])
        return variants

    def _call(self, call: Call) -> Variants:
        if self._syntax.report_call(call) is None or self.local_function(call):
            variants = self._returned(call)
            if word_count(variants) > 2:
                return variants
        return self._hole(call.node)

    def local_function(self, call: Call) -> Node | None:
        return self._flow.functions.get(call.name) if _OWN_CALL.fullmatch(call.callee) else None

    def _returned(self, call: Call) -> Variants:
        function = self.local_function(call)
        if function and function not in self._given:
            results = list(islice(self._flow.results(function), MAX_VARIANTS))
            self.followed.update(results)
            if word_count(variants := self._inside(function, call, Alternatives(results))) > 2:
                return variants
        return self._among(Among(call.arguments)) if _PASSES_TEXT.search(call.name) else []

    def _inside(self, function: Node, call: Call, expression: Expression) -> Variants:
        names = self._syntax.parameters(function)
        self._given[function] = dict(zip(names, map(self._evaluate, call.arguments), strict=False))
        variants = self._evaluate(expression)
        self._given.pop(function, None)
        return variants

    def _among(self, among: Among) -> Variants:
        for position, argument in enumerate(among.arguments):
            variants, rest = self._evaluate(argument), among.arguments[position + 1 :]
            texts = [text for template in variants for text in template.literals]
            if rest and any(formats.has_slots(formats.either(text)) for text in texts):
                variants = self._format(variants, Format(argument, formats.either, rest))
            elif among.separator is not None and rest and texts:
                items = [item for each in rest for item in (among.separator, each)]
                variants = self._concat([argument, *items])
            if word_count(variants) >= among.least_words:
                return variants
        return []

    def _format(self, texts: Variants, call: Format) -> Variants:
        return _capped(each for text in texts for each in self._fill(text, call))

    def _fill(self, text: Template, call: Format) -> Variants:
        # Split as one string, so that slots are counted across the holes between literals.
        joined = "".join(part if isinstance(part, str) else "\ud800" for part in text.parts)
        holes = iter(text.holes)
        factors: list[tuple[Expression, Variants]] = []
        for piece in call.split(joined):
            if isinstance(piece, formats.Slot):
                factors.append(self._slot(piece, call.arguments))
                continue
            first, *others = piece.split("\ud800")
            parts = [part for other in others for part in (next(holes, Hole()), other)]
            factors.append((piece, [Template.of([first, *parts])]))
        return self._product(factors)

    def _slot(self, slot: formats.Slot, arguments: Sequence[Node]) -> tuple[Expression, Variants]:
        value = self._argument(slot, arguments)
        variants = self._operand(value)
        if len(variants) == 1 and len(variants[0].holes) == len(variants[0].parts) == 1:
            hole = replace(variants[0].holes[0], conversion=slot.conversion, spec=slot.spec)
            variants = [Template((hole,))]
        return value, variants

    def _argument(self, slot: formats.Slot, arguments: Sequence[Node]) -> Expression:
        if slot.position is not None:
            return arguments[slot.position] if 0 <= slot.position < len(arguments) else Hole()
        for argument in arguments:
            named = _NAMED_ARGUMENT.match(self._syntax.brief(argument))
            if named and named[1] == slot.name and argument.named_children:
                return argument.named_children[-1]
        return Hole(slot.name)


def _has_text(variants: Variants) -> bool:
    return any(template.literals for template in variants)


def _capped(variants: Iterable[Template]) -> Variants:
    """Merges templates with the same text. A hole whose names differ becomes `value`."""
    found: dict[tuple[str | None, ...], Template] = {}
    for template in variants:
        shape = tuple(part if isinstance(part, str) else None for part in template.parts)
        pairs = zip(found.get(shape, template).parts, template.parts, strict=True)
        found[shape] = Template(tuple(old if old == new else Hole() for old, new in pairs))
    return list(found.values())[:MAX_VARIANTS]


def _joined(heads: Variants, tails: Variants) -> Variants:
    return _capped(_followed_by(head, tail) for tail in tails for head in heads)


def _followed_by(head: Template, tail: Template) -> Template:
    """Joins two templates. Two unnamed holes in a row become one."""
    overlap = head.parts[-1:] == tail.parts[:1] == (Hole(),)
    return Template.of(head.parts + tail.parts[overlap:])
