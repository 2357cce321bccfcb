/** The exit codes that scripts may rely on. */
export const EXIT = { ok: 0, gaps: 1, badInput: 2, waiting: 3, cannotGoOn: 4 } as const;

/** The user's input is wrong and nothing was changed. The message names the place, the cause and the cure. */
export class BadInput extends Error {}

/** Something outside the input stops the work. Nothing is lost, and `resume` continues once the cause is fixed. */
export class CannotGoOn extends Error {}

export function describeError(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Returns the code of a system error, such as `ENOENT`. */
export function getErrorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Returns the value, and throws if it is missing. Use it for values that only a bug in countersign could leave out. */
export function requireDefined<T>(value: T | null | undefined, what: string): T {
  if (value === undefined || value === null) throw new Error(`${what} is missing`);
  return value;
}
