"""The folders that jobs can write to, and whatever else one job could leave for the next."""

import os
import resource
import shutil

# What an empty file is charged, so that endless empty files reach the disk limit too.
INODE_BYTES = 1024
LIMITS = [getattr(resource, name) for name in dir(resource) if name.startswith("RLIMIT_")]


class Scratch:
    def __init__(self, folders, home):
        """`home` holds the folders where there is no isolation; under bubblewrap each is a tmpfs, and it is None."""
        self.folders, self.home = folders, home
        self.shared = [] if home else [os.open(f"/proc/sysvipc/{kind}", os.O_RDONLY) for kind in ("shm", "msg", "sem")]
        self.pristine = None

    def used(self):
        if self.pristine is None:
            self.pristine = self.state()
        return sum(map(size_of_tree if self.home else size_of_tmpfs, self.folders))

    def overfull(self, limit, before):
        """A job that finds the disk full may still free it."""
        return "disk" if self.used() > max(limit, before) else None

    def reset(self):
        """Whether the sandbox is as good as new. If not, it is thrown away, which is simpler than any repair."""
        try:
            for folder in self.folders:
                for name in os.listdir(folder):
                    path = os.path.join(folder, name)
                    if os.path.islink(path) or not os.path.isdir(path):
                        os.unlink(path)
                    elif not os.path.ismount(path):
                        shutil.rmtree(path)
            return self.is_pristine()
        except (OSError, RecursionError):
            return False

    def is_pristine(self):
        return self.pristine in (None, self.state())

    def state(self):
        return (
            [(os.stat(folder).st_mode, os.listxattr(folder)) for folder in self.folders],
            [os.pread(table, 4096, 0) for table in self.shared],
            list(map(resource.getrlimit, LIMITS)),
            os.getpriority(os.PRIO_PROCESS, 0),
            os.sched_getaffinity(0),
            os.sched_getscheduler(0),
        )

    def remove(self):
        if self.home:
            os.execv("/bin/sh", ["sh", "-c", 'chmod -Rf u+rwx "$0"; rm -rf "$0"', self.home])


def size_of_tmpfs(folder):
    usage = os.statvfs(folder)
    return (usage.f_blocks - usage.f_bfree) * usage.f_frsize + (usage.f_files - usage.f_ffree) * INODE_BYTES


def size_of_tree(folder):
    total, pending = 0, [folder]
    while pending:
        try:
            for entry in os.scandir(pending.pop()):
                total += entry.stat(follow_symlinks=False).st_blocks * 512 + INODE_BYTES
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
        except OSError:
            pass  # The job is changing it as we look.
    return total
