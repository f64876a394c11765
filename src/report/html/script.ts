import { createRequire } from "node:module";
import { dirname, join, relative } from "node:path";
import { readText } from "../../config/files.js";
import { packaged } from "../../config/paths.js";

const IMPORT = /^import (\{[^}]*\}) from "(\.[^"]+)";$/gm;
const EXPORT = /^export ((?:async )?(?:function|const) (\w+))/gm;

/** All the page's code as one script: d3, Observable Plot, and the modules of src/report/page. */
export function pageScript(): string {
  const libraries = [minified("d3", "d3.min.js"), minified("@observablehq/plot", "plot.umd.min.js")];
  const modules = new Map<string, string>();
  link(packaged("dist", "report", "page", "main.js"), modules);
  return [...libraries, '(() => {\n"use strict";\nconst modules = {};', ...modules.values(), "})();"].join("\n");
}

/** Neither package exports its browser build, which lies beside its entry point. */
function minified(name: string, file: string): string {
  return readText(join(dirname(createRequire(import.meta.url).resolve(name)), "..", "dist", file));
}

/**
 * A single file cannot import, so each module becomes a function, after those that it needs. This spares the build a
 * bundler, and asks that page code use only named imports and exported declarations.
 */
function link(file: string, modules: Map<string, string>): string {
  const slot = `modules[${JSON.stringify(relative(packaged("dist"), file))}]`;
  if (modules.has(file)) return slot;
  const source = readText(file).replaceAll("\r\n", "\n");
  const names = [...source.matchAll(EXPORT)].map(([, , name]) => name);
  const body = source
    .replace(IMPORT, (_, bindings, path) => `const ${bindings} = ${link(join(dirname(file), path), modules)};`)
    .replace(EXPORT, "$1");
  modules.set(file, `${slot} = (() => {\n${body}\nreturn { ${names.join(", ")} };\n})();`);
  return slot;
}
