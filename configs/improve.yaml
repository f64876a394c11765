# What `hmm improve` asks of a proposer.
shorten: |-
  An agent solves tasks under an instruction. These are some of its costliest episodes:

  {{cases}}

  Tried before for this instruction:
  {{earlier}}

  The instruction ({{setting}}) is:
  {{value}}

  Rewrite the instruction so that the agent spends fewer tokens and solves as many tasks. Keep the variables in double
  braces, and say nothing about any one task. Reply with only the new instruction, or with ABSTAIN. You may end with a
  line TASKS: and the ids that your change rests on.
strengthen: |-
  You solve tasks under an instruction. In these episodes you showed one weakness ({{weakness}}):

  {{cases}}

  These tasks pass, and must go on passing: {{keep}}

  Tried before for this instruction:
  {{earlier}}

  The instruction ({{setting}}) is:
  {{value}}

  Write one sentence to add to the instruction that would prevent this weakness on any task. Reply with only that
  sentence, or with ABSTAIN. You may end with a line TASKS: and the ids that it rests on.
label: |-
  {{case}}

  Label this episode with two words.
  First, the part that the agent's behaviour played in how it went: {{parts}}.
  Second, the mechanism: {{mechanisms}}.
  Reply with only the two words.
