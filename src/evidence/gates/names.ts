export const ELIGIBLE = "benefit_claim_eligible";

export const GATES = [
  "native_30pct_admission_passed",
  "native_40pct_gate_passed",
  "cot_40pct_gate_passed",
  "quality_gate_passed",
  "quality_vs_exact_cot_passed",
  "mechanism_gate_passed",
  "evidence_gate_passed",
  "baselines_gate_passed",
  "statistics_gate_passed",
  ELIGIBLE,
] as const;

export type GateName = (typeof GATES)[number];
