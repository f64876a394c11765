import type { TaskData } from "../html/data.js";
import { drawChart } from "./charts.js";
import { find, keepDrawn } from "./dom.js";
import { mountPair } from "./pair.js";
import { mountTable } from "./table.js";
import { mountViewer } from "./viewer.js";

for (const element of document.querySelectorAll<HTMLElement>("[data-chart]")) {
  keepDrawn(element, (width) => drawChart(JSON.parse(element.dataset.chart ?? ""), width));
}

const rows = document.querySelector("#rows");
if (rows) {
  const data: TaskData = JSON.parse(rows.textContent);
  if (data.arms.length > 1) mountPair(find(document, "#pair"), data);
  const listed = mountTable(find(document, "#table"), data);
  // The packs follow this script.
  document.addEventListener("DOMContentLoaded", () => mountViewer(data, listed));
}
