# hmm loop --config reproduction/loop/config.yaml --loops 2
bench: classeval
split: validation
limit: 10
actor: ./actor.yaml
arms: [direct]
limits: { steps: 2 }
