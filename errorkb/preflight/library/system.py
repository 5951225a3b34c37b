"""The process around the program: its arguments, environment, files and exit."""

import json
import posixpath
from functools import partial

from errorkb.preflight.library.methods import purely
from errorkb.preflight.library.registry import constant, stands_for
from errorkb.preflight.model.failing import end_program, throw_builtin
from errorkb.preflight.model.objects import External, Instance
from errorkb.preflight.model.outcome import UNRESOLVED
from errorkb.preflight.model.state import Walk
from errorkb.preflight.model.values import (
    UNKNOWN,
    DictValue,
    ListValue,
    Traced,
    Unknown,
    Value,
    bare,
    plain_or,
    sources_of,
    traced,
    unknown_from,
    wrapped,
)
from errorkb.preflight.safe_yaml import YAMLError, load_yaml

_FILE = External("<file>")
_PATH = External("pathlib.Path")


def _environment(walk: Walk) -> DictValue:
    table = DictValue()
    for name, text in walk.input.environment.items():
        sources = frozenset({name})
        table[name] = Unknown(sources) if UNRESOLVED in text else Traced(text, sources)
    return table


constant("os.environ", _environment)
constant("sys.argv", lambda walk: ListValue(["program", *walk.input.arguments]))
constant("sys.version_info", lambda walk: (3, 12, 0))
constant("sys.platform", lambda walk: "linux")
constant("sys.maxsize", lambda walk: 2**63 - 1)
constant("os.name", lambda walk: "posix")
constant("os.sep", lambda walk: "/")
for _function in (posixpath.basename, posixpath.dirname, posixpath.join, posixpath.splitext):
    stands_for(f"os.path.{_function.__name__}")(partial(purely, _function))
# A coroutine is followed where it is called, so running it has nothing left to do.
stands_for("asyncio.run", "uvloop.run")(lambda walk, result, **options: result)
# Installed plug-ins are not known, and a release alone has none.
stands_for("importlib.metadata.entry_points")(lambda walk, **selection: ())


@stands_for("os.getenv")
def _getenv(walk: Walk, key: Value, default: Value = None) -> Value:
    environment = walk.attribute(External("os"), "environ")
    return walk.call(walk.attribute(environment, "get"), [key, default], {})


@stands_for("sys.exit", "exit", "quit", "os._exit")
def _exit(walk: Walk, status: Value = 0) -> None:
    end_program(walk, status)


@stands_for("os.execv", "os.execvp", "os.execve", "os.execvpe", "os.execl", "os.execlp")
def _replace_process(walk: Walk, *args: Value) -> None:
    end_program(walk, 0)


@stands_for("importlib.import_module")
def _import_module(walk: Walk, name: Value, package: Value = None) -> Value:
    walk.risks += 1
    if type(text := bare(name)) is not str:
        return UNKNOWN
    return walk.module(bare(package) + text if text.startswith(".") else text)


def _path_text(path: Value) -> Value:
    return bare(path).attributes["<text>"] if isinstance(bare(path), Instance) else path


@stands_for("pathlib.Path")
def _path(walk: Walk, path: Value) -> Value:
    """Only a file that came with the command is known."""
    text = plain_or(_path_text(path))
    if text not in walk.input.files:
        return unknown_from(path)
    parts = {"<text>": path, "suffix": posixpath.splitext(text)[1]}
    return traced(Instance(_PATH, walk.region, **parts), sources_of(path))


@stands_for("os.path.exists", "os.path.isfile", "pathlib.Path.exists", "pathlib.Path.is_file")
def _exists(walk: Walk, path: Value) -> Value:
    return plain_or(_path_text(path)) in walk.input.files or unknown_from(path)


@stands_for("open", "pathlib.Path.open")
def _open(walk: Walk, path: Value, *args: Value, **options: Value) -> Value:
    return Instance(_FILE, walk.region, text=_read_path(walk, path))


@stands_for("pathlib.Path.read_text")
def _read_path(walk: Walk, path: Value, **options: Value) -> Value:
    text = walk.input.files.get(plain_or(_path_text(path)), UNKNOWN)
    walk.risks += text is UNKNOWN
    return traced(text, sources_of(path))


@stands_for("<file>.read")
def _read(walk: Walk, file: Value) -> Value:
    return bare(file).attributes["text"] if isinstance(bare(file), Instance) else file


@stands_for("json.load", "json.loads")
def _json(walk: Walk, file: Value, **options: Value) -> Value:
    return purely(json.loads, walk, _read(walk, file))


@stands_for("yaml.safe_load", "yaml.load")
def _yaml(walk: Walk, file: Value, *args: Value, **options: Value) -> Value:
    text = _read(walk, file)
    try:
        return wrapped(next(iter(load_yaml(bare(text) + "")), None), walk.region, sources_of(text))
    except YAMLError as error:
        throw_builtin(walk, "YAMLError", str(error), sources_of(text))
        return unknown_from(text)


stands_for("json.dumps")(lambda walk, data, **options: purely(json.dumps, walk, data))
stands_for("orjson.loads")(_json)
