"""A sandbox's first process: a warm interpreter that forks one child for each job.

Every child inherits this process's memory. So a job's content and output only pass through mappings that are
unmapped afterwards, and never through the heap, where a later episode could find them.
"""

import ctypes
import gc
import json
import mmap
import os
import random
import resource
import signal
import struct
import sys
from contextlib import suppress

from .furniture import Furniture
from .scratch import Scratch
from .watch import Capture, stop_all, watch

PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER = 4, 36
RESULT, REQUESTS, REPLIES = 3, 10, 11
RESULT_BYTES = 64 << 20
LIBC = ctypes.PyDLL(None)


def serve(settings):
    """Answers requests until the other side hangs up, whether by choice or by dying."""
    scratch = Scratch(settings["scratch"], settings["home"])
    try:
        perform = settle_in(settings["preload"])
        while True:
            answer(perform, scratch)
    except (EOFError, ConnectionError):
        pass
    except Exception:
        sys.excepthook(*sys.exc_info())  # Removing the scratch folders replaces this process.
    finally:
        stop_all()
        scratch.remove()


def settle_in(preload):
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")  # If the machine runs out of memory, a job is ended and not hmm.
    LIBC.prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # Jobs share our user, and could otherwise open our memory and pipes.
    LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Process 1 receives only the signals that it handles.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.dup2(0, REQUESTS)
    os.dup2(1, REPLIES)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    for name in preload:
        __import__(name)
    from . import jobs  # After the preloads, of which it takes copies.

    random.seed(0)
    gc.freeze()  # A collection in a child would otherwise copy every page that it inherited.
    return jobs.perform


def answer(perform, scratch):
    header_size, body_size = struct.unpack("<II", receive(bytearray(8)))
    request = json.loads(receive(bytearray(header_size)))
    limits = request["limits"]
    furniture = Furniture(request.get("files", []), receive)
    with Capture(limits["keptBytes"], limits["outputBytes"]) as output, Capture(RESULT_BYTES, RESULT_BYTES) as result:
        reply = run(perform, body_size, limits, scratch, output, result) if body_size else {}
        spare = request["last"] == "if untouched" and furniture.is_untouched(scratch)
        reply["clean"] = (spare or request["last"] is True) and scratch.reset()
        reply["lost"] = output.seen - output.size
        header = json.dumps(reply).encode()
        send([struct.pack("<III", len(header), output.size, result.size), header, output.view(), result.view()])


def run(perform, body_size, limits, scratch, output, result):
    disk_before = scratch.used()
    with mmap.mmap(-1, body_size, mmap.MAP_PRIVATE) as body:
        receive(body)
        # We have one thread, so os.fork's hooks are not needed. They are slow, and would seed `random` anew.
        pid = LIBC.fork()
        if pid < 0:
            raise OSError("cannot fork")
        if pid == 0:
            try:
                confine(limits, output.inlet, result.inlet)
                os._exit(perform(json.loads(body[:])))
            except BaseException:
                sys.excepthook(*sys.exc_info())
            finally:
                os._exit(1)
    return watch(pid, limits, (output, result), REQUESTS, lambda: scratch.overfull(limits["diskBytes"], disk_before))


def confine(limits, output, result):
    """The kernel's limits are backstops for one process; `watch` holds the job as a whole to the exact ones."""
    os.setsid()
    os.dup2(output, 1)
    os.dup2(output, 2)
    os.dup2(result, RESULT)
    os.closerange(RESULT + 1, 64)
    for kind, value in (
        (resource.RLIMIT_CPU, limits["cpuSeconds"] + 2),
        (resource.RLIMIT_DATA, limits["memoryBytes"]),
        (resource.RLIMIT_FSIZE, limits["diskBytes"] + 4096),
        (resource.RLIMIT_NPROC, limits["processCeiling"]),
    ):
        try:
            resource.setrlimit(kind, (int(value), int(value)))
        except ValueError:
            pass  # The user's own hard limit is lower still.


def receive(buffer):
    with memoryview(buffer) as view:
        filled = 0
        while filled < len(view):
            count = os.readv(REQUESTS, [view[filled:]])
            if count == 0:
                raise EOFError
            filled += count
    return buffer


def send(parts):
    sent = os.writev(REPLIES, parts)
    for part in parts:
        while sent < len(part):
            sent += os.write(REPLIES, part[sent:])
        sent -= len(part)
