export const FORMATS = ["html", "md", "csv", "atif"] as const;

export type Format = (typeof FORMATS)[number];
