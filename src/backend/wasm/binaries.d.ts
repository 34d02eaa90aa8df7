// The bundler supplies these files from build/ as strings: base64 for a binary, text for its stamp.

declare module '*.wasm' {
  const base64: string;
  export default base64;
}

declare module '*.stamp' {
  const stamp: string;
  export default stamp;
}
