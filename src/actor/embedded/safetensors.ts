import { closeSync, openSync, readSync, statSync } from "node:fs";
import { z } from "zod";
import { UsageError } from "../../config/errors.js";
import { isRecord } from "../../config/objects.js";
import { parseJson } from "../reply.js";
import { fromHalf } from "./quantize.js";

const WIDTHS = { F32: 4, F16: 2, BF16: 2 };
/** The format's own limit. */
const LARGEST_HEADER = 100_000_000;

const entrySchema = z.object({
  dtype: z.enum(["F32", "F16", "BF16"]),
  shape: z.array(z.int().positive()),
  data_offsets: z.tuple([z.int().nonnegative(), z.int()]),
});

export interface Tensor {
  readonly name: string;
  readonly shape: readonly number[];
  read(): Float32Array;
}

export function listTensors(file: string): Tensor[] {
  const damaged = new UsageError(`${file} is cut short, or is not a safetensors file`);
  const { size } = statSync(file);
  const length = Number(Buffer.from(readBytes(file, 0, 8)).readBigUInt64LE());
  if (length > Math.min(size - 8, LARGEST_HEADER)) throw damaged;
  const header = parseJson(Buffer.from(readBytes(file, 8, length)).toString());
  if (!isRecord(header)) throw damaged;
  const { __metadata__, ...entries } = header;
  return Object.entries(entries).map(([name, value]) => {
    const entry = entrySchema.safeParse(value).data;
    if (!entry) throw new UsageError(`${file}: the tensor ${name} is not F32, F16 or BF16`);
    const start = 8 + length + entry.data_offsets[0];
    const bytes = entry.shape.reduce((product, side) => product * side, WIDTHS[entry.dtype]);
    if (start + bytes > size) throw damaged;
    return { name, shape: entry.shape, read: () => toFloats(readBytes(file, start, bytes), entry.dtype) };
  });
}

function readBytes(file: string, position: number, length: number): ArrayBuffer {
  const bytes = new Uint8Array(length);
  const descriptor = openSync(file, "r");
  readSync(descriptor, bytes, 0, length, position);
  closeSync(descriptor);
  return bytes.buffer;
}

function toFloats(bytes: ArrayBuffer, dtype: keyof typeof WIDTHS): Float32Array {
  if (dtype === "F32") return new Float32Array(bytes);
  const halves = new Uint16Array(bytes);
  if (dtype === "F16") return new Float32Array(halves).map(fromHalf);
  const words = new Uint32Array(halves);
  for (let at = 0; at < words.length; at++) words[at] = (words[at] as number) << 16;
  return new Float32Array(words.buffer);
}
