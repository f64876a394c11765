"""Runs the hidden tests. A test counts only if the job's secret token is reported after it."""

import builtins
import sys
from binascii import a2b_base64
from marshal import loads
from os import getpid, write

from .endless import watch_for_endless_loops
from .plain import digest
from .program import Program, read
from .suite import Suite

__builtins__ = dict(vars(builtins))
OWN_MODULES = ("hmm", "hmm.judge", "hmm.plain", "hmm.program", "hmm.suite")
# Unbuffered output would cost a talkative solution one system call for each print.
BUFFERED = open(1, "w", errors="backslashreplace", closefd=False)


def judge(result, token, compiled, prompt, entry, answer, call_seconds):
    """Judges `answer` up to its first failure or, if there is none, the workspace's solution.py on every test."""
    program = Program(prompt, entry, "", False)
    code, digests = loads(a2b_base64(compiled))
    suite = Suite(code, program, call_seconds)
    suite.names["__known__"] = lambda index, value: digest(value) == digests.get(index, b"")
    pid = getpid()
    for name in OWN_MODULES:
        del sys.modules[name]  # An import of the scorer must not reach the copy that is at work.
    sys.stdout = BUFFERED

    def report(line):
        if getpid() == pid:  # A solution that forks does not pass each test twice.
            write(result, f"\n{token} {line}\n".encode("utf-8", "replace"))

    def attempt(action, *args):
        try:
            action(*args)
            return True
        except BaseException as error:
            report("failed " + suite.explain(error).replace("\n", "; "))
            return False

    def load():
        program.text, program.completion = (answer["text"], answer["completion"]) if answer else (read(), False)
        suite.load()

    watch_for_endless_loops(program)
    if attempt(load):
        for test in suite.tests:
            if attempt(suite.run, test):
                report("passed")
            elif answer:
                break
