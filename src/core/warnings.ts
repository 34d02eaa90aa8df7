let handler: ((message: string) => void) | null = null;

export function setWarningHandler(next: ((message: string) => void) | null): void {
  handler = next;
}

export function warn(message: string): void {
  if (handler) handler(message);
  else console.warn(`lanewise: ${message}`);
}
