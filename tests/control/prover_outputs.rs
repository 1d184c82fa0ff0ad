//! The files that `eprover` writes, and those that it must not.

use std::os::unix::fs::PermissionsExt;

use eprover_ml::control::Model;

use crate::workspace::Workspace;

const FILE_ERROR: i32 = 6;

/// Each option that names an output file, with what it depends on.
const OUTPUT_OPTIONS: [&str; 6] = [
    "-o ",
    "--auto-ml --output-file=",
    "--auto-ml --ml-trace=",
    "--ml-strategy= --ml-trace=",
    "--ml-strategy= --ml-examples=",
    "--ml-strategy= --ml-structure=",
];

fn create_workspace() -> Workspace {
    Workspace::new(&[
        ("p.p", "include('axioms/outer.ax'). fof(goal, conjecture, p)."),
        ("axioms/outer.ax", "include('inner.ax')."),
        ("axioms/inner.ax", "fof(fact, axiom, p)."),
        ("broken.p", "fof(a, axiom, &). include('axioms/inner.ax')."),
    ])
}

#[test]
fn no_output_overwrites_the_problem_or_its_includes() {
    let workspace = create_workspace();
    workspace.check_script("ln -s p.p symbolic; ln p.p hard; ln axioms/inner.ax hard.ax");
    for option in OUTPUT_OPTIONS {
        for path in ["p.p", "axioms/../p.p", "symbolic", "hard", "axioms/outer.ax", "hard.ax"] {
            for input in ["p.p", "<p.p", "- <p.p"] {
                let script = format!("eprover {option}{path} {input}");
                workspace.assert_refused(&script, FILE_ERROR, "is being read");
            }
        }
    }
    for script in [
        "cat p.p | eprover --print-pid -o axioms/inner.ax",
        "eprover --syntax-only -o axioms/inner.ax p.p",
        "cd axioms; TPTP=.. eprover -o ../p.p p.p",
        "eprover p.p >>p.p",
        "eprover p.p >>axioms/inner.ax",
        "eprover -o /dev/stdout p.p >>p.p",
        "eprover -o missing.p missing.p",
        "echo \"include('new.ax').\" | eprover -o new.ax",
    ] {
        workspace.assert_refused(script, FILE_ERROR, "is being read");
    }
}

#[test]
fn no_output_overwrites_a_watchlist_a_strategy_or_a_model() {
    let workspace = create_workspace();
    workspace.write_file("watch.p", "cnf(w, axiom, q).");
    workspace.write_file("a.model", Model::open("paper").unwrap().to_bytes());
    workspace.check_script("eprover --print-strategy -o strategy </dev/null");
    for script in [
        "eprover --watchlist=watch.p -o watch.p p.p",
        "eprover --static-watchlist=watch.p -o ./watch.p p.p",
        "eprover --parse-strategy=strategy -o strategy p.p",
    ] {
        workspace.assert_refused(script, FILE_ERROR, "is being read");
    }
    for option in OUTPUT_OPTIONS {
        let script = format!("EPROVER_ML_MODEL=a.model eprover {option}a.model p.p");
        workspace.assert_refused(&script, FILE_ERROR, "it is a model");
    }
}

#[test]
fn two_outputs_do_not_share_a_file() {
    let workspace = create_workspace();
    workspace.check_script("echo old >old; ln old hard; ln -s new dangling");
    for options in [
        "-o new --ml-trace=axioms/../new",
        "-o dangling --ml-examples=new",
        "--ml-trace=old --ml-structure=hard",
        "--ml-trace=old >>old",
    ] {
        let script = format!("eprover --ml-strategy= p.p {options}");
        workspace.assert_refused(&script, FILE_ERROR, "is also the output");
    }
}

#[test]
fn a_replaced_output_keeps_its_permissions_and_its_link() {
    let workspace = create_workspace();
    for mode in ["--auto", "--auto-schedule", "--auto-ml --ml-trace=trace"] {
        workspace.check_script("seq -f old%g 9999 | tee result >trace; chmod 640 result");
        workspace
            .check_script(&format!("ln -sf result link; eprover {mode} --print-pid -o link p.p"));
        let result = workspace.read_file("result");
        assert!(result.starts_with("# Pid: ") && !result.contains("old9"), "{result}");
        assert_eq!(result.matches("# SZS status Theorem").count(), 1, "{mode}");
        assert!(workspace.get_path("link").is_symlink());
        let permissions = workspace.get_path("result").metadata().unwrap().permissions();
        assert_eq!(permissions.mode() & 0o777, 0o640);
    }
    assert!(workspace.read_file("trace").lines().all(|line| line.starts_with("{\"event\":")));
}

#[test]
fn devices_pipes_and_descriptors_are_written_and_not_replaced() {
    let workspace = create_workspace();
    workspace.check_script("eprover --auto-ml -o /dev/null --ml-trace=/dev/null p.p");
    for script in [
        "eprover --auto-ml -o /dev/stdout --ml-trace=/dev/stdout p.p",
        "eprover --auto-ml -o - p.p",
        "mkfifo fifo; eprover --auto-ml -o fifo p.p & cat fifo",
    ] {
        assert_eq!(workspace.run_script(script).status(), "Theorem", "{script}");
    }
    workspace.check_script(
        "echo first >log; eprover --auto-ml -o /dev/stdout --ml-trace=/dev/fd/3 p.p >>log 3>>log",
    );
    let log = workspace.read_file("log");
    assert!(log.starts_with("first\n{\"event\":") && log.contains("SZS status Theorem"), "{log}");
}

#[test]
fn incomplete_input_clears_an_earlier_result_and_spares_any_other_file() {
    let workspace = create_workspace();
    let options = "--auto-ml -o result --ml-trace=trace";
    workspace.check_script(&format!("eprover {options} p.p"));
    assert_eq!(workspace.run_script(&format!("eprover {options} broken.p")).code, Some(3));
    assert_eq!(workspace.read_file("result") + &workspace.read_file("trace"), "");
    workspace.assert_refused("eprover -o axioms/inner.ax broken.p", 3, "broken.p:1");

    let run_until_timeout = |output: &str| {
        let script = format!("yes '% comment' | eprover --cpu-limit=0.05 -o {output}");
        let run = workspace.run_script(&script);
        assert_eq!(run.code, Some(8), "{run:?}");
        run
    };
    workspace.check_script("eprover -o result p.p");
    run_until_timeout("result");
    let result = workspace.read_file("result");
    assert!(result.contains("SZS status ResourceOut") && !result.contains("Theorem"), "{result}");
    assert_eq!(run_until_timeout("axioms/inner.ax").status(), "ResourceOut");
    assert_eq!(workspace.read_file("axioms/inner.ax"), "fof(fact, axiom, p).");
}
