"""Prepares hidden tests once, for all the answers that they will judge."""

import json
from binascii import b2a_base64
from marshal import dumps

from .plain import digest
from .program import Program
from .suite import Suite, build


def lint(tasks):
    """Prints the index of the first task whose tests are not Python, and why."""
    for index, sources in enumerate(tasks):
        try:
            build("", "", sources)
        except (SyntaxError, ValueError) as error:
            line = (getattr(error, "text", None) or "").strip()[:80]
            print(json.dumps([index, f"{getattr(error, 'msg', error)}: {line}"]))
            return 1


def compile_to(result, tasks):
    """Writes a line of base64 for each task."""
    with open(result, "wb") as file:
        file.writelines(b2a_base64(compiled(**task)) for task in tasks)


def compiled(prompt, setup, tests, entry, guarded, rehearsal):
    code = build(prompt, setup, map(guard_comparisons, tests) if guarded else tests)
    digests = {}
    if rehearsal:
        suite = Suite(code, Program(prompt, entry, rehearsal, False))
        suite.names["__known__"] = lambda index, value: digests.setdefault(index, digest(value))
        suite.load()
        for test in suite.tests:
            suite.run(test)
    return dumps((code, {index: known for index, known in digests.items() if known}))


def guard_comparisons(source):
    """Reduces both sides of each comparison, since a method's result does not pass through the suite's guard."""
    import ast

    def reduced(node):
        call = ast.Call(ast.copy_location(ast.Name("__plain__", ast.Load()), node), [node], [])
        return ast.copy_location(call, node)

    tree = ast.parse(source)
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.Compare) and not any(isinstance(op, (ast.Is, ast.IsNot)) for op in node.ops):
            node.left, node.comparators = reduced(node.left), list(map(reduced, node.comparators))
    return tree
