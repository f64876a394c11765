"""The part of hmm that runs inside the sandbox."""
