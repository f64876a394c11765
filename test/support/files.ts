import { readdirSync } from "node:fs";
import { join } from "node:path";
import { packaged } from "../../src/config/paths.js";

/** What lies below a folder of this repository, as paths from its root. */
export function filesIn(folder, ending = "") {
  return readdirSync(packaged(folder), { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => path.endsWith(ending));
}
