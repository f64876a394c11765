import { readFileSync } from "node:fs";
import { packaged } from "./paths.js";

export const VERSION: string = JSON.parse(readFileSync(packaged("package.json"), "utf8")).version;
