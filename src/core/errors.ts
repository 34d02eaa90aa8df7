/** What went wrong. Codes are stable; messages are for people and may change. */
export type ErrorCode =
  | 'INVALID_OPTION'
  | 'INVALID_DATA'
  | 'NOT_FITTED'
  | 'LIMIT_EXCEEDED'
  | 'DIVERGED'
  | 'INVALID_MODEL'
  | 'BACKEND_UNAVAILABLE'
  | 'WORKER_FAILED';

/** Every error that Lanewise raises. */
export class LanewiseError extends Error {
  override readonly name = 'LanewiseError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function invalidData(message: string): LanewiseError {
  return new LanewiseError('INVALID_DATA', message);
}

export function invalidOption(message: string): LanewiseError {
  return new LanewiseError('INVALID_OPTION', message);
}

export function invalidModel(problem: string): LanewiseError {
  return new LanewiseError('INVALID_MODEL', `Cannot load the model: ${problem}`);
}

export function limitExceeded(message: string): LanewiseError {
  return new LanewiseError('LIMIT_EXCEEDED', message);
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error || typeNameOf(thrown) === 'Error' ? (thrown as Error).message : String(thrown);
}

/** The name of a built-in type. Unlike `instanceof`, it holds for values from another realm. */
export function typeNameOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

const LONGEST_QUOTE = 40;

/** A short description of a user's value, for a message. */
export function describe(value: unknown): string {
  if (typeof value === 'string') {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (typeof value === 'bigint') return `the bigint ${value}n`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return 'an array';
  const type = typeNameOf(value);
  return type === 'Object' ? 'an object' : `${/^[AEIO]/.test(type) ? 'an' : 'a'} ${type}`;
}

/** Runs `work`, and says where an error of ours came from. */
export function withContext<Result>(context: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof LanewiseError)) throw error;
    throw new LanewiseError(error.code, `${error.message} (${context}.)`, { cause: error });
  }
}
