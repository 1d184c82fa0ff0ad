//! Obtains, patches and compiles E, and generates its bindings.

mod compile;
mod patch;
mod source;

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let archives = source::obtain(&out)?;
    let picosat = source::PICOSAT.unpack(&archives, &out)?;
    let e = match watched_path("EPROVER_TREE") {
        Some(tree) => {
            for folder in compile::FOLDERS {
                watch(&tree.join(folder));
            }
            tree
        }
        None => {
            let tree = source::E.unpack(&archives, &out)?;
            let patches = fs::canonicalize("patches")?;
            watch(&patches);
            patch::apply_series(&patches, &tree)?;
            tree
        }
    };
    compile::prover(&e, &picosat, &out)
}

fn watch(path: &Path) {
    println!("cargo::rerun-if-changed={}", path.display());
}

fn watched_path(variable: &str) -> Option<PathBuf> {
    println!("cargo::rerun-if-env-changed={variable}");
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}
