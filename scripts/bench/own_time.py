"""Prints the CPU seconds that each reference of scripts/bench-run.js needs for its check and its score."""

import contextlib
import json
import sys
import time


def own_time(row):
    started = time.process_time()
    with contextlib.redirect_stdout(None):
        for tests in (row["public"], row["hidden"]):
            exec(f"{row['reference']}\n{tests}", {"__name__": "solution"})
    return time.process_time() - started


with open(sys.argv[1]) as file:
    print(json.dumps([own_time(row) for row in json.load(file)]))
