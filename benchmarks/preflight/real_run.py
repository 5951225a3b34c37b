"""Says which commands a real program refuses. It runs in that program's own environment.

    python real_run.py vllm|sglang|MODULE:FUNCTION[@MODULE:WORK...] < commands.jsonl

The program is imported once, and each command gets a fork. It reaches no network. WORK names a
function at which the real work starts, so that a command that gets there counts as accepted.
"""

import contextlib
import importlib
import importlib.abc
import importlib.machinery
import io
import json
import os
import signal
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any
from unittest.mock import MagicMock

Start = Callable[[list[str]], object]

_OFFLINE = {
    "HF_HUB_OFFLINE": "1",
    "VLLM_HOST_IP": "127.0.0.1",
    "VLLM_NO_USAGE_STATS": "1",
    "DO_NOT_TRACK": "1",
    "SGLANG_HOST_IP": "127.0.0.1",
}
# GPU and hosting libraries, which are imported but not called before the checks end.
_GPU_MODULES: tuple[str, ...] = (
    "vllm._C",
    "vllm._moe_C",
    "vllm.vllm_flash_attn",
    "sgl_kernel",
    "flashinfer",
)
_GPU_MODULES += ("deep_gemm", "cutlass", "tilelang", "flash_attn", "quack", "torchaudio")
_GPU_MODULES += ("model_hosting_container_standards",)
_GIGABYTES_80 = 80 << 30
_MOST_SECONDS = 120


class AcceptedError(BaseException):
    pass


class _EmptyModule(types.ModuleType):
    __path__: list[str] = []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return MagicMock()


class _EmptyModules(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name: str, *args: Any) -> importlib.machinery.ModuleSpec | None:
        is_empty = name.partition(".")[0] in _GPU_MODULES or name.startswith(_GPU_MODULES[:3])
        return importlib.machinery.ModuleSpec(name, self, is_package=True) if is_empty else None

    def create_module(self, spec: importlib.machinery.ModuleSpec) -> types.ModuleType:
        return _EmptyModule(spec.name)

    def exec_module(self, module: types.ModuleType) -> None:
        pass


def _refuse_the_network(event: str, args: tuple[Any, ...]) -> None:
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        raise OSError("no network in this benchmark")


def _module(name: str) -> Any:
    return importlib.import_module(name)


def _vllm() -> Start:
    """The real CUDA platform class, told that it has H100s."""
    sys.meta_path.insert(0, _EmptyModules())
    platforms, cuda = _module("vllm.platforms"), _module("vllm.platforms.cuda")
    answers = {
        "get_device_capability": _module("vllm.platforms.interface").DeviceCapability(9, 0),
        "get_device_name": "NVIDIA H100",
        "get_device_total_memory": _GIGABYTES_80,
        "device_count": 64,
    }
    for name, answer in answers.items():
        setattr(cuda.CudaPlatform, name, MagicMock(return_value=answer))
    platforms._current_platform = cuda.CudaPlatform()
    _module("vllm.utils.network_utils")._get_open_port = MagicMock(side_effect=range(40000, 50000))
    _module("vllm.model_executor.models.registry")._run_in_subprocess = lambda work: work()
    server, serve = (
        _module("vllm.entrypoints.openai.api_server"),
        _module("vllm.entrypoints.cli.serve"),
    )
    parser_class = _module("vllm.utils.argparse_utils").FlexibleArgumentParser
    parser, command = parser_class(), serve.ServeSubcommand()
    command.subparser_init(parser.add_subparsers(dest="subparser"))

    def configure(args: Any) -> None:
        if not args.headless:
            server.validate_api_server_args(args)
        context = _module("vllm.usage.usage_lib").UsageContext.OPENAI_API_SERVER
        server.AsyncEngineArgs.from_cli_args(args).create_engine_config(context, args.headless)
        raise AcceptedError

    for name in ("run_server", "run_headless", "run_multi_api_server", "run_dp_supervisor"):
        setattr(serve, name, configure)

    def start(words: list[str]) -> None:
        args = parser.parse_args(words)
        command.validate(args)
        command.cmd(args)

    return start


def _sglang() -> Start:
    """With its hardware probes told that it has H100s."""
    sys.meta_path.insert(0, _EmptyModules())
    torch, common = _module("torch"), _module("sglang.srt.utils.common")
    answers: dict[str, Any] = {
        "is_cuda": True,
        "is_sm90_supported": True,
        "get_device": "cuda",
        "get_device_sm": 90,
    }
    answers |= {"get_device_memory_capacity": _GIGABYTES_80 >> 20, "get_device_name": "NVIDIA H100"}
    server_args = _module("sglang.srt.server_args")
    for module in (common, server_args, _module("sglang.srt.arg_groups.overrides")):
        for name, answer in answers.items():
            setattr(module, name, MagicMock(return_value=answer))
    torch.version.cuda = "13.0"
    torch.cuda.get_device_capability = MagicMock(return_value=(9, 0))
    return lambda words: server_args.prepare_server_args(words).check_server_args()


def _any_program(target: str) -> Start:
    entry, *works = target.split("@")
    module, _, function = entry.partition(":")
    main = getattr(_module(module), function)
    for work in works:
        module, _, path = work.partition(":")
        *owners, name = path.split(".")
        owner = _module(module)
        for each in owners:
            owner = getattr(owner, each)
        setattr(owner, name, MagicMock(side_effect=AcceptedError))

    def start(words: list[str]) -> None:
        sys.argv[1:] = words
        sys.exit(main())

    return start


def _verdict(start: Start, words: list[str]) -> dict[str, Any]:
    printed = io.StringIO()
    try:
        with contextlib.redirect_stderr(printed), contextlib.redirect_stdout(printed):
            start(words)
    except AcceptedError:
        pass
    except SystemExit as error:
        if error.code:
            return {"refusal": f"{printed.getvalue().strip()[-300:]} [exit {error.code}]"}
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{os.path.basename(place.filename)}:{place.lineno}"  # noqa: PTH119
        return {"refusal": f"{type(error).__name__} at {where}: {str(error)[:400]}"}
    return {"refusal": ""}


def main() -> None:
    os.environ.update(_OFFLINE)
    sys.addaudithook(_refuse_the_network)
    results = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    target = sys.argv[1]
    start = {"vllm": _vllm, "sglang": _sglang}.get(target, lambda: _any_program(target))()
    plain, *commands = map(json.loads, sys.stdin)
    if target in ("vllm", "sglang") and (refusal := _verdict(start, plain)["refusal"]):
        sys.exit(f"the plainest command is refused: {refusal}")
    for words in commands:
        if not (child := os.fork()):
            signal.alarm(_MOST_SECONDS)
            print(json.dumps({"words": words, **_verdict(start, words)}), file=results, flush=True)
            os._exit(0)
        os.waitpid(child, 0)


if __name__ == "__main__":
    main()
