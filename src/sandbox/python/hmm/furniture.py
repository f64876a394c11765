"""Files that are put into an empty workspace ahead of a job. Like a job's content, theirs stays out of the heap."""

import mmap
import os


class Furniture:
    def __init__(self, sizes, receive):
        """`sizes` has the name and the length of each file, whose contents `receive` gives one after another."""
        self.buffer = mmap.mmap(-1, 1 + sum(size for _, size in sizes), mmap.MAP_PRIVATE)
        self.contents, self.stamps, rest = {}, {}, memoryview(self.buffer)
        for name, size in sizes:
            self.contents[name], rest = receive(rest[:size]), rest[size:]
            file = os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o644)
            os.write(file, self.contents[name])
            self.stamps[name] = stamp(os.fstat(file))
            os.close(file)

    def is_untouched(self, scratch):
        """Whether a new sandbox with these files would be the same as this one."""
        workspace, *others = scratch.folders
        try:
            if set(os.listdir(workspace)) != self.stamps.keys() or any(map(has_files, others)) or not scratch.is_pristine():
                return False
            return all(stamp(os.lstat(name)) == self.stamps[name] and self.matches(name) for name in self.stamps)
        except OSError:
            return False

    def matches(self, name):
        """A file's times are too coarse to show a quick change."""
        if not self.contents[name]:
            return True
        with open(name, "rb", buffering=0) as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as content:
            return self.contents[name] == content


def stamp(status):
    return status.st_ino, status.st_mode, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def has_files(folder):
    return any(not os.path.ismount(os.path.join(folder, name)) for name in os.listdir(folder))
