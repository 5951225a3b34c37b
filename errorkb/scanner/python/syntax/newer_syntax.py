"""Rewrites what later Pythons added to the grammar, so that the running one can parse it.

Every statement stays on its line. An f-string is rewritten as a call and restored afterwards, so
a message is spelt the same whichever Python scans it.
"""

import ast
import re
from typing import Any

import tree_sitter_python
from tree_sitter import Language, Node, Parser

_STRING = "__errorkb_string__"
_FIELD = "__errorkb_field__"
_LAZY_IMPORT = re.compile(r"^([ \t]*+)lazy +(?=import |from )", re.MULTILINE)
_LANGUAGE = Language(tree_sitter_python.language())


def rewritten(text: str) -> str:
    source = _LAZY_IMPORT.sub(r"\1", text).encode()
    root = Parser(_LANGUAGE).parse(source).root_node
    return _Rewriter(source).between(root, 0, len(source))


class _Rewriter:
    def __init__(self, source: bytes) -> None:
        self._source = source

    def between(self, parent: Node, start: int, end: int) -> str:
        """The source from `start` to `end`, with `parent`'s descendants rewritten."""
        pieces = []
        pending = parent.children[::-1]
        while pending:
            node = pending.pop()
            if (text := self._replacement(node)) is None:
                pending += reversed(node.children)
                continue
            pieces += [self._source[start : node.start_byte].decode(), text]
            start = node.end_byte
        return "".join([*pieces, self._source[start:end].decode()])

    def _text(self, node: Node) -> str:
        return self._source[node.start_byte : node.end_byte].decode()

    def _code(self, node: Node) -> str:
        return self._replacement(node) or self.between(node, node.start_byte, node.end_byte)

    def _replacement(self, node: Node) -> str | None:
        match node.type:
            case "type_parameter" if node.parent and node.parent.type.endswith("_definition"):
                return "\\\n" * self._text(node).count("\n")
            case "type_alias_statement" if not self._text(node.named_children[0]).startswith("("):
                return "(" + "\n" * self._text(node).count("\n") + ")"
            case "except_clause" if sum(child.type == "," for child in node.children):
                return self._except(node)
            case "string" | "concatenated_string":
                return self._string(node)
        return None

    def _except(self, node: Node) -> str | None:
        colon = next((child for child in node.children if child.type == ":"), None)
        if colon is None:
            return None
        head = self._source[node.start_byte : colon.start_byte].decode()
        keyword = "except*" if head.replace(" ", "").startswith("except*") else "except"
        classes = head.removeprefix("except").lstrip(" *")
        return f"{keyword} ({classes})" + self.between(
            node.children[-1], colon.start_byte, node.end_byte
        )

    def _string(self, node: Node) -> str:
        strings = [node] if node.type == "string" else node.named_children
        strings = [string for string in strings if string.type == "string"]
        if not any(set(self._text(string.children[0]).lower()) & set("ft") for string in strings):
            return self._text(node)
        pieces = ", ".join(piece for string in strings for piece in self._pieces(string))
        missing = self._text(node).count("\n") - pieces.count("\n")
        return f" {_STRING}({pieces}{chr(10) * missing})"

    def _pieces(self, string: Node) -> list[str]:
        opening, *middle, closing = string.children
        prefix = self._text(opening).lower().replace("t", "f")
        pieces = []
        for child in middle:
            if child.type == "interpolation":
                pieces += self._field(child)
            else:
                # The parser reads the escapes. The dot stops a final backslash escaping the quote.
                pieces.append(f"{prefix}{self._text(child)}.{self._text(closing)}")
        return pieces

    def _field(self, node: Node) -> list[str]:
        by_type = {child.type: child for child in node.children}
        value = node.named_children[0]
        conversion = (
            self._text(by_type["type_conversion"])[1:] if "type_conversion" in by_type else ""
        )
        spec = self._text(by_type["format_specifier"])[1:] if "format_specifier" in by_type else ""
        pieces = []
        if equals := by_type.get("="):
            end = equals.next_sibling.start_byte if equals.next_sibling else equals.end_byte
            pieces.append(repr(self._source[node.start_byte + 1 : end].decode() + "."))
            conversion = conversion or ("" if spec else "r")
        return [*pieces, f"{_FIELD}(({self._code(value)}), {conversion!r}, {spec!r})"]


def restore_f_strings(tree: ast.Module) -> ast.Module:
    _Restorer().visit(tree)
    return tree


class _Restorer(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> Any:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name(name), pieces) if name == _STRING:
                return ast.copy_location(ast.JoinedStr(list(map(_unpadded, pieces))), node)
            case ast.Call(ast.Name(name), [value, ast.Constant(str(flag)), ast.Constant(spec)]):
                if name == _FIELD:
                    format_spec = (
                        ast.JoinedStr([ast.Constant(spec)])
                        if spec and "{" not in str(spec)
                        else None
                    )
                    return ast.FormattedValue(value, ord(flag) if flag else -1, format_spec)
        return node


def _unpadded(piece: ast.expr) -> ast.expr:
    match piece:
        case ast.Constant(str(text)) | ast.JoinedStr([ast.Constant(str(text))]):
            return ast.Constant(text[:-1])
    return piece
