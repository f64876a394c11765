import { counted } from "../evidence/numbers.js";
import { describeFault } from "../evidence/run.js";
import type { Verification } from "../evidence/verify.js";

export function renderVerification({ passed, faults, checked, unchecked }: Verification): string {
  if (!passed) return faults.map((fault) => `FAIL  ${describeFault(fault)}`).join("\n");
  const counts = [
    counted(checked.lines, "ledger line"),
    counted(checked.calls, "call"),
    counted(checked.certificates, "certificate"),
    counted(checked.transcripts, "text"),
  ];
  return [`Verified: ${counts.join(", ")}.`, ...unchecked.map((item) => `Not checked: ${item}.`)].join("\n");
}
