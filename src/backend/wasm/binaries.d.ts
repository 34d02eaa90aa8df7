// The bundler supplies these files from build/ as strings: hex for a binary, text for its stamp.

declare module '*.wasm' {
  const hex: string;
  export default hex;
}

declare module '*.stamp' {
  const stamp: string;
  export default stamp;
}
