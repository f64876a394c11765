"""Turns an answer, in whichever form it came, into a loaded module."""

import os
import re
import stat
import sys
import textwrap
import types

FILE = "solution.py"
FENCED = re.compile(r"^([ \t]*)```[ \t]*(\w*)[^\n`]*\n(.*?)(?:^[ \t]*```|\Z)", re.M | re.S)
INDENTED = re.compile(r"(?:[ \t]*(?:#.*)?\r?\n)*[ \t]+[^\s#]")


class Missing(Exception):
    """There is nothing to test."""


def read():
    try:
        descriptor = os.open(FILE, os.O_RDONLY | os.O_NONBLOCK)
    except OSError:
        raise Missing(f"There is no {FILE}.") from None
    if not stat.S_ISREG(os.fstat(descriptor).st_mode) or not os.path.realpath(FILE).startswith(os.getcwd() + os.sep):
        raise Missing(f"{FILE} is not a file in the workspace.")
    with open(descriptor, "rb") as file:
        return file.read().decode("utf-8", "replace").removeprefix("\ufeff")


class Program:
    """`prompt` is code that the answer may continue or rely on. A completion always continues it."""

    def __init__(self, prompt, entry, text, completion):
        self.prompt, self.entry, self.text, self.completion = prompt, entry, text, completion
        self.source, self.skipped = text, 0

    def load(self, prelude):
        code = self.compile()
        module = sys.modules["solution"] = types.ModuleType("solution")
        module.__file__ = FILE
        names = vars(module)
        if not self.skipped:
            exec(prelude, names)
            for name in self.entry:
                names.pop(name, None)  # The prompt's empty function is no answer.
        exec(code, names)
        for name in self.entry:
            if name not in names:
                raise Missing(f"{FILE} does not define {name}.")
        return names

    def compile(self):
        """The first reading that is valid Python. If there is none, the error is that of the likeliest one."""
        errors = []
        for head, body in self.readings():
            self.source, self.skipped = head + body, head.count("\n")
            try:
                return compile(self.source, FILE, "exec", dont_inherit=True)
            except SyntaxError as error:
                errors.append((error, self.source, self.skipped))
        error, self.source, self.skipped = errors[0]
        raise error

    def readings(self):
        if self.completion:
            yield self.prompt, self.text
        else:
            yield from self.forms(self.text)
        blocks = [
            re.sub(f"(?m)^{indent}", "", code)
            for indent, language, code in FENCED.findall(self.text)
            if language.lower() in ("", "py", "python", "python3")
        ]
        defining = [code for code in blocks if any(re.search(rf"def +{name}\b", code) for name in self.entry)]
        for code in defining or blocks:
            yield from self.forms(code)

    def forms(self, text):
        """A whole program, an indented body, or a body without its indent."""
        indented = INDENTED.match(text)
        if self.prompt and indented:
            yield self.prompt, text
        yield "", textwrap.dedent(text) if indented else text
        if self.prompt and not any(re.search(rf"def +{name}\b", text) for name in self.entry):
            yield self.prompt, textwrap.indent(textwrap.dedent(text), "    ")

    def locate(self, error):
        """The last line of the answer that an error passed through, as text to follow its message."""
        number = error.lineno if isinstance(error, SyntaxError) and error.filename == FILE else None
        step = error.__traceback__
        while step:
            if step.tb_frame.f_code.co_filename == FILE:
                number = step.tb_lineno
            step = step.tb_next
        lines = self.source.split("\n")
        if not number or not self.skipped < number <= len(lines):
            return ""
        return f"\n{FILE} line {number - self.skipped}: {lines[number - 1].strip()[:200]}"
