//! An example as a crate of its own, outside the checkout.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::support::run;
use crate::{build_chain, tests};

tests![an_outside_crate_builds_an_example];

/// Cargo configuration that replaces the build script of `e-sys` by its existing output, so that E
/// is not compiled again. `cargo test` puts that directory on the library path.
fn build_script_override() -> Option<String> {
    let library_path = env::var_os("LD_LIBRARY_PATH")?;
    let out = env::split_paths(&library_path).find(|it| it.join("libeprover.a").exists())?;
    let rustc = Path::new(env!("CARGO")).with_file_name("rustc");
    let host = Command::new(rustc).args(["--print", "host-tuple"]).output().ok()?.stdout;
    Some(format!(
        "[target.{}.eprover]
        rustc-link-search = ['native={out}']
        rustc-link-lib = ['static=eprover', 'static=picosat', 'm']
        rustc-env = {{ OUT_DIR = '{out}' }}",
        String::from_utf8(host).ok()?.trim(),
        out = out.display(),
    ))
}

fn an_outside_crate_builds_an_example() {
    let (directory, checkout) = (tempfile::tempdir().unwrap(), env!("CARGO_MANIFEST_DIR"));
    let directory = directory.path();
    // With the checkout's profile and target directory, Cargo reuses crates of the registry. It
    // cannot reuse the checkout's own, which are therefore built without optimization.
    let manifest = format!(
        "package = {{ name = 'outside', edition = '2024' }}
        dependencies.eprover-ml = {{ path = '{checkout}', default-features = false }}
        [profile.dev]
        opt-level = 1
        debug = false
        incremental = false
        package.eprover-ml.opt-level = 0
        package.eprover-ml-learn.opt-level = 0"
    );
    fs::write(directory.join("Cargo.toml"), manifest).unwrap();
    fs::write(directory.join("config.toml"), build_script_override().unwrap_or_default()).unwrap();
    fs::copy(format!("{checkout}/Cargo.lock"), directory.join("Cargo.lock")).unwrap();
    fs::create_dir(directory.join("src")).unwrap();
    fs::copy(format!("{checkout}/examples/weight.rs"), directory.join("src/main.rs")).unwrap();

    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(directory).args(["run", "--offline", "--config", "config.toml"]);
    cargo.arg("--target-dir").arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap());
    cargo.args(["--", "-H(1*DepthWeight(ConstPrio,3))"]);
    assert_eq!(run(&mut cargo, &build_chain(2)).status(), "Theorem");
}
