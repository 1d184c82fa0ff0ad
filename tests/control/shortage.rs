//! `--auto-ml` under low limits on descriptors and processes.

use std::collections::HashSet;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Command;

use eprover_ml::control::{Event, Line};

use crate::auto_ml::planning;
use crate::support::{self, Run};
use crate::workspace::Workspace;
use crate::{ENDLESS, THEOREM};

const SINGLE_PROCESS_WARNING: &str = "only one strategy runs";

/// Has a copy of the prover and a model of 12 strategies, which any user may read.
fn create_workspace() -> Workspace {
    let texts = Vec::from_iter((0..12).map(|index| format!("miniscope_limit={}", 100 + index)));
    let (model, _) = planning(&Vec::from_iter(texts.iter().map(String::as_str)));
    let workspace = Workspace::new(&[]);
    workspace.write_file("a.model", fs::read(model).unwrap());
    workspace.check_script("cp \"$(type -P eprover)\" .; chmod a+rx eprover a.model");
    fs::set_permissions(workspace.get_path("."), Permissions::from_mode(0o777)).unwrap();
    workspace
}

fn prove_under_ulimit(workspace: &Workspace, ulimit: &str, options: &str, problem: &str) -> Run {
    let script = format!("ulimit {ulimit}; exec ./eprover -s --ml-model=a.model {options}");
    let mut shell = Command::new("bash");
    shell.current_dir(workspace.get_path(".")).args(["-c", &script]);
    // Root is exempt from the limit on processes. This user has no others that would count.
    if workspace.get_path(".").metadata().unwrap().uid() == 0 {
        shell.uid(60_000 + std::process::id() % 5000);
    }
    support::run(&mut shell, problem)
}

fn count_started_strategies(workspace: &Workspace) -> usize {
    let get_strategy = |line| match serde_json::from_str::<Line>(line).unwrap().event {
        Event::Slice { strategy, .. } => Some(strategy),
        _ => None,
    };
    HashSet::<String>::from_iter(workspace.read_file("trace").lines().filter_map(get_strategy))
        .len()
}

#[test]
fn the_schedule_continues_with_fewer_attempts() {
    let workspace = create_workspace();
    // Each limit leaves room for at most three attempts.
    for ulimit in ["-n 16", "-u 3"] {
        for mode in ["--auto-ml --cpu-limit=2", "--auto-ml=8 --cpu-limit=0.25"] {
            let options = format!("{mode} --ml-trace=trace");
            let run = prove_under_ulimit(&workspace, ulimit, &options, ENDLESS);
            assert_eq!((run.status(), run.code), ("ResourceOut", Some(8)), "{ulimit} {mode}");
            // The other processes of an ordinary user may exhaust the limit by themselves.
            let has_no_room = ulimit == "-u 3" && run.stderr.contains(SINGLE_PROCESS_WARNING);
            assert!(has_no_room || count_started_strategies(&workspace) > 3, "{ulimit} {mode}");
        }
    }
}

#[test]
fn without_room_for_an_attempt_the_supervisor_searches_within_the_limits() {
    let workspace = create_workspace();
    for ulimit in ["-n 5", "-u 1"] {
        for (limit, problem, expected) in [
            ("--cpu-limit=60", THEOREM.as_str(), ("Theorem", Some(0))),
            ("--cpu-limit=0.1", ENDLESS, ("ResourceOut", Some(8))),
            ("--soft-cpu-limit=0.1", ENDLESS, ("ResourceOut", Some(9))),
        ] {
            let run =
                prove_under_ulimit(&workspace, ulimit, &format!("--auto-ml {limit}"), problem);
            assert_eq!((run.status(), run.code), expected, "{ulimit} {limit}");
            assert!(run.stderr.contains(SINGLE_PROCESS_WARNING), "{run:?}");
        }
    }
}
