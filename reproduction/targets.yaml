# The aims that were set before any test split was run. Not all were met.
claims:
  - claim: 60% against `native`
    against: native
    min_saving: 60
  - claim: 59% against `cot-only`
    against: cot-only
    min_saving: 59
