//! Serves the site on this machine.

use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;
use xshell::{Shell, cmd};

use crate::site::{self, Profile};
use crate::{path, say};

pub fn run(sh: &Shell, port: u16, profile: Profile) -> Result<()> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("port {port} cannot be used; choose another with --port"))?;
    let mut built = last_change();
    site::build(sh, profile)?;

    let address = format!("127.0.0.1:{port}");
    // esbuild stops when its standard input closes, and so with this process.
    let mut server = Command::from(cmd!(sh, "esbuild --servedir=dist --serve={address} --log-level=warning"))
        .stdin(Stdio::piped())
        .spawn()?;
    say(format_args!("the playground is at http://{address}/ (Ctrl+C stops it)"));
    while server.try_wait()?.is_none() {
        std::thread::sleep(Duration::from_millis(300));
        if profile == Profile::Dev && last_change() != built {
            built = last_change();
            site::build(sh, profile).unwrap_or_else(say);
        }
    }
    bail!("the server stopped")
}

fn last_change() -> Option<SystemTime> {
    let sources = ["src", "www", "crates", "index.html", "Cargo.toml"];
    let entries = sources.into_iter().flat_map(|source| WalkDir::new(path(source))).flatten();
    entries.filter_map(|entry| entry.metadata().ok()?.modified().ok()).max()
}
