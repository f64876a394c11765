"""Holds a job, with all that it starts, to its limits."""

import mmap
import os
import select
import signal
import time

TICK = 0.025
CLOCK_TICKS = os.sysconf("SC_CLK_TCK")
# Waiting for a busy machine is not the job's doing, so only sleep counts in full towards the wall limit.
LOAD_ALLOWANCE = 30


class Capture:
    """A pipe, of which the head and the tail are kept."""

    def __init__(self, kept, allowed):
        self.outlet, self.inlet = os.pipe()
        self.buffer = mmap.mmap(-1, kept + 65536, mmap.MAP_PRIVATE)
        self.kept, self.allowed, self.size, self.seen = kept, allowed, 0, 0

    def __enter__(self):
        return self

    def __exit__(self, *_):
        os.close(self.outlet)
        os.close(self.inlet)

    def read(self):
        count = os.readv(self.outlet, [memoryview(self.buffer)[self.size :]])
        self.seen += count
        self.size += count
        if self.size > self.kept:
            head = self.kept // 2
            self.buffer.move(head, self.size - self.kept + head, self.kept - head)
            self.size = self.kept

    def view(self):
        return memoryview(self.buffer)[: self.size]


def watch(pid, limits, captures, requests, overfull):
    """Waits for the job to end or to reach a limit. Nothing that it started is alive afterwards."""
    ended = os.pidfd_open(pid)
    outlets = {capture.outlet: capture for capture in captures}
    started = measured = time.monotonic()
    limit, ready, asleep = None, [], 0
    while not limit and ended not in ready:
        ready = select.select([ended, requests, *outlets], [], [], TICK)[0]
        if requests in ready:
            raise EOFError
        limit = drain(outlets, ready)
        now = time.monotonic()
        if not limit and now - measured >= TICK:
            limit, busy = measure(limits)
            asleep += 0 if busy else min(now - measured, 2 * TICK)
            if max(asleep, (now - started) / LOAD_ALLOWANCE) > limits["wallSeconds"]:
                limit = "wall"
            limit, measured = limit or overfull(), now
    os.close(ended)
    if limit:
        os.kill(pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    if has_children():
        limit = limit or measure(limits)[0]
        stop_all()
    while ready := select.select(outlets, [], [], 0)[0]:
        limit = drain(outlets, ready) or limit
    cpu = usage.ru_utime + usage.ru_stime
    limit = limit or ("cpu" if cpu > limits["cpuSeconds"] else overfull())
    code = os.waitstatus_to_exitcode(status)
    return {"exit": None if limit else code if code >= 0 else 128 - code, "limit": limit, "cpuSeconds": cpu}


def drain(outlets, ready):
    for outlet in outlets.keys() & ready:
        outlets[outlet].read()
        if outlets[outlet].seen > outlets[outlet].allowed:
            return "output"
    return None


def measure(limits):
    """The limit that the job is past, if any, and whether any part of it wants the processor."""
    rows = descendants().values()
    total = lambda *columns: sum(int(row[column]) for row in rows for column in columns)
    threads = total(17)
    if threads > limits["processes"]:
        return "processes", True
    if total(21) * mmap.PAGESIZE > limits["memoryBytes"]:
        return "memory", True
    if total(11, 12, 13, 14) / CLOCK_TICKS > limits["cpuSeconds"]:
        return "cpu", True
    if threads > len(rows):
        rows = [row for pid in descendants() for row in stats(f"/proc/{pid}/task").values()]
    return None, any(row[0] in b"RD" for row in rows)


def descendants():
    table = stats("/proc")
    found, parents = {}, {os.getpid()}
    while parents:
        parents = {pid for pid, row in table.items() if int(row[1]) in parents and pid not in found}
        found.update((pid, table[pid]) for pid in parents)
    return found


def stats(folder):
    """By process id, the columns of proc_pid_stat(5) from the state onwards."""
    table = {}
    try:
        names = os.listdir(folder)
    except OSError:
        return table
    for name in filter(str.isdigit, names):
        try:
            with open(f"{folder}/{name}/stat", "rb", buffering=0) as file:
                table[int(name)] = file.read(2048).rpartition(b")")[2].split()
        except OSError:
            pass  # It has just ended.
    return {pid: row for pid, row in table.items() if row}


def has_children():
    try:
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass
    except ChildProcessError:
        return False
    return True


def stop_all():
    """Orphans become our children, so having no child means that nothing is left."""
    while has_children():
        # As process 1 of a namespace of our own, -1 reaches all of the job at once, and nothing else.
        for pid in [-1] if os.getpid() == 1 else descendants():
            try:
                os.kill(pid, signal.SIGKILL)
            except ProcessLookupError:
                pass
        time.sleep(0.001)
