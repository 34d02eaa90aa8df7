import { execFileSync } from 'node:child_process';

/** Runs the interpreter that LANEWISE_PYTHON names, and gives what it prints. A failure throws, with its traceback. */
export function python(args: string[], input?: string): string {
  const interpreter = process.env.LANEWISE_PYTHON ?? 'build/python/bin/python';
  return execFileSync(interpreter, ['-B', ...args], { input, encoding: 'utf8', stdio: 'pipe', maxBuffer: 2 ** 28 });
}
