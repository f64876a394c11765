"""What a workspace's check.py calls. Its output is read by a model and paid for in tokens."""

import os
import random
import sys

from .program import Program, read
from .suite import Suite, build


def check(entry, tests, setup="", prompt=""):
    # The tests run in a child, so that a solution which exits with 0 is not taken for a pass.
    outlet, inlet = os.pipe()
    pid = os.fork()
    if pid == 0:
        try:
            failure = first_failure(entry, tests, setup, prompt)
            os.write(inlet, (failure or "Passed.").encode("utf-8", "replace")[:4000])
            sys.stdout.flush()
        finally:
            os._exit(0)
    os.waitpid(pid, 0)
    os.set_blocking(outlet, False)
    try:
        verdict = os.read(outlet, 4000).decode("utf-8", "replace")
    except BlockingIOError:
        verdict = "Failed: solution.py ended the process before the tests finished."
    print(verdict)
    sys.exit(0 if verdict == "Passed." else 1)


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
