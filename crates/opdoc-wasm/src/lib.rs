//! The engine in WebAssembly, for workers and Node.js.
