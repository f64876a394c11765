"""What a forked child can be asked to do. Each job returns an exit code."""

import binascii
import os
import shutil
import signal
import sys

from . import check, judge, suite  # noqa: F401 (check.py finds `check` loaded)

RESULT = 3


def perform(job):
    kind = job.pop("kind")
    return JOBS[kind](**job) or 0


def execute(command, env):
    for name in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(name, signal.SIG_DFL)  # Python ignores these, and a program would inherit that.
    os.close(RESULT)
    try:
        os.execvpe(command[0], command, {**os.environ, **env})
    except (OSError, ValueError) as error:
        print(f"{command[0]}: {getattr(error, 'strerror', error)}")
        return 127


def script(path):
    """`python path`, without the cost of starting Python."""
    os.close(RESULT)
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


def write(files, replace):
    for file in files:
        try:
            if replace:
                clear_way(file["path"])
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


def clear_way(path):
    """Removes whatever an episode left at `path`, or in place of one of its folders."""
    parts = path.split("/")
    for depth in range(1, len(parts) + 1):
        step = "/".join(parts[:depth])
        if os.path.islink(step) or (os.path.lexists(step) and not os.path.isdir(step)):
            os.unlink(step)
    if os.path.isdir(path):
        shutil.rmtree(path)


def inside(path):
    real = os.path.realpath(path)
    if not real.startswith(os.getcwd() + os.sep):
        raise ValueError("it is outside the workspace")
    return real


def compile_suite(**sources):
    with open(RESULT, "wb") as result:
        return suite.compile_to(result, **sources)


JOBS = {
    "exec": execute,
    "script": script,
    "write": write,
    "compile": compile_suite,
    "judge": lambda **job: judge.judge(RESULT, **job),
}
