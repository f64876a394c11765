"""What a forked child can be asked to do. Each job returns an exit code."""

import binascii
import json
import os
import signal
import sys

from . import check, compiler, judge
from .supervisor import RESULT


def perform(job):
    kind = job.pop("kind")
    return JOBS[kind](**job) or 0


def execute(command, env, path):
    for name in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(name, signal.SIG_DFL)  # Python ignores these, and a program would inherit that.
    os.close(RESULT)
    os.environ["PATH"] = os.pathsep.join([*path, os.environ["PATH"]])
    try:
        os.execvpe(command[0], command, {**os.environ, **env})
    except (OSError, ValueError) as error:
        print(f"{command[0]}: {getattr(error, 'strerror', error)}")
        return 127


def script(path):
    """`python path`, without the cost of starting Python."""
    check.witness = RESULT
    os.set_inheritable(RESULT, False)
    sys.argv = [path]
    sys.path.insert(0, os.getcwd())
    try:
        with open(path, "rb") as file:
            exec(compile(file.read(), path, "exec"), {"__name__": "__main__", "__file__": path})
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return (stop.code or 0) & 255
        print(stop.code)
        return 1
    except Exception as error:
        print(f"{path}: {type(error).__name__}: {error}")
        return 1


def write(files):
    for file in files:
        try:
            path = inside(file["path"])
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if "link" in file:
                os.symlink(file["link"], path)
                continue
            flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NONBLOCK
            with open(os.open(path, flags, 0o755 if file["executable"] else 0o644), "wb") as target:
                target.write(binascii.a2b_base64(file["base64"]))
        except (OSError, ValueError) as error:
            print(f"Cannot write {file['path']}: {getattr(error, 'strerror', error)}", end="")
            return 1


def collect(paths):
    """The regular files at and under `paths`. A link could lead out of the workspace, so it is left behind."""
    files = []
    for top in paths:
        for path in [top, *(os.path.join(folder, name) for folder, _, names in os.walk(top) for name in names)]:
            if os.path.isfile(path) and os.path.realpath(path) == os.path.abspath(path):
                with open(path, "rb") as file:
                    content = binascii.b2a_base64(file.read(), newline=False).decode()
                files.append({"path": path, "base64": content, "executable": os.access(path, os.X_OK)})
    with open(RESULT, "w") as result:
        json.dump(files, result)


def inside(path):
    real = os.path.realpath(path)
    if not real.startswith(os.getcwd() + os.sep):
        raise ValueError("it is outside the workspace")
    return real


JOBS = {
    "exec": execute,
    "script": script,
    "write": write,
    "collect": collect,
    "lint": compiler.lint,
    "compile": lambda **job: compiler.compile_to(RESULT, **job),
    "judge": lambda **job: judge.judge(RESULT, **job),
}
