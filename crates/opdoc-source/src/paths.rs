//! Workspace paths: strings separated by `/`, the same on every host.

/// `rsplit_once`, without the setup that outweighs the search in a text as short as a path.
fn split_last(text: &str, separator: u8) -> Option<(&str, &str)> {
    text.bytes().rposition(|byte| byte == separator).map(|at| (&text[..at], &text[at + 1..]))
}

pub fn file_name(path: &str) -> &str {
    split_last(path, b'/').map_or(path, |(_, name)| name)
}

/// The folder that holds `path`; empty at the top.
pub fn parent(path: &str) -> &str {
    split_last(path, b'/').map_or("", |(parent, _)| if parent.is_empty() { "/" } else { parent })
}

pub fn extension(path: &str) -> &str {
    split_last(file_name(path), b'.').map_or("", |(_, extension)| extension)
}

pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    split_last(name, b'.').map_or(name, |(stem, _)| stem)
}

/// Appends `relative` to `folder`, resolving `.` and `..` as far as the text allows.
pub fn join(folder: &str, relative: &str) -> String {
    let is_plain = |path: &str| {
        path.as_bytes().split(|byte| *byte == b'/').all(|part| !matches!(part, b"" | b"." | b".."))
    };
    if is_plain(relative) && folder.is_empty() {
        return relative.into();
    } else if is_plain(relative) && is_plain(folder.strip_prefix('/').unwrap_or(folder)) {
        return [folder, "/", relative].concat();
    }
    let mut parts: Vec<&str> = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if folder.starts_with('/') { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}

/// Whether `path` is `tail`, or ends with it at a folder boundary.
pub fn ends_with(path: &str, tail: &str) -> bool {
    path.strip_suffix(tail).is_some_and(|head| head.is_empty() || head.ends_with('/'))
}

/// Whether a folder, given by its path within what the user supplied, is skipped unread.
pub fn is_skipped_folder(folder: &str) -> bool {
    let name = file_name(folder);
    name.starts_with('.') && name != ".."
        || matches!(name, "node_modules" | "__pycache__" | "_build" | "CMakeFiles")
        || name.starts_with("bazel-")
        || ends_with(folder, "backend/test/data")
}

/// Whether a file, given by its path within a tree, belongs to that tree's own tests.
pub fn is_test(path: &str) -> bool {
    parent(path)
        .split('/')
        .chain([stem(path)])
        .any(|name| name.ends_with("_test") || name.ends_with("_unittest"))
        || parent(path).split('/').any(|name| matches!(name, "test" | "tests" | "testdata"))
}

/// Whether a file holds nothing that opdoc reads, so that hosts need not load its bytes.
pub fn is_binary(path: &str) -> bool {
    const EXTENSIONS: &[&str] = &[
        "a", "bin", "bz2", "class", "dll", "dylib", "eot", "exe", "gif", "gz", "h5", "ico", "jar", "jpeg",
        "jpg", "lib", "mo", "mp3", "mp4", "npy", "npz", "o", "onnx", "otf", "pb", "pdf", "pickle", "pkl",
        "png", "pt", "pth", "pyc", "pyd", "so", "tar", "tgz", "ttf", "wasm", "wav", "webp", "whl", "woff",
        "woff2", "xz", "zip",
    ];
    EXTENSIONS.contains(&extension(path)) || file_name(path).contains(".so.")
}

/// Whether a file, given by its path within what the user supplied, lies in a skipped folder.
pub fn is_skipped(path: &str) -> bool {
    skipped_folder(path).is_some()
}

/// The outermost skipped folder that a file lies in.
pub(crate) fn skipped_folder(path: &str) -> Option<&str> {
    path.match_indices('/').map(|(at, _)| &path[..at]).find(|folder| is_skipped_folder(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins() {
        assert_eq!(join("docs/api", "../../README.rst"), "README.rst");
        assert_eq!(join(".", "../a"), "../a");
        assert_eq!(join("/srv/", "./a"), "/srv/a");
    }

    #[test]
    fn skips_only_whole_folder_names() {
        assert!(is_skipped("onnx/backend/test/data/node/a.py"));
        assert!(is_skipped("a/.git/config"));
        assert!(!is_skipped("onnx/backend/test/database/.hidden"));
    }
}
