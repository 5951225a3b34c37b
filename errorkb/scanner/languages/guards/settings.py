"""Which inputs a user can set: a public function's parameter, an option, or the environment."""

import re

from errorkb.checks.model import Channel, Setting
from errorkb.scanner.languages.common.conventions import words
from errorkb.scanner.languages.common.tree import last_name
from errorkb.scanner.languages.guards.dialect import Declaration
from errorkb.scanner.languages.guards.nodes import text
from errorkb.scanner.languages.guards.route import SiteRoute

# process.env.PORT, os.Getenv("PORT"), System.getenv("PORT"), env::var("PORT")
_ENVIRONMENT = re.compile(
    r"""(?:process\.env(?:\.|\[["'])|(?:[gG]etenv|LookupEnv|env::var)\(")([A-Z][A-Z0-9_]*)"""
)
# `Number(process.env.PORT)` is still that variable, but `limit(process.env.PORT, 4)` is not.
_PARSING = re.compile(r"(?:[\w.:]*(?:[pP]arse\w*|Atoi|Number|valueOf)\()?(?:os\.|System\.|std::)?")
_OPTIONS_TYPE = re.compile(r"\w*(?:Config|Configuration|Options|Opts|Settings|Params|Builder)")
# options.retry.limit, this._opts.limit
_OPTION = re.compile(r"(?:this\.)?[_#]?(options|opts|config|settings)\??\.([A-Za-z][\w.?]*)")
# A function that only tests its argument for another: `checkPositive(n)`.
_VALIDATOR = re.compile(r"(?:assert|check|ensure|require|verify|validate|not|is)\b")
_INTERNAL_PATH = re.compile(r"(?:^|/)(?:internal|impl)/")


def setting_of(name: str, root: Declaration | None, route: SiteRoute) -> Setting | None:
    """`root` declares the name's first part: the `config` of `config.port`."""
    source = text(root.source or root.value) if root and root.name == name else name
    variable = _ENVIRONMENT.search(source)
    if variable and _PARSING.fullmatch(source, 0, variable.start()):
        return Setting(Channel.ENVIRONMENT, variable[1])
    if _INTERNAL_PATH.search(route.dialect.syntax.path):
        return None
    if root and root.name == name and (root.source or root.is_parameter):
        return _parameter(root, route) if root.is_parameter else _destructured(root)
    return _option(name, root, route)


def _parameter(parameter: Declaration, route: SiteRoute) -> Setting | None:
    function, syntax = route.function, route.dialect.syntax
    if function is None or not route.dialect.is_public(function):
        return None
    names = syntax.qualified_name(route.site).split(".")
    is_changed = route.next_write({parameter.name}, parameter.end)
    if is_changed or _VALIDATOR.match(words(names[-1])):
        return None
    is_constructor = names[-1] == "constructor" or names[-2:-1] == names[-1:]
    return Setting(Channel.PARAMETER, parameter.name, ".".join(names[: -is_constructor or None]))


def _destructured(local: Declaration) -> Setting | None:
    """`const { limit } = options`"""
    option = _OPTION.fullmatch(f"{text(local.source)}.{local.name}")
    return Setting(Channel.PARAMETER, option[2], option[1]) if option else None


def _option(name: str, root: Declaration | None, route: SiteRoute) -> Setting | None:
    language, syntax = route.dialect.language, route.dialect.syntax
    if language == "javascript":
        option = _OPTION.fullmatch(name)
        return Setting(Channel.PARAMETER, option[2].replace("?", ""), option[1]) if option else None
    first, _, path = name.partition(".")
    holder = last_name(root.type_name) if root and path else ""
    if first in ("self", "this") or (
        root and not path and not route.local(name, route.site.end_byte)
    ):
        owner = syntax.class_of(route.site)
        holder, path = syntax.name_of(owner) if owner else "", path or name
    is_field = re.fullmatch(r"[A-Z][\w.]*" if language == "go" else r"[a-z][\w.]*", path)
    if is_field and _OPTIONS_TYPE.fullmatch(holder):
        return Setting(Channel.PARAMETER, path, holder)
    return None
