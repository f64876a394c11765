"""Runs the hidden tests. A test counts only if the job's secret token is reported after it."""

import builtins
import sys
from binascii import a2b_base64
from marshal import loads
from os import getpid, write

from .plain import digest
from .program import Program, read
from .suite import Suite

__builtins__ = dict(vars(builtins))


def judge(result, token, compiled, prompt, entry, answer, call_seconds):
    """Judges `answer` up to its first failure or, if there is none, the workspace's solution.py on every test."""
    program = Program(prompt, entry, "", False)
    code, digests = loads(a2b_base64(compiled))
    suite = Suite(code, program, call_seconds)
    suite.names["__known__"] = lambda index, value: digest(value) == digests.get(index, b"")
    pid = getpid()
    for name in [name for name in sys.modules if name.startswith("hmm")]:
        del sys.modules[name]  # An import of the scorer must not reach the copy that is at work.
    # Unbuffered output would cost a talkative solution one system call for each print.
    sys.stdout = open(1, "w", errors="backslashreplace", closefd=False)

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

    if attempt(load):
        for test in suite.tests:
            if attempt(suite.run, test):
                report("passed")
            elif answer:
                break
