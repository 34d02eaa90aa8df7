// The bundler supplies these files from build/ as strings: a binary as packing.ts writes it, and its stamp as it is.

declare module '*.wasm' {
  const packed: string;
  export default packed;
}

declare module '*.stamp' {
  const stamp: string;
  export default stamp;
}
