import { lexer, type Tokens, walkTokens } from "marked";
import { UsageError } from "../config/errors.js";
import { readText } from "../config/files.js";

/** An outside host gets its task as one argument, which Linux caps at 128 KiB. */
const MOST = { bytes: 48 * 1024, requirements: 200 };

export function readSpec(path: string): { spec: string; requirements: string[] } {
  const spec = readText(path).replace(/\r\n?/g, "\n").trim();
  const tooLarge = (what: string) => new UsageError(`${path} has more than ${what}: split it, and run each part`);
  if (Buffer.byteLength(spec) > MOST.bytes) throw tooLarge(`${MOST.bytes / 1024} KiB`);
  const requirements = requirementsOf(spec);
  if (requirements.length > MOST.requirements) throw tooLarge(`${MOST.requirements} requirements`);
  if (requirements.length === 0)
    throw new UsageError(`${path} asks for nothing: write each requirement as a list item`);
  return { spec, requirements };
}

/**
 * What a specification asks for, in its order. Where it has check boxes, they are its requirements. Otherwise every
 * list item, table row and paragraph is one, so that nothing in it can go unverified unnoticed.
 */
function requirementsOf(markdown: string): string[] {
  const blocks = lexer(markdown).filter(({ type }) => type !== "space");
  const boxes: string[] = [];
  walkTokens(blocks, (token) => {
    if (token.type === "list_item" && token.task) boxes.push(token.text);
  });
  if (boxes.length > 0) return boxes;
  return blocks
    .flatMap((block, at): string[] => {
      if (block.type === "list") return (block as Tokens.List).items.map(({ text }) => text);
      if (block.type === "table")
        return (block as Tokens.Table).rows.map((row) => row.map(({ text }) => text).join(" | "));
      const introduces = /:\W*$/.test(block.raw) && ["list", "table"].includes(blocks[at + 1]?.type ?? "");
      return ["paragraph", "blockquote"].includes(block.type) && !introduces ? [block.raw.trim()] : [];
    })
    .filter((text) => text !== "");
}
