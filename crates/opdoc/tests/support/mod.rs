use std::fs;
use std::path::Path;
use std::process::Command;

/// The exit status, standard output and standard error.
pub type Ending = (i32, String, String);

/// A temporary folder that holds these files.
pub fn tree(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

pub fn command(folder: impl AsRef<Path>, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opdoc"));
    command.current_dir(folder).args(arguments.split_whitespace());
    command
}

pub fn run(command: &mut Command) -> Ending {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

pub fn opdoc(folder: impl AsRef<Path>, arguments: &str) -> Ending {
    run(&mut command(&folder, arguments))
}
