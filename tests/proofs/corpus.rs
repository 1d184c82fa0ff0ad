//! Checks the proofs of a collection of problems, on request. See `docs/checking.md`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::checker::{Report, check_in};
use crate::support::{Run, eprover, run};

/// Each problem under `path`, or named in the list there, with its saved output if it has one.
fn problems(path: &Path) -> Vec<(PathBuf, Option<PathBuf>)> {
    if path.is_dir() {
        let mut entries: Vec<_> = path.read_dir().unwrap().map(|it| it.unwrap().path()).collect();
        entries.retain(|entry| entry.is_dir() || entry.extension().is_some_and(|it| it == "p"));
        entries.sort();
        entries.iter().flat_map(|entry| problems(entry)).collect()
    } else if path.extension().is_some_and(|it| it == "p") {
        vec![(path.into(), Some(path.with_extension("out")).filter(|it| it.exists()))]
    } else {
        let entry = |line: &str| {
            let mut paths = line.split('\t').map(|it| path.parent().unwrap().join(it));
            (paths.next().unwrap(), paths.next())
        };
        read(path).lines().filter(|line| !line.is_empty()).map(entry).collect()
    }
}

fn read(path: &Path) -> String {
    let bytes = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    String::from_utf8_lossy(&bytes).into_owned()
}

fn prove(problem: &Path) -> Run {
    let options = env::var("CHECK_OPTIONS").unwrap_or("--auto-ml --cpu-limit=1".into());
    let mut command = eprover();
    if let Some(root) = problem.ancestors().find(|folder| folder.join("Problems").is_dir()) {
        command.env("TPTP", root);
    }
    run(command.args(options.split_whitespace()).args(["-s", "-p"]).arg(problem), "")
}

#[test]
#[ignore = "needs CHECK_PROOFS, a folder or a list of problems"]
fn proofs_of_a_collection() {
    let path = fs::canonicalize(env::var_os("CHECK_PROOFS").expect("CHECK_PROOFS")).unwrap();
    let (mut total, mut proofs, mut verified) = (Report::default(), 0, 0);
    for (problem, saved) in problems(&path) {
        let output = saved.map_or_else(
            || prove(&problem),
            |saved| Run { code: None, stdout: read(&saved), stderr: String::new() },
        );
        let refutes = output.stdout.contains("SZS output start CNFRefutation");
        let Some(proof) = output.proof().filter(|_| refutes) else { continue };
        let report = check_in(problem.parent().unwrap(), &read(&problem), proof);
        println!("{}: {report:?}", problem.display());
        proofs += 1;
        verified += usize::from(report.is_verified());
        total.add(report);
    }
    let (proved, undecided, refuted) = (total.proved, total.undecided.len(), total.refuted.len());
    println!("{proofs} proofs, {verified} verified in full");
    println!("steps: {proved} proved, {undecided} undecided, {refuted} refuted");
    total.assert_sound();
}
