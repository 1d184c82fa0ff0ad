//! Compiles E and PicoSAT, and generates bindings under the same flags.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

/// The folders of E that `eprover` draws on. All but the last are libraries.
pub const FOLDERS: [&str; 9] = [
    "BASICS",
    "INOUT",
    "TERMS",
    "ORDERINGS",
    "CLAUSES",
    "LEARN",
    "HEURISTICS",
    "CONTROL",
    "PROVER",
];

/// Library files that only E's other programs use, or that E's own makefiles leave out.
const UNUSED: [&str; 13] = [
    "cco_einteractive_mode",
    "cco_eserver",
    "cco_esession",
    "ccl_g_lithash",
    "ccl_groundconstr",
    "ccl_grounding",
    "ccl_propclauses",
    "che_normsubst",
    "cio_multiplexer",
    "cio_network",
    "clb_newmem",
    "cte_simplesorts",
    "cto_lpo_debug",
];

pub fn prover(e: &Path, picosat: &Path, out: &Path) -> Result<()> {
    let mut flags = defines();
    let includes = FOLDERS.iter().map(|folder| e.join(folder)).chain([picosat.to_owned()]);
    flags.extend(includes.map(|folder| format!("-I{}", folder.display())));

    let mut build = cc::Build::new();
    build.std("gnu99").warnings(false).cargo_warnings(false).flag("-fno-common");
    if is_release() {
        // Position-independent code may inline, and address directly, only what is not exported.
        build.flag("-fvisibility=hidden");
    }
    // Unlike CFLAGS, these reach no other crate's C code.
    println!("cargo::rerun-if-env-changed=EPROVER_CFLAGS");
    build.flags(env::var("EPROVER_CFLAGS").unwrap_or_default().split_whitespace());
    // E's SAT check reads the unsatisfiable core, which PicoSAT keeps only with TRACE.
    let mut solver = build.clone();
    solver.file(picosat.join("picosat.c")).define("TRACE", None).define("NDEBUG", None);

    let mut prover = build.clone();
    prover.flags(&flags).define("main", "EProverMain").files(sources(e)?);
    if is_release() && links_with_lto(&build, out) {
        let whole = out.join("whole-prover.o");
        link_with_lto(&build, &prover.flag("-flto").try_compile_intermediates()?, &whole)?;
        build.object(whole).try_compile("eprover")?;
    } else {
        prover.try_compile("eprover")?;
    }
    solver.try_compile("picosat")?;
    println!("cargo::rustc-link-lib=m");

    bindings(&flags, out)
}

fn is_release() -> bool {
    env::var("PROFILE").is_ok_and(|profile| profile == "release")
}

/// Optimises GCC's LTO objects as a whole, into one plain object that any linker can use.
fn link_with_lto(build: &cc::Build, objects: &[PathBuf], whole: &Path) -> Result<()> {
    let mut link = build.try_get_compiler()?.to_command();
    link.args(["-r", "-nostdlib", "-flinker-output=nolto-rel"]);
    link.arg(format!("-flto={}", env::var("NUM_JOBS")?)).args(objects).arg("-o").arg(whole);
    let output = link.output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

/// Other compilers than GCC, and linkers without its plug-in, build file by file.
fn links_with_lto(build: &cc::Build, out: &Path) -> bool {
    let source = out.join("lto-probe.c");
    fs::write(&source, "int probe;").is_ok()
        && link_with_lto(build, &[source], &out.join("lto-probe.o")).is_ok()
}

/// These change the layout of structures, so the compiler and bindgen get the one list.
fn defines() -> Vec<String> {
    let mut names = vec![
        "PRINT_SOMEERRORS_STDOUT",
        "MEMORY_RESERVE_PARANOID",
        "PRINT_TSTP_STATUS",
        "STACK_SIZE=32768",
        "CLAUSE_PERM_IDENT",
        "TAGGED_POINTERS",
        "FAST_EXIT",
        "ENABLE_LFHO",
    ];
    // Cargo's debug builds, and so the tests, run with E's assertions on.
    if is_release() {
        names.push("NDEBUG");
    }
    if env::var_os("CARGO_FEATURE_ENGINE_CHECK").is_some() {
        names.push("ENGINE_CHECK");
    }
    names.iter().map(|name| format!("-D{name}")).collect()
}

fn sources(e: &Path) -> Result<Vec<PathBuf>> {
    let mut files = vec![e.join("PROVER/eprover.c"), "src/shims.c".into()];
    for folder in &FOLDERS[..FOLDERS.len() - 1] {
        for entry in fs::read_dir(e.join(folder))? {
            files.push(entry?.path());
        }
    }
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension == "c")
            && !UNUSED.iter().any(|unused| file.file_stem() == Some(unused.as_ref()))
    });
    files.sort();
    Ok(files)
}

fn bindings(flags: &[String], out: &Path) -> Result<()> {
    crate::watch(Path::new("src"));
    bindgen::builder()
        .header("src/wrapper.h")
        .clang_args(flags)
        .allowlist_file(r".*/(c[a-z]{2}_[^/]*|picosat|shims|wrapper)\.h")
        .prepend_enum_name(false)
        .generate_comments(false)
        .layout_tests(false)
        .derive_debug(false)
        .generate()
        .context("cannot generate bindings")?
        .write_to_file(out.join("bindings.rs"))?;
    Ok(())
}
