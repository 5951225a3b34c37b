"""What to do about an error that nobody has written about. There is always a step."""

import re
from collections.abc import Iterable, Iterator, Sequence

from errorkb.catalog.models import ErrorRecord, Site
from errorkb.checks import Explanation
from errorkb.checks.explain.phrases import code, listing
from errorkb.text import shorten

_LONGEST_QUOTE = 400
_LONGEST_CLAUSE = 300
_MOST_NAMES = 4

# Between sentences, and before the advice in "It is not supported, please use another".
_SENTENCE_END = re.compile(
    r"(?<=[.!?;])(?<!e\.g\.)(?<!i\.e\.)\s+|\n\s*\n|(?<=[a-z]{2}\.)(?=[A-Z][a-z]+ )"
)
_TRAILING_ADVICE = re.compile(r"[,:] ((?:please|use|try|consider) .{8,})", re.DOTALL)
# "Please set it", "Did you mean", "If it is large, use", but not "Call failed" or "Use of it"
_INSTRUCTION = re.compile(
    r"(?:\w+, )?(?:please|try|consider|make sure|ensure|did you|perhaps|to (?:fix|avoid|resolve"
    r"|silence|suppress|enable|disable|use)|you (?:can|should|must|need|may|might|could|have to)"
    r"|either|use|set|pass|install|run|call|check|specify|provide|add|remove|upgrade|update"
    r"|adjust|increase|decrease|reduce|lower|enable|disable|switch|see"
    r"|if .{3,120}, (?:please|use|set"
    r"|pass|try|you))\b(?! (?:of|to|failed|is|was)\b) ",
    re.IGNORECASE,
)
# `import yaml` raises `ImportError`, `from a.b import c` fails
_FAILED_IMPORT = re.compile(r"`((?:import|from) [A-Za-z][\w., ]*)` (?:raises|fails)")
_FAILED_CODE = re.compile(r"(`[^`]+`|the try block at line \d+) ")
# is_flash_attn_available(), current_platform.is_cuda(), sys.version_info, but not x.is_cuda
_ABOUT_THE_MACHINE = re.compile(
    r"(?i)(?<![a-z])(?:available|installed|platform|capability|device_count|find_spec)(?![a-z])"
    r"|(?<![\w.>])_?is_(?:cuda|hip|rocm|npu|xpu|hpu|sm\d+\w*|blackwell|hopper|windows)\b"
    r"|__version__|^sys\.|^os\.name"
)
# config.hidden_size, self.hf_config.rope_type, settings.DEBUG
_CONFIGURED = re.compile(
    r"(?:^|[.(])_?(?!\w+\.\w*config\.)(\w*(?:config|cfg|settings|args|options))\.([A-Za-z]\w*+)(?!\()"
)
# str(exc), err.message, e.getMessage(), traceback.format_exc(), but not error_count
_AN_ERROR = re.compile(
    r"(?:^|[.(])(?:e|ex|\w*exc|\w*[eE]rr(?:or)?|\w*[eE]xception|traceback|cause)(?:$|[.)])"
)
_OWN_STATE = re.compile(r"\b(?:self|this)\.[\w.]*\w")  # self.closed
_UNIMPLEMENTED = re.compile(r"NotImplemented|UnsupportedOperation")
_DEPRECATION = re.compile(r"(?i)deprecat|FutureWarning|RemovedIn")


def steps_for(
    record: ErrorRecord, site: Site, facts: Explanation | None, failure: str
) -> tuple[str, ...]:
    """`failure` is what had failed before the error was given, as a clause, or ""."""
    steps = [*_instructions(record), *_about_failure(record, site, failure)]
    if facts:
        steps += [*facts.changes, *_about_values(site, facts)]
    elif not failure:
        steps += _about_the_call(record, site)
    return tuple(steps) or (_bug_report(record, site, facts),)


def _instructions(record: ErrorRecord) -> list[str]:
    """The sentences of the message that tell its reader what to do."""
    if not record.has_message:
        return []
    first, *rest = _SENTENCE_END.split(record.template.spell())
    # A first sentence such as "Call failed" states the problem, unless it is plainly a request.
    trailing = _TRAILING_ADVICE.search(first)
    opening = [first] if first.lower().startswith("please") else [trailing[1]] if trailing else []
    return [
        f"The message says: “{shorten(sentence, _LONGEST_QUOTE)}”"
        for sentence in (*opening, *rest)
        if _INSTRUCTION.match(sentence)
    ]


def _about_failure(record: ErrorRecord, site: Site, failure: str) -> Iterator[str]:
    tried = _FAILED_CODE.match(failure)
    if imported := _FAILED_IMPORT.match(failure):
        yield (
            f'Run `python -c "{imported[1]}"` in the same environment to see why the import fails, '
            "then install or repair the package that it names."
        )
    elif failure.endswith("`KeyboardInterrupt`"):
        yield "The program was interrupted. If nobody pressed Ctrl-C, find what sent it SIGINT."
    elif tried and failure.endswith("gives no value"):
        yield f"Find out why {tried[1]} gave no value, starting with what it was given."
    elif failure:
        what = f"why {tried[1]} failed" if tried else "what failed before it"
        yield f"Find out {what}, and fix that. {_where_the_cause_shows(record, site)}"
    elif site.wraps and quotes_an_error(record):
        yield "Start from the error that the message quotes, and look that one up."


