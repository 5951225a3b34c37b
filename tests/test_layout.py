"""Rules for the source as a whole."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import errorkb

# Django finds these classes by their names.
NAMED_BY_DJANGO = {"Command", "DatabaseWrapper", "Migration"}


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("errorkb", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    # Sorting raises CycleError, which names the modules.
    assert set(TopologicalSorter(imports).static_order()) == graph.modules


def test_a_public_class_name_has_one_meaning():
    trees = (ast.parse(path.read_bytes()) for path in Path(errorkb.__file__).parent.rglob("*.py"))
    names = Counter(n.name for tree in trees for n in tree.body if isinstance(n, ast.ClassDef))
    repeated = {name for name, count in names.items() if count > 1 and name[0] != "_"}
    assert repeated == NAMED_BY_DJANGO
