"""The peer's side of scripts/bench-run.js: the same tasks and tools in Inspect AI, with its local sandbox."""

import json

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import CORRECT, INCORRECT, Score, accuracy, scorer
from inspect_ai.solver import generate, use_tools
from inspect_ai.tool import tool
from inspect_ai.util import sandbox


@tool
def write_file():
    async def execute(path: str, content: str):
        """Write a file.

        Args:
            path: Its path.
            content: Its text.
        """
        await sandbox().write_file(path, content)
        return f"Wrote {path}"

    return execute


@tool
def run(python):
    async def execute(command: str):
        """Run a shell command.

        Args:
            command: The command.
        """
        # Like hmm, it spares the check a shell.
        words = [python, "check.py"] if command == "python check.py" else ["bash", "-c", command]
        result = await sandbox().exec(words, timeout=60)
        return result.stdout + result.stderr

    return execute


@scorer(metrics=[accuracy()])
def hidden_tests(python):
    async def score(state, target):
        result = await sandbox().exec([python, "-c", program(state.metadata["hidden"])], timeout=60)
        return Score(value=CORRECT if result.success else INCORRECT)

    return score


def program(tests):
    return f"exec(open('solution.py').read())\n{tests}\nprint('Passed.')\n"


@task
def episodes(tasks, python):
    with open(tasks) as file:
        samples = [
            Sample(row["text"], id=row["id"], files={"check.py": program(row["public"])}, metadata={"hidden": row["hidden"]})
            for row in json.load(file)
        ]
    solver = [use_tools(write_file(), run(python)), generate()]
    return Task(samples, solver=solver, scorer=hidden_tests(python), sandbox="local")
