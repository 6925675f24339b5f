//! Reads ONNX operator schemas and their examples.
