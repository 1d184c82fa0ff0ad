//! A solver package for StarExec.
//!
//! StarExec takes every `bin/starexec_run_NAME` as a configuration, and runs it with the benchmark
//! as its first argument and the limits in its environment. Its nodes often have an older C library
//! than the machine that built the prover, so the package brings that library and its loader.

use super::error::{At, Result, refuse};
use flate2::Compression;
use flate2::write::GzEncoder;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Each configuration's name, and the shell expression for its core count.
const CONFIGURATIONS: [(&str, &str); 2] = [("default", "1"), ("multicore", "$(nproc)")];
/// StarExec rejects an upload whose description contains one of these.
const FORBIDDEN_IN_DESCRIPTION: [char; 11] =
    ['<', '>', '"', '\'', '%', ';', ')', '(', '&', '+', '-'];

/// Writes a `.tgz` of `prover`, a build of our `eprover`, with its run scripts.
pub fn write_starexec_package(prover: &Path, output: impl Write) -> Result<()> {
    let mut archive = tar::Builder::new(GzEncoder::new(output, Compression::default()));
    let mut add = |name: &str, mode, content: &[u8]| {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mode(mode);
        header.set_uid(0);
        header.set_gid(0);
        archive.append_data(&mut header, name, content)
    };
    add("bin/eprover", 0o755, &fs::read(prover).at(prover)?)?;
    let mut loader = String::new();
    for library in libraries(prover)? {
        let name = library.file_name().unwrap_or_default().to_string_lossy();
        add(&format!("lib/{name}"), 0o755, &fs::read(&library).at(&library)?)?;
        if name.starts_with("ld-") {
            loader = name.into_owned();
        }
    }
    for (name, cores) in CONFIGURATIONS {
        let script =
            include_str!("starexec_run.sh").replace("@CORES@", cores).replace("@LOADER@", &loader);
        add(&format!("bin/starexec_run_{name}"), 0o755, script.as_bytes())?;
    }
    let description = concat!(
        "eprover-ml ",
        env!("CARGO_PKG_VERSION"),
        ". ",
        env!("CARGO_PKG_DESCRIPTION"),
        "\n"
    )
    .replace(FORBIDDEN_IN_DESCRIPTION, " ");
    add("starexec_description.txt", 0o644, description.as_bytes())?;
    add("LICENSE", 0o644, include_bytes!("../../LICENSE"))?;
    archive.into_inner()?.finish()?;
    Ok(())
}

/// The shared libraries of `program` and their loader; none for a static one.
fn libraries(program: &Path) -> Result<Vec<PathBuf>> {
    let listing = Command::new("ldd").arg(std::path::absolute(program)?).output().at("ldd")?.stdout;
    let listing = String::from_utf8_lossy(&listing);
    if listing.contains("not found") {
        refuse!("{} needs a library that is missing:\n{listing}", program.display());
    }
    // Lines read `NAME => PATH (ADDRESS)`, or for the loader `PATH (ADDRESS)`.
    let paths = listing.lines().filter_map(|line| line.rsplit_once(" (")?.0.rsplit(" => ").next());
    Ok(paths.map(|path| PathBuf::from(path.trim())).filter(|path| path.is_absolute()).collect())
}
