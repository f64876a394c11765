"""Ends a solution early once it is certain to time out, which changes no verdict and saves the rest of its limit.

A `while` loop that depends on nothing but plain variables, and comes back to its head with the same values in
them, will do so for ever. Whatever is less than certain is left to the time limit.
"""

import _signal as signal  # The wrappers in `signal` would slow down every sample.
import builtins
import math
import os
import re
import sys
import time
from types import SimpleNamespace

from .plain import BuiltinsOnly
from .program import FILE

__builtins__ = dict(vars(builtins))
FIRST_LOOK, BETWEEN_LOOKS, LOOK_SECONDS = 0.2, 0.5, 0.005
NAMES = "abs all any bin bool chr divmod enumerate float int len list max min ord pow print range reversed round sorted"
PURE = (math, *(vars(builtins)[name] for name in f"{NAMES} str sum tuple zip".split()))
# Syntax with which a loop could hold state that its variables do not show.
HIDING = {"Yield", "YieldFrom", "Await", "Lambda", "FunctionDef", "ClassDef", "Import", "ImportFrom", "Set", "SetComp"}
# With these, a loop could be ended from outside, or survive the error that ends it.
CATCHING = {"Try", "TryStar", "With"}
ESCAPES = r"\b(signal|_?thread\w*|concurrent|ctypes|exec|eval|__\w+__(?<!__name__)(?<!__main__))\b"


def watch_for_endless_loops(program):
    def look(_, frame):
        try:
            if frame.f_code.co_filename == FILE and not sys.gettrace() and not re.search(ESCAPES, program.source):
                follow(frame, [loop for loop in loops_of(program.source) if frame.f_lineno in loop.lines])
        except Exception:
            pass  # Such as a RecursionError, which must not reach the solution.

    signal.signal(signal.SIGVTALRM, look)
    signal.setitimer(signal.ITIMER_VIRTUAL, FIRST_LOOK, BETWEEN_LOOKS)


def follow(frame, loops):
    deadline = time.process_time() + LOOK_SECONDS

    def on_line(frame, event, _):
        try:
            loops[:] = [loop for loop in loops if event == "line" and frame.f_lineno in loop.lines]
            if any(frame.f_lineno == loop.lines[0] and repeats(loop, frame) for loop in loops):
                os.kill(os.getpid(), signal.SIGPROF)
        except Exception:
            loops.clear()
        if not loops or time.process_time() > deadline:
            sys.settrace(None)
        return on_line

    if loops:
        frame.f_trace = on_line
        sys.settrace(lambda *_: None)


def repeats(loop, frame):
    scope = {**frame.f_builtins, **frame.f_globals, **frame.f_locals}
    values = {name: scope[name] for name in loop.read if name in scope}
    pure = {name: id(value) for name, value in values.items() if any(value is other for other in PURE)}
    parts = []
    pickler = BuiltinsOnly(SimpleNamespace(write=parts.append), 4)
    pickler.dump((frame.f_lasti, pure, [item for item in values.items() if item[0] not in pure]))
    reached = pickler.memo.copy()
    if any(type(value) in (set, frozenset) for _, value in reached.values()):
        return False  # Equal sets can pop different items.
    for value in (scope[name] for name in loop.collected):
        if type(value) not in (int, float, str, list) or (type(value) is list and id(value) in reached):
            return False
    state = b"".join(parts)
    return state in loop.seen or loop.seen.add(state)


def loops_of(source):
    import ast

    everything = list(ast.walk(ast.parse(source)))
    if any(type(node).__name__ in CATCHING for node in everything):
        return
    for loop in everything:
        if not isinstance(loop, ast.While) or not loop.lineno == loop.test.end_lineno < loop.body[0].lineno:
            continue
        nodes = list(ast.walk(loop))
        if any(type(node).__name__ in HIDING for node in nodes):
            continue
        if any(isinstance(node, ast.Attribute) and not isinstance(node.ctx, ast.Load) for node in nodes):
            continue
        if any(isinstance(node, ast.comprehension) for node in ast.walk(loop.test)):
            continue
        # A counter or a list that is only ever added to may grow: the loop cannot depend on it.
        added = [node.target for node in nodes if isinstance(node, ast.AugAssign)]
        added += [node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr == "append"]
        names = [node for node in nodes if isinstance(node, ast.Name)]
        read = {node.id for node in names if node not in added}
        lines = range(loop.lineno, loop.body[-1].end_lineno + 1)
        yield SimpleNamespace(lines=lines, read=sorted(read), collected={n.id for n in names} - read, seen=set())
