//! Prepares the embedded models and the version stamp.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    println!("cargo::rerun-if-changed=models");
    for name in ["paper.model", "default.model", "higher-order.model"] {
        fs::copy(Path::new("models").join(name), out.join(name))?;
    }

    // A model records the commit that trained it. A packaged crate has none.
    let commit = Command::new("git").args(["rev-parse", "--short", "HEAD"]).output().ok();
    let commit = commit.filter(|git| git.status.success() && Path::new(".git").exists());
    let commit = commit.map(|git| format!("+{}", String::from_utf8_lossy(&git.stdout).trim()));
    let version = env!("CARGO_PKG_VERSION");
    println!("cargo::rustc-env=EPROVER_ML_VERSION={version}{}", commit.unwrap_or_default());
    Ok(())
}
