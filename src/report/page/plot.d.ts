/** The report holds the library's browser build, which sets this global. */
declare const Plot: typeof import("@observablehq/plot");
