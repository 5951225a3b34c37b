"""Records and sources of our own invention."""

import json

from errorkb.identity import record_id, slug_for
from errorkb.patterns import parse, to_regex

POOL = {
    "widgets/__init__.py": "",
    "widgets/pool.py": '''
        def resize(size, max_pool_size):
            """Change how many widgets the pool holds."""
            if size > max_pool_size:
                raise ValueError(
                    f"pool size {size} exceeds the limit of {max_pool_size}. Use a smaller size."
                )
            if size < 1:
                raise ValueError(f"pool size must be positive, got {size}")
            assert size != 13
    ''',
}
POOL_MESSAGE = "pool size {size} exceeds the limit of {max_pool_size}. Use a smaller size."
POOL_LINE = "ValueError: pool size 9 exceeds the limit of 4. Use a smaller size."
POOL_ID = record_id("acme/widgets", POOL_MESSAGE, "widgets/pool.py")


def raising(*messages, path="widgets/core.py"):
    """A package with one function for each message."""
    functions = [f"def f{n}(x):\n    raise ValueError(f{m!r})\n" for n, m in enumerate(messages)]
    return {"widgets/__init__.py": "", path: "".join(functions)}


def schema2(message="ledger {name} is locked by another writer", repo="acme/ledger", **changes):
    path = changes.get("filePath", "src/ledger/lock.py")
    return {
        "id": record_id(repo, message, path),
        "repo": repo,
        "slug": slug_for(message),
        "errorCode": None,
        "errorMessage": message,
        "messagePattern": to_regex(parse(message)),
        "errorType": "exception",
        "errorClass": "LockError",
        "httpStatus": None,
        "severity": "error",
        "filePath": path,
        "lineNumber": 12,
        "sourceCode": "if held:\n    raise LockError(text)",
        "sourceCodeStart": 11,
        "sourceCodeEnd": 12,
        "githubUrl": f"https://example.com/{repo}/{path}#L11-L12",
        "documentation": "Two processes opened the ledger for writing.",
        "triggerScenarios": "A second writer starts.",
        "commonSituations": "Overlapping cron jobs, café included.",
        "solutions": ["Wait for the first writer."],
        "exampleFix": None,
        "handlingStrategy": "retry",
        "validationCode": None,
        "typeGuard": "null",
        "tryCatchPattern": "null",
        "preventionTips": ["Run one writer."],
        "tags": ["locking", "file-system"],
        "backgroundTag": None,
        "analyzedSha": "ab12" * 10,
        "analyzedAt": "2026-03-04T05:06:07.890Z",
        "schemaVersion": 2,
    } | changes


def write_json(folder, value, name="records.json"):
    (folder / name).write_text(json.dumps(value))
    return folder / name
