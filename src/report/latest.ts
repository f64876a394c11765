import { latestRun } from "../ledger/latest.js";
import { remark } from "../terminal/text.js";

/** The run that a command takes when it is given no path. It says which. */
export function announceLatest(): string {
  const dir = latestRun();
  remark(`Using the latest run, ${dir}`);
  return dir;
}
