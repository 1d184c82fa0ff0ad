//! The two upstream archives: where they come from, and that they are the right ones.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

/// The upstream archive of a Debian source package. The digest is the pin: Debian's own
/// revisions of a package come and go, and leave this file alone.
pub struct Archive {
    package: &'static str,
    file: &'static str,
    top_folder: &'static str,
    sha256: &'static str,
}

pub const E: Archive = Archive {
    package: "eprover",
    file: "eprover_3.2.5+ds.orig.tar.xz",
    top_folder: "eprover-E-3.2.5",
    sha256: "a49af51a5d61596c172a60d6ab2607f66344ceb3926b2bd2f7a39fe8aec3346a",
};

pub const PICOSAT: Archive = Archive {
    package: "picosat",
    file: "picosat_965.orig.tar.gz",
    top_folder: "picosat-965",
    sha256: "15169b4f28ba8f628f353f6f75a100845cdef4a2244f101a02b6e5a26e46a754",
};

const ARCHIVES: [Archive; 2] = [E, PICOSAT];
const SUITE: &str = "trixie";

impl Archive {
    fn read(&self, folder: &Path) -> Result<Vec<u8>> {
        let path = folder.join(self.file);
        let bytes = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        let digest = base16ct::lower::encode_string(&Sha256::digest(&bytes));
        ensure!(digest == self.sha256, "{} has SHA-256 {digest}", path.display());
        Ok(bytes)
    }

    /// Unpacks a fresh copy below `out` and returns its top folder.
    pub fn unpack(&self, archives: &Path, out: &Path) -> Result<PathBuf> {
        let bytes = self.read(archives)?;
        let tree = out.join(self.top_folder);
        if tree.exists() {
            fs::remove_dir_all(&tree)?;
        }
        if self.file.ends_with(".xz") {
            tar::Archive::new(liblzma::read::XzDecoder::new(&bytes[..])).unpack(out)?;
        } else {
            tar::Archive::new(flate2::read::GzDecoder::new(&bytes[..])).unpack(out)?;
        }
        Ok(tree)
    }
}

/// Returns a folder that holds both archives, intact.
pub fn obtain(out: &Path) -> Result<PathBuf> {
    let found = match crate::watched_path("EPROVER_SOURCE") {
        Some(folder) => verify(&folder).map(|()| folder),
        None => cached(out),
    };
    found.with_context(instructions)
}

fn verify(folder: &Path) -> Result<()> {
    ARCHIVES.iter().try_for_each(|archive| archive.read(folder).map(drop))
}

fn cached(out: &Path) -> Result<PathBuf> {
    let cache = env::var_os("XDG_CACHE_HOME")
        .filter(|folder| !folder.is_empty())
        .map(PathBuf::from)
        .or_else(|| env::home_dir().map(|home| home.join(".cache")))
        .context("there is no home folder to keep the archives in")?
        .join("eprover-ml");
    if verify(&cache).is_err() {
        let downloads = out.join("apt");
        download(&downloads)?;
        fs::create_dir_all(&cache)?;
        for archive in ARCHIVES {
            // Another build may be reading the cache, so a file appears whole or not at all.
            let partial = cache.join(format!("{}.{}", archive.file, std::process::id()));
            fs::write(&partial, archive.read(&downloads)?)?;
            fs::rename(partial, cache.join(archive.file))?;
        }
        fs::remove_dir_all(downloads)?;
    }
    Ok(cache)
}

/// Fetches the archives from the system's Debian mirror. Apt gets its own source list and state,
/// so this needs no root and works on any Debian release.
fn download(folder: &Path) -> Result<()> {
    let format = "$(REPO_URI) $(ORIGIN) $(LABEL)";
    let targets = run(Command::new("apt-get").args(["indextargets", "--format", format]))?;
    let mirror = targets
        .lines()
        .find_map(|line| line.strip_suffix(" Debian Debian"))
        .context("apt knows no Debian mirror (has `apt-get update` been run?)")?;

    fs::create_dir_all(folder.join("lists/partial"))?;
    // An older release may lack the suite's keys; the digests above are the check that counts.
    fs::write(folder.join("sources.list"), format!("deb-src [trusted=yes] {mirror} {SUITE} main"))?;
    let apt = || {
        let here = folder.display();
        let mut apt = Command::new("apt-get");
        apt.current_dir(folder).args([
            format!("-oDir::Etc::sourcelist={here}/sources.list"),
            "-oDir::Etc::sourceparts=-".into(),
            format!("-oDir::State::lists={here}/lists"),
            format!("-oDir::Cache={here}"),
        ]);
        apt
    };
    run(apt().arg("update"))?;
    let packages = ARCHIVES.map(|archive| archive.package);
    run(apt().args(["source", "--download-only", "--tar-only"]).args(packages)).map(drop)
}

fn run(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot run apt-get")?;
    ensure!(output.status.success(), "apt-get: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn instructions() -> String {
    let files = ARCHIVES.map(|Archive { package, file, sha256, .. }| {
        format!("  pool/main/{}/{package}/{file} (SHA-256 {sha256})\n", &package[..1])
    });
    format!(
        "cannot obtain E's source. Get these two files from any Debian mirror:\n{}\
         and set EPROVER_SOURCE to the absolute path of the folder that holds them.",
        files.concat()
    )
}
