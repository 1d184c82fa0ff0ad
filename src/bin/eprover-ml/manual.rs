//! `eprover-ml manual`: man pages and shell completions.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap_complete::Shell;
use eprover_ml::output::{FileKind, OutputGuard};
use walkdir::WalkDir;

/// Write this program's man pages and shell completions
#[derive(clap::Args)]
pub struct Args {
    /// The folder to write below, such as ~/.local/share
    dir: PathBuf,
}

pub fn run(args: Args, mut command: clap::Command) -> Result<()> {
    // The generators choose the file names and open the files themselves, so they write to a
    // temporary directory first.
    let staging = tempfile::tempdir()?;
    let create_subdirectory = |name: &str| {
        let directory = staging.path().join(name);
        fs::create_dir_all(&directory).map(|()| directory)
    };
    clap_mangen::generate_to(command.clone(), create_subdirectory("man/man1")?)?;
    for (shell, name) in [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Fish, "fish/vendor_completions.d"),
        (Shell::Zsh, "zsh/site-functions"),
    ] {
        clap_complete::generate_to(shell, &mut command, "eprover-ml", create_subdirectory(name)?)?;
    }
    let mut guard = OutputGuard::default();
    for entry in WalkDir::new(&staging) {
        let source = entry?.into_path();
        let target = args.dir.join(source.strip_prefix(&staging)?);
        if source.is_dir() {
            fs::create_dir_all(&target)
                .with_context(|| format!("cannot create {}", target.display()))?;
        } else {
            let content = fs::read(&source)?;
            guard
                .add_output(target, FileKind::Other)?
                .write(|writer| writer.write_all(&content))?;
        }
    }
    Ok(())
}
