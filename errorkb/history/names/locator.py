"""Finds a class or function that a message names without saying where it is."""

import re
from collections.abc import Iterator

from errorkb.history.names.outline import DEFINITIONS, Imported
from errorkb.history.names.resolver import NameResolver, ResolvedName

# Every file is searched only in a package whose source is about this small, packed.
_MAX_SEARCHED_BYTES = 6 << 20
_MAX_GUESSES = 8
# Tests and vendored copies define many names that are not the package's own.
_NOT_OWN = re.compile(r"(?:^|\.)(?:tests?|_?vendor(?:ed)?|examples?|docs?|setup|conftest)(?:\.|$)")


class Locator:
    """Remembers where it found the name, as it is usually there in the next release too."""

    def __init__(self, name: str, homes: list[str]) -> None:
        """`homes` are the modules to try first."""
        self.name, self.homes = name, homes
        self._searches_left = 3

    def find(self, resolver: NameResolver) -> ResolvedName | None:
        for module in self._likely_modules(resolver):
            symbol = resolver.definition(resolver.name_in(module, self.name))
            if symbol and self._is_definition(symbol, resolver):
                self._remember(module, symbol)
                return symbol
        return None

    def _is_definition(self, symbol: ResolvedName, resolver: NameResolver) -> bool:
        if isinstance(symbol.binding, Imported):
            is_module = symbol.binding.dotted in resolver.files.modules
            return not is_module and symbol.binding.name == self.name
        return isinstance(symbol.binding, DEFINITIONS)

    def _remember(self, module: str, symbol: ResolvedName) -> None:
        found_in = [module, *([symbol.outline.module] if symbol.outline else [])]
        self.homes = list(dict.fromkeys([*self.homes, *found_in]))

    def _likely_modules(self, resolver: NameResolver) -> Iterator[str]:
        modules = resolver.files.modules
        own = [name for name, path in modules.items() if path and not _NOT_OWN.search(name)]
        own.sort(key=lambda name: (name.count("."), name))
        # A definition that moves is usually still exported by a package above its old place.
        above = [home.rsplit(".", up)[0] for up in (0, 1, 2) for home in self.homes]
        tops = [name for name in own if "." not in name][:3]
        yield from (name for name in dict.fromkeys([*above, *tops]) if modules.get(name))
        plain = self.name.replace("_", "").lower()
        alike = [name for name in own if name.rpartition(".")[2].replace("_", "").lower() == plain]
        yield from self._mentioning(resolver, alike[:_MAX_GUESSES], self.name)
        public = [n for n in own if n.count(".") == 1 and modules[n].endswith("__init__.py")]
        yield from self._mentioning(resolver, public[:50], self.name)
        if resolver.files.cost(modules[name] for name in own) < _MAX_SEARCHED_BYTES // 8:
            yield from self._defining(resolver, own)
        elif self._searches_left > 0:
            self._searches_left -= 1
            yield from self._defining(resolver, own)

    def _defining(self, resolver: NameResolver, modules: list[str]) -> Iterator[str]:
        return self._mentioning(
            resolver, modules, f"(?m)^(?: *(?:class|def|async def) )?{self.name}"
        )

    def _mentioning(self, resolver: NameResolver, modules: list[str], start: str) -> Iterator[str]:
        files, pattern = resolver.files, re.compile(rf"{start}\b".encode())
        paths = {name: files.modules[name] for name in modules}
        sources = {name: path for name, path in paths.items() if path.endswith(".py")}
        if files.cost(sources.values()) > _MAX_SEARCHED_BYTES:
            return
        files.prefetch(sources.values())
        for name, path in sources.items():
            data = files.read(path)
            if self.name.encode() in data and pattern.search(data):
                yield name
