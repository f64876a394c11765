"""A task's tests, compiled, and run against a program in a namespace of their own."""

import builtins
import math
import re
import sys
import types
from signal import ITIMER_PROF, setitimer

from .plain import plain
from .program import Missing

__builtins__ = BUILTINS = dict(vars(builtins))
TESTS = "<tests>"
NOTHING = object()


def module_of(name, contents):
    module = types.ModuleType(name)
    vars(module).update(contents)
    return module


# Tests compare with these modules, so they get copies that the solution cannot patch. All that can be is made
# here, before the fork: a child pays with a page fault for nearly every inherited object that it touches.
MODULES = {name: module_of(name, vars(sys.modules[name])) for name in (math.__name__, "numpy") if name in sys.modules}
TEST_BUILTINS = {**BUILTINS, "__import__": lambda name, *rest: MODULES.get(name) or __import__(name, *rest)}


def build(prompt, setup, tests):
    prelude = compile(prompt, "<prompt>", "exec", dont_inherit=True)
    return prelude, *(compile(source, TESTS, "exec", dont_inherit=True) for source in (setup, *tests))


class Suite:
    def __init__(self, compiled, program, call_seconds=None):
        """A call that takes more CPU time than `call_seconds` ends the process with SIGPROF."""
        self.prelude, self.setup, *self.tests = compiled
        self.program, self.call_seconds, self.returned = program, call_seconds, NOTHING
        self.names = {"__name__": "__main__", "__builtins__": TEST_BUILTINS}

    def load(self):
        """Tests see the solution's names, but it cannot redefine a builtin or one of the prompt's helpers for them."""
        entry, names = self.program.entry, self.names
        exec(self.prelude, names)
        sys.path.append(".")
        self.start_clock()
        solution = self.program.load(self.prelude)
        mentioned = {*entry, *(name for code in (self.setup, *self.tests) for name in names_in(code))}
        classes = [solution[name] for name in mentioned if isinstance(solution.get(name), type)]
        offered = {name: self.guard(name, solution[name], classes) for name in mentioned if name in solution}
        for name, value in offered.items():
            if name in entry or not (name in BUILTINS or name in names):
                names[name] = value
        MODULES["solution"] = module_of("solution", offered)
        names["__plain__"] = lambda value: plain(value, classes)
        exec(self.setup, names)

    def start_clock(self):
        if self.call_seconds:
            setitimer(ITIMER_PROF, self.call_seconds)

    def run(self, test):
        self.returned = NOTHING
        exec(test, self.names)

    def guard(self, name, function, classes):
        if isinstance(function, type) or not callable(function):
            return function

        def guarded(*args, **keywords):
            self.start_clock()
            value = plain(function(*args, **keywords), classes)
            self.returned = name, value
            return value

        guarded.__name__, guarded.__doc__, guarded.__wrapped__ = name, function.__doc__, function
        return guarded

    def failing_line(self, error, source):
        lines, step, line = source.split("\n"), error.__traceback__, ""
        while step:
            if step.tb_frame.f_code.co_filename == TESTS and step.tb_lineno <= len(lines):
                line = lines[step.tb_lineno - 1].strip()
            step = step.tb_next
        return line[:400]

    def explain(self, error):
        """Why a test failed, briefly and in the same words on every run."""
        if isinstance(error, Missing):
            return str(error)
        if isinstance(error, MemoryError):
            return "MemoryError: the memory limit was reached"
        place = self.program.locate(error)
        try:
            if isinstance(error, AssertionError) and not place and self.returned is not NOTHING:
                text = "{} returned {!r}".format(*self.returned)
            else:
                text = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
        except Exception:
            text = type(error).__name__
        text = re.sub(r" at 0x[0-9a-f]+", "", text[:400]).removesuffix(": ")
        return (text if len(text) <= 200 else f"{text[:197]}...") + place


def names_in(code):
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from names_in(constant)
