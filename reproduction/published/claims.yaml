claims:
  - claim: 80% saved at higher quality
    candidate: chisel
    against: [native, cot-only]
    min_saving: 80
    margin: 0
