# Prompt Compaction: native with the shortest prompts that work.
extends: native
prompts: compact
page_prompts: page-compact
