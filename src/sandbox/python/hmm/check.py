"""What a workspace's check.py calls. Its output is read by a model and paid for in tokens."""

import os
import random
import sys
from contextlib import suppress

from .program import Program, read
from .suite import Suite, build

PASSED = b"Passed.\n"
EXITED = b"Failed: solution.py ended the process before the tests finished.\n"
# A solution that exits with 0 must not be taken for a pass, so someone has to outlive it. That is a parent process,
# or else whoever reads this descriptor, which spares a fork.
witness = None


def check(entry, tests, setup="", prompt=""):
    if witness is not None:
        testify(witness, entry, tests, setup, prompt)
    outlet, inlet = os.pipe()
    pid = os.fork()
    if pid == 0:
        testify(inlet, entry, tests, setup, prompt)
    status = os.waitpid(pid, 0)[1]
    os.set_blocking(outlet, False)
    if os.read(outlet, 4096).endswith(b"\0"):
        sys.exit(1 if status else 0)
    os.write(1, EXITED)
    sys.exit(1)


def testify(channel, *task):
    """Prints the verdict and exits. `channel` gets what to say if that never happens, and a NUL once it has."""
    verdict, pid, output = EXITED, os.getpid(), os.dup(1)
    os.write(channel, EXITED)
    try:
        failure = first_failure(*task)
        verdict = failure.encode("utf-8", "replace")[:4000] + b"\n" if failure else PASSED
        with suppress(Exception):
            sys.stdout.flush()
        if os.getpid() == pid:
            os.write(output, verdict)
            os.write(channel, b"\0")
    finally:
        os._exit(0 if verdict == PASSED else 1)


def first_failure(entry, tests, setup, prompt):
    random.seed(0)
    program = Program(prompt, entry, "", False)
    suite = Suite(build(prompt, setup, tests), program)
    try:
        program.text = read()
        suite.load()
    except BaseException as error:
        return f"Failed: {suite.explain(error)}"
    for source, test in zip(tests, suite.tests):
        try:
            suite.run(test)
        except BaseException as error:
            return f"Failed: {suite.failing_line(error, source)}\n{suite.explain(error)}"
    return None
