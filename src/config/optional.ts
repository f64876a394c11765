import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { packaged } from "./paths.js";

/** How to get the optional dependencies, from any folder, in the checkout or the project that holds this copy. */
export function howToInstallOptional(): string {
  const [root = ""] = resolve(packaged()).split("/node_modules/");
  // A global folder is no project: npm would remove every other package from it.
  if (!existsSync(join(root, "package.json"))) return "install hmm again in the same way, with --include=optional";
  return `run \`npm install --include=optional --prefix '${root.replaceAll("'", "'\\''")}'\``;
}
