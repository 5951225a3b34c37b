"""YAML as plain data, within limits."""

from typing import Any

_MOST_NODES = 200_000
_DEEPEST = 60


class YAMLError(ValueError):
    pass


def load_yaml(text: str) -> list[Any]:
    """Each document. Raises YAMLError, also where aliases make it endless or huge."""
    import yaml

    try:
        documents = list(yaml.safe_load_all(text))
    except yaml.YAMLError as error:
        raise YAMLError(str(error)) from error
    except (RecursionError, ValueError) as error:
        raise YAMLError("it is nested too deeply, or holds an impossible value") from error
    pending: list[tuple[Any, int]] = [(documents, 0)]
    for _ in range(_MOST_NODES):
        if not pending:
            return documents
        node, depth = pending.pop()
        if depth > _DEEPEST or len(pending) > _MOST_NODES:
            break
        if isinstance(node, list | dict):
            children = node.values() if isinstance(node, dict) else node
            pending += ((each, depth + 1) for each in children)
    raise YAMLError("it is too large or too deep once its aliases are filled in")
