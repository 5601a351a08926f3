"""Cuts a program down, for as long as it still fails."""

import ast
from collections.abc import Callable, Iterator


OPERATIONS = ast.BinOp | ast.BoolOp | ast.IfExp | ast.Call | ast.UnaryOp


def operands(node: ast.expr) -> list[ast.expr]:
    if isinstance(node, ast.Call):
        return node.args + [node.func.value] if isinstance(node.func, ast.Attribute) else node.args
    return [it for it in ast.iter_child_nodes(node) if isinstance(it, ast.expr)]


class Shrinker:
    def __init__(self, source: str, fails: Callable[[str], bool]) -> None:
        self.tree, self.source, self.fails = ast.parse(source), source, fails

    def attempt(self, owner: ast.AST, field: str, value: object) -> bool:
        """Keeps the change if the program still fails."""
        before = getattr(owner, field)
        setattr(owner, field, value)
        source = ast.unparse(self.tree) + "\n"
        if self.fails(source):
            self.source = source
            return True
        setattr(owner, field, before)
        return False

    def replace_items(self, owner: ast.AST, field: str, choices: Callable[[ast.AST], list]) -> None:
        for k in reversed(range(len(getattr(owner, field)))):
            items = getattr(owner, field)
            any(
                self.attempt(owner, field, items[:k] + it + items[k + 1 :])
                for it in choices(items[k])
            )

    def cut_statements(self) -> None:
        def choices(node: ast.AST) -> list:
            return [[], node.body] if isinstance(node, ast.If | ast.For) else [[]]

        for owner, field in self.places():
            if field in ("body", "orelse") and isinstance(getattr(owner, field), list):
                self.replace_items(owner, field, choices)

    def cut_expressions(self) -> None:
        def choices(node: ast.AST) -> list:
            return [[it] for it in operands(node)] if isinstance(node, OPERATIONS) else []

        for owner, field in self.places():
            value = getattr(owner, field)
            if isinstance(value, list):
                self.replace_items(owner, field, choices)
            else:
                any(self.attempt(owner, field, it) for (it,) in choices(value))

    def places(self) -> Iterator[tuple[ast.AST, str]]:
        """Each node's fields, before the children that they hold by then."""
        pending: list[ast.AST] = [self.tree]
        while pending:
            owner = pending.pop()
            yield from ((owner, field) for field, _ in ast.iter_fields(owner))
            pending += ast.iter_child_nodes(owner)


def shrink(source: str, fails: Callable[[str], bool]) -> str:
    shrinker = Shrinker(source, fails)
    for cut in (shrinker.cut_statements, shrinker.cut_expressions, shrinker.cut_statements):
        before = None
        while before != shrinker.source:
            before = shrinker.source
            cut()
    return shrinker.source
