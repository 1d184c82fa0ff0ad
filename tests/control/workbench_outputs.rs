//! The files that `eprover-ml` writes, and those that it must not.

use std::os::unix::fs::PermissionsExt;

use eprover_ml::control::Model;

use crate::workspace::Workspace;

/// Has problems, a list of them, two databases, an export and a model.
fn create_workspace() -> Workspace {
    let workspace = Workspace::new(&[
        ("set/p.p", "include('facts.ax'). fof(goal, conjecture, p)."),
        ("set/facts.ax", "fof(fact, axiom, p)."),
        ("list.txt", "set/p.p\n"),
        ("seeds", "ordertype=LPO4\n"),
        ("table.csv", "size,time:a\n1,1\n"),
    ]);
    workspace.write_file("a.model", Model::open("paper").unwrap().to_bytes());
    workspace.check_script(
        "eprover-ml batch set --db a.db --mode plain=--auto
         cp a.db b.db; eprover-ml export --db a.db --out a.runs",
    );
    workspace
}

#[test]
fn no_subcommand_overwrites_its_input() {
    let workspace = create_workspace();
    workspace.check_script("ln a.runs hard.runs; ln -s set/p.p symbolic");
    for arguments in [
        "export --db a.runs --out hard.runs",
        "export --db a.runs >>a.runs",
        "export --db /dev/stdin --out a.runs <a.runs",
        "report --db a.db --out a.db-wal",
        "report list.txt --db a.db --out list.txt",
        "report list.txt --db a.db --out symbolic",
        "report set --db a.db --out set/../set/facts.ax",
        "starexec --binary seeds --out ./seeds",
        "train list.txt --out list.txt",
        "train list.txt --out set/p.p",
        "train set --out new.model --report set/facts.ax",
        "train set --out new.model --db set/p.p",
        "train set --out seeds --strategies seeds",
        "train set --out a.model --from a.model --no-validation",
        "train --csv table.csv --limit 1 --out table.csv",
        "train --db a.db --out a.db.structures",
    ] {
        workspace.assert_refused(&format!("eprover-ml {arguments}"), 1, "is being read");
    }
}

#[test]
fn a_database_an_export_or_a_model_is_replaced_only_by_its_own_kind() {
    let workspace = create_workspace();
    let targets = [("b.db", "a database"), ("a.runs", "an export"), ("a.model", "a model")];
    for (command, exit_code, own_kind) in [
        ("eprover set/p.p -o", 6, None),
        ("eprover-ml report --db a.db --out", 1, None),
        ("eprover-ml report --db a.db >>", 1, None),
        ("eprover-ml starexec --out", 1, None),
        ("eprover-ml train set --out new.model --report", 1, None),
        ("eprover-ml export --db a.db --out", 1, Some("an export")),
        ("eprover-ml train set --out", 1, Some("a model")),
        ("eprover-ml merge a.db --db", 1, Some("a database")),
    ] {
        for (path, kind) in targets.into_iter().filter(|&(_, kind)| Some(kind) != own_kind) {
            let message = format!("it is {kind}");
            workspace.assert_refused(&format!("{command} {path}"), exit_code, &message);
        }
    }
    workspace.check_script("eprover-ml export --db b.db --out a.runs");

    workspace
        .check_script("eprover-ml manual share; ln -sf ../../../b.db share/man/man1/eprover-ml.1");
    workspace.assert_refused("eprover-ml manual share", 1, "it is a database");
}

#[test]
fn a_database_is_not_merged_into_itself_under_another_name() {
    let workspace = create_workspace();
    let script = "ln a.db hard.db; mkdir hard.db-wal; eprover-ml merge --db a.db hard.db";
    // SQLite could not open hard.db, since the name of its log is taken.
    assert_eq!(workspace.check_script(script), "hard.db: 0 new\n");
}

#[test]
fn train_checks_its_outputs_before_it_runs_anything() {
    let workspace = create_workspace();
    workspace.check_script("ln -s nowhere/a.model dangling");
    let mut newer = Model::open("paper").unwrap().to_bytes();
    newer[8] += 1;
    workspace.write_file("newer.model", newer);
    workspace.write_file("thf.model", Model::open("higher-order").unwrap().to_bytes());
    for (options, message) in [
        ("--db new.db --out set", "Is a directory"),
        ("--db new.db --out nowhere/", "Is a directory"),
        ("--db new.db --out nowhere/a.model", "No such file"),
        ("--db new.db --out dangling", "No such file"),
        (&format!("--db new.db --out {}", "n".repeat(256)), "File name too long"),
        ("--out new.model --report set", "Is a directory"),
        ("--out new.model --report ./new.model", "is also the output"),
        ("--out new.model --db new.model", "is also the output"),
        ("--out new.model --report new.model.db.lessons", "is also the output"),
        ("--out newer.model", "format version"),
        ("--out thf.model", "higher-order"),
    ] {
        workspace.assert_refused(&format!("eprover-ml train list.txt {options}"), 1, message);
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_its_link() {
    let workspace = create_workspace();
    let expected = workspace.check_script("eprover-ml report --db a.db");
    for mode in [0o600, 0o666] {
        workspace.check_script(&format!(
            "echo old >report; chmod {mode:o} report; ln -sf ../report set/link
             eprover-ml report --db a.db --out set/link"
        ));
        assert_eq!(workspace.read_file("report"), expected);
        let permissions = workspace.get_path("report").metadata().unwrap().permissions();
        assert_eq!(permissions.mode() & 0o777, mode);
        assert!(workspace.get_path("set/link").is_symlink());
    }
    workspace.check_script("ln -s new dangling; eprover-ml report --db a.db --out dangling");
    assert_eq!(workspace.read_file("new"), expected);
}

#[test]
fn devices_pipes_and_descriptors_are_written_and_not_replaced() {
    let workspace = create_workspace();
    let report = "eprover-ml report --db a.db";
    let expected = workspace.check_script(report);
    for script in [
        format!("{report} --out /dev/stdout"),
        format!("{report} --out /dev/null; {report} --out >(cat)"),
        format!("mkfifo fifo; {report} --out fifo & cat fifo"),
    ] {
        assert_eq!(workspace.check_script(&script), expected, "{script}");
    }
    workspace.check_script(&format!("(echo first; {report} --out /dev/stdout; echo last) >log"));
    assert_eq!(workspace.read_file("log"), format!("first\n{expected}last\n"));
}
