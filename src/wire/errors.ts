import type { z } from "zod";

/** What a client is told when its request cannot be answered, in the form that both APIs use. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }

  toJSON(): object {
    const type = this.status < 500 ? "invalid_request_error" : "server_error";
    return { message: this.message, type, param: null, code: this.code };
  }
}

export function parseRequest<T>(schema: z.ZodType<T>, body: unknown): T {
  const result = schema.safeParse(body);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const place = issue?.path.length ? `"${issue.path.join(".")}"` : "the body";
  throw new ApiError(400, "invalid_request", `${place} is wrong: ${issue?.message}`);
}
