"""Makes CPython raise where xvm is specified to, in place of a big int or a warning."""

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

OPERATORS = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.FloorDiv: "floordiv",
    ast.LShift: "lshift",
    ast.Pow: "pow",
    ast.USub: "neg",
}
CALLS = {"abs", "int", "round", "math.floor", "math.ceil", "math.gcd"}

warnings: list[str] = []


def checked(function: Callable, *arguments: Any) -> Any:
    warnings.clear()
    result = function(*arguments)
    if isinstance(result, np.signedinteger) and any(type(it) is np.bool_ for it in arguments):
        # Beside a bool NumPy wraps with no warning.
        function(*(type(result)(it) if type(it) is np.bool_ else it for it in arguments))
    if type(result) is int:
        if not -(2**63) <= result < 2**63:
            raise OverflowError("the int has more than 64 bits")
    elif warnings and isinstance(result, np.integer) and not isinstance(result, np.uint64):
        raise OverflowError("NumPy warns of an overflow")
    return result


def name(text: str, context: type = ast.Load) -> ast.Name:
    return ast.Name(text, context())


def checked_call(place: ast.AST, *arguments: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(name("_checked"), list(arguments), []), place)


class Checks(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        function = OPERATORS.get(type(node.op))
        return checked_call(node, name(f"_{function}"), node.left, node.right) if function else node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        function = OPERATORS.get(type(node.op))
        return checked_call(node, name(f"_{function}"), node.operand) if function else node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        called = getattr(node.func, "id", None) or f"math.{getattr(node.func, 'attr', '')}"
        self.generic_visit(node)
        return checked_call(node, node.func, *node.args) if called in CALLS else node

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        self.generic_visit(node)
        if type(node.op) not in OPERATORS:
            return [node]
        target, statements = node.target, []
        # The owner and the index are evaluated once, and first.
        for field in ("value", "slice"):
            if hasattr(target, field):
                statements.append(
                    ast.Assign([name(f"_{field}", ast.Store)], getattr(target, field))
                )
                setattr(target, field, name(f"_{field}"))
        old = type(target)(**dict(ast.iter_fields(target)) | {"ctx": ast.Load()})
        new = checked_call(node, name(f"_i{OPERATORS[type(node.op)]}"), old, node.value)
        return [ast.copy_location(it, node) for it in (*statements, ast.Assign([target], new))]


def add_departures(tree: ast.Module, namespace: dict) -> ast.Module:
    np.seterrcall(lambda kind, flags: warnings.append(kind))
    np.seterr(all="ignore", over="call")
    namespace |= {f"_{it}": getattr(operator, it) for it in operator.__all__}
    namespace["_checked"] = checked
    return ast.fix_missing_locations(Checks().visit(tree))
