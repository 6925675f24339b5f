//! Folders that are filled once and then shared by every test and every run.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// The folder `name` in the cache (`OPDOC_CACHE`, else `.tools/cache`), filled by `fill` on first use.
///
/// Other threads and processes wait meanwhile, and an interrupted `fill` starts again from an empty folder.
pub fn cached(name: &str, fill: impl FnOnce(&Path)) -> PathBuf {
    let root = std::env::var_os("OPDOC_CACHE")
        .map_or_else(|| crate::repository().join(".tools/cache"), PathBuf::from);
    let root = std::path::absolute(root).expect("the cache has a path");
    let folder = root.join(name);
    fs::create_dir_all(&folder).expect("the cache is writable");
    let lock = File::create(root.join(format!("{name}.lock"))).expect("the cache is writable");
    lock.lock().expect("the cache can be locked");
    let marker = root.join(format!("{name}.done"));
    let is_empty = fs::read_dir(&folder).expect("the cache is readable").next().is_none();
    if is_empty || !marker.exists() {
        eprintln!("preparing {}", folder.display());
        // The marker may have outlived a folder that someone deleted.
        fs::remove_file(&marker).ok();
        fs::remove_dir_all(&folder).and_then(|()| fs::create_dir(&folder)).expect("the cache is writable");
        fill(&folder);
        File::create(marker).expect("the cache is writable");
    }
    folder
}

/// A short name for a list of pins, so that changing a pin gives a new folder.
pub fn fingerprint(value: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    format!("{:08x}", hasher.finish() as u32)
}
