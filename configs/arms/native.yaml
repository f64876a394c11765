# An ordinary competent loop: the whole history on every call, and one call for each decision.
prompts: loop
page_prompts: page-loop
