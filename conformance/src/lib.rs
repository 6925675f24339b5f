//! Compares opdoc with the real tools on real packages.
