// The bundler supplies the bundled worker.ts from build/ as a string.

declare module '*.txt' {
  const source: string;
  export default source;
}
