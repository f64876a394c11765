import { createHash } from "node:crypto";
import { readText } from "../../config/files.js";
import { packaged } from "../../config/paths.js";
import { VERSION } from "../../config/version.js";
import { counted } from "../../evidence/numbers.js";
import { scopeOf } from "../answer.js";
import type { Study } from "../study.js";
import { taskRows } from "../tasks.js";
import { answerSection } from "./answer.js";
import { armsSection, conductSection, savingSection } from "./figures.js";
import { loopSections } from "./loop.js";
import { html, type Markup, sourceOf, trusted } from "./markup.js";
import { overviewSections } from "./overview.js";
import { packsOf } from "./packs.js";
import type { Section } from "./parts.js";
import { pageScript } from "./script.js";
import { searchSections } from "./search.js";
import { taskSections } from "./tasks.js";

const STYLES = ["colours", "base", "tables", "answer", "episodes"];

/** One file that needs nothing else. It is bytes, since a large run's would not fit a string. */
export function renderHtml(studies: readonly Study[]): Buffer {
  const [study] = studies;
  if (!study || studies.length > 1) return assemble(counted(studies.length, "run"), overviewSections(studies), []);
  const rows = taskRows(study);
  const sections = [
    ...opening(study),
    armsSection(study),
    savingSection(study),
    ...taskSections(study, rows),
    conductSection(study),
  ];
  return assemble(
    scopeOf(study),
    sections.filter((it) => it !== null),
    packsOf(rows, study.attempts, study.texts),
  );
}

function opening(study: Study): Section[] {
  if (study.lineage) return searchSections(study, study.lineage);
  return study.aggregate.loop ? loopSections(study, study.aggregate.loop) : [answerSection(study)];
}

/** The packs come after the script, so that the first screen is drawn before the browser has read them. */
function assemble(title: string, sections: readonly Section[], packs: readonly string[]): Buffer {
  const stored = packs.map((pack, index) => `<script type="text/plain" id="pack-${index}">${pack}</script>\n`);
  return Buffer.concat([sourceOf(page(title, sections)), ...stored, "</body></html>\n"].map((it) => Buffer.from(it)));
}

function page(title: string, sections: readonly Section[]): Markup {
  const script = pageScript();
  const style = STYLES.map((name) => readText(packaged("src", "report", "html", `${name}.css`))).join("\n");
  const digest = createHash("sha256").update(script).digest("base64");
  // Plot adds a style element to each chart, so styles cannot go by hash. They can fetch nothing.
  const policy = `default-src 'none'; script-src 'sha256-${digest}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'`;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${trusted(policy)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>hmm: ${title}</title>
<link rel="icon" href="data:,">
<style>${trusted(style)}</style>
</head>
<body>
<header class="top"><b class="logo">hmm</b>
<nav aria-label="Sections">${sections.map(({ id, short }) => html`<a href="#${id}">${short}</a>`)}</nav></header>
<main>${sections.map(({ id, body }) => html`<section id="${id}">${body}</section>\n`)}</main>
<footer>Made by hmm ${VERSION}. <noscript>Charts, tasks and episodes need JavaScript.</noscript></footer>
<script>${trusted(script)}</script>
`;
}
