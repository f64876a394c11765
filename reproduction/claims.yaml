# What the README says, word for word: hmm gates reproduction/mbpp --claims reproduction/claims.yaml
claims:
  - claim: at least 71% fewer tokens than `native` and solves more tasks
    against: native
    min_saving: 71
    margin: 0
  - claim: at least 47% fewer than `cot-only` with at worst 2 points of success lost
    against: cot-only
    min_saving: 47
    margin: 2
