//! Reads Caffe2 operator schemas and registrations.
