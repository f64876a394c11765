# Action fusion, as in SoL-Pi: the harness itself checks after each write, and stops on a pass.
# A graph must beat this to be more than a hard-coded rule.
extends: lean
fuse: true
prompts: fused
