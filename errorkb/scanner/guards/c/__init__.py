"""Checks for C, C++ and CUDA, which share one grammar."""

import tree_sitter

from errorkb.patterns import Template
from errorkb.scanner.guards.assembly import TOO_LARGE, Derived, assemble, derive_conditions
from errorkb.scanner.guards.c.expressions import CTranslator
from errorkb.scanner.guards.c.route import CRoute


def derive(
    node: tree_sitter.Node, template: Template, condition: tree_sitter.Node | None = None
) -> Derived:
    """`condition` is what a CHECK macro asserts. Gives the stored check, or why there is none."""
    try:
        route = CRoute(node, condition)
        translator = CTranslator(route, template)
        conditions = derive_conditions(route.passages, translator.test)
        if isinstance(conditions, str):
            return None, conditions
        return assemble("cpp", conditions, template, translator.holes(), translator.variables)
    except RecursionError:
        return None, TOO_LARGE
