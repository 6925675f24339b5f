//! Reads TensorFlow ops and ApiDefs, and migrates docs between them.
