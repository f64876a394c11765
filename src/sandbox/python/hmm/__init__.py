"""The part of hmm that runs inside the sandbox."""

import sys

if sys.version_info < (3, 9):
    sys.exit("it is Python %d.%d" % sys.version_info[:2])
