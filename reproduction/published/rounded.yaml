# Figures published by the authors of HarnessMM (Jiang et al., arXiv 2610.32813). They were not measured with hmm.
# Tokens are thousands for each task, as rounded there. Null is a figure that this file does not have.
- setting: HumanEval, Codex
  tasks: 98
  control: { name: baseline, tokens: 66.72, solved: 89 }
  candidates:
    - { name: HarnessMM, tokens: 47.02, solved: 89 }
- setting: HumanEval, DeepSeek Harness
  tasks: 98
  control: { name: baseline, tokens: 96.28, solved: 70 }
  candidates:
    - { name: HarnessMM, tokens: 11.62, solved: 84 }
- setting: MBPP, Codex
  tasks: 257
  control: { name: baseline, tokens: null, solved: 236 }
  candidates:
    - { name: HarnessMM, tokens: null, solved: 233 }
- setting: MiniWoB++, Qwen3.5-9B, October 2026
  tasks: 96
  control: { name: baseline, tokens: 7.36, solved: 58 }
  candidates:
    - { name: Prompt Compaction, tokens: 7.39, solved: 57 }
    - { name: HarnessMM-V, tokens: 5.07, solved: 60 }
- setting: MiniWoB++, Qwen3.5-9B, November 2026
  tasks: 96
  control: { name: baseline, tokens: 5.65, solved: 58 }
  candidates:
    - { name: Prompt Compaction, tokens: 4.41, solved: 63 }
    - { name: HarnessMM-V, tokens: 3.98, solved: 62 }
