"""Liveness analysis: which variables may yet be read, found by walking a function backwards."""

import ast
from typing import NamedTuple

# The live reads at a point of a function: those that can be reached with no assignment in between.
Reads = frozenset[ast.Name]
_NONE: Reads = frozenset()


class _Jumps(NamedTuple):
    after_break: Reads = _NONE
    after_continue: Reads = _NONE


class Flow:
    """Finds what a function may read before it has a value, and whether it can reach its end.

    It assumes that any condition may go either way, and that any loop may run zero times.
    """

    def __init__(self, function: ast.FunctionDef) -> None:
        # These are the `for` loops whose index is still read after the loop has ended.
        self.outliving: set[ast.For] = set()
        # A made-up read after the last line is still live at the start if the end can be reached.
        end = ast.Name("<end>")
        reads = self._block(function.body, frozenset([end]), _Jumps())
        self.reaches_end = end in reads
        self.first_reads = reads - {end}

    def _block(self, statements: list[ast.stmt], after: Reads, jumps: _Jumps) -> Reads:
        for statement in reversed(statements):
            after = self._statement(statement, after, jumps)
        return after

    def _statement(self, statement: ast.stmt, after: Reads, jumps: _Jumps) -> Reads:
        match statement:
            case ast.Assign(targets, value):
                for target in reversed(targets):
                    after = _before_store(target, after)
                return _reads(value) | after
            case ast.If(test, body, otherwise):
                ways = self._block(body, after, jumps) | self._block(otherwise, after, jumps)
                return _reads(test) | ways
            case ast.While() | ast.For():
                return self._loop(statement, after, jumps)
            case ast.Break():
                return jumps.after_break
            case ast.Continue():
                return jumps.after_continue
            case ast.Return():
                return _reads(statement)
        return _reads(statement) | after

    def _loop(self, loop: ast.While | ast.For, after: Reads, jumps: _Jumps) -> Reads:
        head = run_out = self._block(loop.orelse, after, jumps)
        for _ in range(2):  # The second pass tells inner loops what the next turn reads.
            turn = self._block(loop.body, head, _Jumps(after, head))
            if isinstance(loop, ast.While):
                head = run_out | turn | _reads(loop.test)
            else:
                head = run_out | _before_store(loop.target, turn)
        if isinstance(loop, ast.While):
            return head
        if _before_store(loop.target, run_out) != run_out:
            self.outliving.add(loop)
        return head | _reads(loop.iter)


def _reads(node: ast.AST) -> Reads:
    if isinstance(node, ast.Name):
        return frozenset([node])
    parts = node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node)
    return _NONE.union(*map(_reads, parts))


def _before_store(target: ast.expr, after: Reads) -> Reads:
    if isinstance(target, ast.Name):
        return frozenset(read for read in after if read.id != target.id)
    return after | _reads(target)