def _where_the_cause_shows(record: ErrorRecord, site: Site) -> str:
    if quotes_an_error(record):
        return "The message quotes its error."
    lines = site.excerpt.split("\n")[max(site.line - site.excerpt_start, 0) :]
    statement = " ".join(lines[: site.end_line - site.line + 1])
    is_chained = site.kind == "raise" and record.file_path.endswith(".py")
    if is_chained and not statement.rstrip().endswith("from None"):
        return "Python prints its error above this one, in the same traceback."
    return "Look for its error near this line of the log, and check the values that it was given."


def quotes_an_error(record: ErrorRecord) -> bool:
    return any(_AN_ERROR.search(hole.name) for hole in record.template.holes)


def _about_values(site: Site, facts: Explanation) -> Iterator[str]:
    """Where the values come from that we could trace to no setting."""
    need = f" so that {facts.passes_when}" if len(facts.passes_when) <= _LONGEST_CLAUSE else ""
    if machine := [name for name in facts.inputs if _ABOUT_THE_MACHINE.search(name)]:
        yield (
            f"{_names(machine)} describes the machine or its installed packages. Run this where "
            f"{facts.passes_when}, or do without the feature that needs it."
        )
    elif configured := [found for name in facts.inputs if (found := _CONFIGURED.search(name))]:
        fields = _names(found[2] for found in configured)
        yield f"Change {fields} where `{configured[0][1]}` is made or loaded{need}."
    elif facts.arguments and site.function:
        called = site.function.removesuffix(".__init__").removesuffix(".constructor")
        yield (
            f"Find the call of `{called}`, and change what it passes as "
            f"{_names(facts.arguments)}{need}. If the library itself makes that call, follow the "
            "value up to your own input, and report a bug if your input is valid."
        )


def _about_the_call(record: ErrorRecord, site: Site) -> Iterator[str]:
    """For a site with no guard, where calling the function is the whole cause."""
    if not (site.function and site.no_check_reason.startswith("no condition")):
        return
    owner, name = _class_of(site), site.function.rpartition(".")[2]
    if _UNIMPLEMENTED.search(site.error_class) and owner:
        yield (
            f"`{owner}` does not support `{name}` here. Use a class that implements it; or, if the "
            f"object's class is your own, define `{name}` in it."
        )
    elif _DEPRECATION.search(f"{site.error_class} {record.message}"):
        yield f"Find what calls `{site.function}`, and change or upgrade that code."
    else:
        yield (
            "errorkb found no condition around this line, so the cause lies before it. Read the "
            f"source above it, and then the code that calls `{site.function}`."
        )


def _class_of(site: Site) -> str:
    """The class whose method holds the site. A nested function's owner is no class."""
    owner = site.function.rpartition(".")[0]
    return owner if owner.rpartition(".")[2].lstrip("_")[:1].isupper() else ""


def _bug_report(record: ErrorRecord, site: Site, facts: Explanation | None) -> str:
    release, inputs = site.release, facts.inputs if facts else ()
    tracker = f" at {release.repo_url}/issues" if "github.com/" in release.repo_url else ""
    version = f"{release.package} {release.version}".strip() or record.project.repo
    values = f", the value of {_names(inputs, 'and')} if you can get it" if inputs else ""
    return (
        f"{_when_to_report(site, inputs)}, try the newest release, and then report it{tracker}. "
        f"Give the release ({version}), the place (`{record.file_path}:{site.line}`), the whole "
        f"log{values}, and the smallest command or code that causes it."
    )


def _when_to_report(site: Site, inputs: Sequence[str]) -> str:
    untraced = "errorkb found no setting or argument that decides it"
    if site.kind in ("warn", "log"):
        return (
            f"This line only writes a message, and {untraced}. If the program then misbehaves, "
            "read what it logged just before. If that shows no fault of yours"
        )
    if site.kind == "assert" and inputs:
        return f"This is an internal check: {untraced}. If your input looks right"
    state = [found[0] for name in inputs if (found := _OWN_STATE.search(name))]
    if state and (owner := _class_of(site)):
        return (
            f"It tests the state of a `{owner}` ({_names(state, 'and')}). If your code makes that "
            "object, check what it was given, and what was called on it before. If not, this is an "
            "internal check: to get past it"
        )
    what = f"what decides {_names(inputs, 'and')}" if inputs else "what leads to this line"
    return (
        f"Read in the source {what}: errorkb traced it to no setting or argument. If nothing of "
        "yours is at fault, this is an internal check: to get past it"
    )


def _names(names: Iterable[str], conjunction: str = "or") -> str:
    return listing(map(code, [*dict.fromkeys(names)][:_MOST_NAMES]), conjunction)
