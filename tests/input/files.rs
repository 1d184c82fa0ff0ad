//! Includes, pipes and encodings.

use std::fs;
use std::process::Command;

use crate::support::{Run, eprover, run};
use crate::{assert_status, is_refusal};

/// Runs the prover with `args` and `input` in a folder that holds `files`.
fn run_among(files: &[(&str, &[u8])], args: &[&str], input: &str) -> Run {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    run(eprover().current_dir(&folder).arg("-s").args(args), input)
}

#[test]
fn an_included_file_is_read_to_its_end() {
    let contents = ["fof(a,axiom,p). fo(b,axiom,q).", "fof(a,axiom,p)..", "Not found", "p. q."];
    for content in contents {
        let files = [("in.ax", content.as_bytes()), ("out.ax", b"include('in.ax').")];
        for problem in ["include('in.ax').", "include('out.ax').", "include('in.ax',[b])."] {
            let run = run_among(&files, &[], problem);
            assert!(is_refusal(&run, "in.ax:1:"), "{content} {problem} {run:?}");
        }
    }
}

#[test]
fn a_selection_goes_by_name_however_quoted() {
    let files = [("l.ax", &b"fof('law 1',axiom,p). fof('b',axiom,q). cnf(c,axiom,r)."[..])];
    let table = [
        ("['law 1']", "p", "Theorem"),
        ("['law 1']", "q", "CounterSatisfiable"),
        ("[b,'c']", "q&r", "Theorem"),
        ("*", "p&q&r", "Theorem"),
    ];
    for (selection, goal, status) in table {
        let problem = format!("include('l.ax',{selection}). fof(g,conjecture,{goal}).");
        assert_eq!(run_among(&files, &[], &problem).status(), status, "{problem}");
    }
    assert!(is_refusal(&run_among(&files, &[], "include('l.ax',['law 2'])."), "'law 2'"));
}

#[test]
fn an_include_cycle_is_named() {
    let files: [(_, &[u8]); 4] = [
        ("a.ax", b"include('b.ax')."),
        ("b.ax", b"fof(b,axiom,p). include('./a.ax',[b])."),
        ("self.p", b"include('self.p')."),
        ("leaf.ax", b"fof(l,axiom,p)."),
    ];
    assert!(is_refusal(&run_among(&files, &[], "include('a.ax')."), "a.ax -> b.ax -> ./a.ax"));
    assert!(is_refusal(&run_among(&files, &["self.p"], ""), "cycle: self.p -> self.p"));
    let twice = "include('leaf.ax'). include('leaf.ax'). fof(g,conjecture,p).";
    assert_eq!(run_among(&files, &[], twice).status(), "Theorem");
}

#[test]
fn several_files_are_one_problem() {
    let files: [(_, &[u8]); 2] = [
        ("1.p", b"tff(s,type,s:$tType). tff(g,conjecture,![X:s]:X=X)."),
        ("2.p", b"fof(h,conjecture,![X]:p(X))."),
    ];
    assert_eq!(run_among(&files, &["1.p", "2.p"], "").status(), "CounterSatisfiable");
}

#[test]
fn pipes_are_read_like_files() {
    let files = [("l.ax", &b"fof(a,axiom,p)."[..])];
    for name in ["-", "/dev/stdin", "/dev/fd/0"] {
        let run = run_among(&files, &[name], "include('l.ax'). fof(g,conjecture,p).");
        assert_eq!(run.status(), "Theorem", "{name}");
    }
    let script = r#""$0" -s <(echo 'fof(a,axiom,p).') <(echo 'fof(g,conjecture,p).')"#;
    let mut shell = Command::new("bash");
    shell.args(["-c", script]).arg(eprover().get_program());
    assert_eq!(run(&mut shell, "").status(), "Theorem");
    assert!(is_refusal(&run_among(&[], &["."], ""), "directory"));
}

#[test]
fn files_are_read_as_editors_save_them() {
    assert_status(
        "Theorem",
        &[
            "\u{feff}fof(a,axiom,p).\n\u{feff}fof(g,conjecture,p).",
            "% título\r\nfof(a,axiom,p).\r\nfof(g,conjecture,p).\r\n",
            "% title\rfof(a,axiom,p).\r% goal\rfof(g,conjecture,p).",
        ],
    );
    let utf16: Vec<u8> =
        "\u{feff}fof(a,axiom,p).".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(is_refusal(&run_among(&[("u.p", &utf16)], &["u.p"], ""), "UTF-16"));
}
