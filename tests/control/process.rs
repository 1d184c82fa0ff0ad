//! Limits, signals and output, in every mode.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{self, eprover, prove};
use crate::{ENDLESS, THEOREM};

const MODES: [&str; 5] =
    ["--auto", "--auto-schedule", "--auto-schedule=2", "--auto-ml", "--auto-ml=2"];
const EPROVER: &str = env!("CARGO_BIN_EXE_eprover");

#[test]
fn the_cpu_limit_covers_the_tree_and_is_resource_out() {
    for mode in MODES {
        // The shell's `times` reports all that its children and theirs have used.
        let mut shell = Command::new("bash");
        let script = r#"LC_ALL=C; "$@"; code=$?; times >&2; exit $code"#;
        let run = support::run(
            shell.args(["-c", script, "-", EPROVER, "-s", "--cpu-limit=0.6", mode]),
            ENDLESS,
        );
        assert_eq!((run.status(), run.code), ("ResourceOut", Some(8)), "{mode}");
        assert!(run.stderr.contains("CPU time limit exceeded"));
        let seconds = |time: &str| {
            time.trim_start_matches("0m").trim_end_matches('s').parse::<f64>().unwrap()
        };
        let used: f64 = run.stderr.lines().last().unwrap().split(' ').map(seconds).sum();
        let allowed = if mode.ends_with("=2") { 1.2 } else { 0.6 };
        assert!((0.5 * allowed..allowed + 0.1).contains(&used), "{mode} used {used} s");
    }
}

#[test]
fn the_soft_limit_and_the_clause_limits_end_in_good_order() {
    for mode in ["--auto", "--auto-ml"] {
        for limit in ["--soft-cpu-limit=0.3", "--processed-clauses-limit=120"] {
            let run = prove(&["-s", mode, limit, "--print-statistics"], ENDLESS);
            assert_eq!((run.status(), run.code), ("ResourceOut", Some(9)), "{mode} {limit}");
            assert!(run.statistic("Parsed axioms") == 7.0);
        }
    }
}

#[test]
fn running_out_of_memory_is_resource_out() {
    // Clausifying this takes far more than the limit, under every strategy.
    let pairs: Vec<_> = (0..40).map(|k| format!("(p{k} & q{k})")).collect();
    let problem = format!("fof(wide, axiom, {}).", pairs.join(" | "));
    let (_file, model) = crate::auto_ml::planning(&["", "ordertype=LPO4", "model.search=true"]);
    for mode in
        [&["--auto"][..], &["--auto-schedule=2"], &["--auto-ml", &model], &["--auto-ml=2", &model]]
    {
        let args = ["-s", "--memory-limit=24", "--definitional-cnf=0", "--cpu-limit=100"];
        let run = prove(&[&args, mode].concat(), &problem);
        assert_eq!((run.status(), run.code), ("ResourceOut", Some(2)), "{mode:?}: {run:?}");
    }
}

#[test]
fn output_that_cannot_be_written_is_a_failure() {
    let problem = tempfile::NamedTempFile::new().unwrap();
    fs::write(&problem, "fof(a, conjecture, p | ~p).").unwrap();
    for option in MODES.into_iter().chain(["--version", "--help", "--print-strategy"]) {
        let full = File::options().write(true).open("/dev/full").unwrap();
        let output = eprover().arg(option).arg(problem.path()).stdout(full).output().unwrap();
        assert_eq!(output.status.code(), Some(6), "{option}");
    }
}

#[test]
fn an_output_file_gets_the_one_status() {
    for mode in MODES {
        let file = tempfile::NamedTempFile::new().unwrap();
        let run =
            prove(&["-s", mode, "--cpu-limit=60", "-o", file.path().to_str().unwrap()], &THEOREM);
        assert_eq!(
            fs::read_to_string(&file).unwrap().matches("# SZS status Theorem").count(),
            1,
            "{mode}"
        );
        assert!(!run.stdout.contains("SZS"), "{mode}");
    }
}

/// The live processes in a process group.
fn members(group: u32) -> Vec<String> {
    let in_group = |entry: std::io::Result<fs::DirEntry>| {
        let stat = fs::read_to_string(entry.ok()?.path().join("stat")).ok()?;
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        (fields[0] != "Z" && fields[2] == group.to_string())
            .then(|| stat.split(' ').next().map(String::from))?
    };
    fs::read_dir("/proc").unwrap().filter_map(in_group).collect()
}

fn eventually(what: &str, holds: impl Fn() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(60), "never: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Starts a search in a group of its own, and waits until that has `processes` members.
fn start(command: &mut Command, processes: usize) -> Child {
    let command = command.args(["-s", "--cpu-limit=100"]).process_group(0);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(ENDLESS.as_bytes()).unwrap();
    eventually("all processes start", || members(child.id()).len() >= processes);
    child
}

fn signal(name: &str, target: &str) {
    assert!(
        Command::new("bash")
            .args(["-c", r#"kill -s "$0" -- "$1""#, name, target])
            .status()
            .unwrap()
            .success()
    );
}

#[test]
fn a_signal_to_the_prover_leaves_nothing_running() {
    for (mode, processes) in [("--auto", 1), ("--auto-schedule=2", 3), ("--auto-ml=2", 3)] {
        for name in ["INT", "TERM", "HUP", "KILL"] {
            // A test that runs in the background or under nohup would pass on an ignored signal.
            let mut child =
                start(Command::new("env").args(["--default-signal", EPROVER, mode]), processes);
            eventually("it is the prover", || {
                fs::read_to_string(format!("/proc/{}/comm", child.id()))
                    .is_ok_and(|name| name == "eprover\n")
            });
            signal(name, &child.id().to_string());
            assert!(!child.wait().unwrap().success());
            eventually(&format!("{mode} ends on {name}"), || members(child.id()).is_empty());
        }
    }
}

#[test]
fn the_prover_stays_in_its_wrappers_group_and_so_hears_ctrl_c() {
    for (mode, processes) in [("--auto", 2), ("--auto-schedule", 4), ("--auto-ml", 3)] {
        let wrapper = ["--default-signal", "sh", "-c", r#""$@"; echo done"#, "-", EPROVER, mode];
        let mut child = start(Command::new("env").args(wrapper), processes);
        signal("INT", &format!("-{}", child.id()));
        child.wait().unwrap();
        eventually(mode, || members(child.id()).is_empty());
    }
}

#[test]
fn a_crashed_attempt_costs_only_its_slice() {
    let mut command = eprover();
    command.args(["--auto-ml", "--ml-model=paper", "--soft-cpu-limit=2"]).stderr(Stdio::piped());
    let child = start(&mut command, 2);
    let attempt = members(child.id()).into_iter().find(|pid| *pid != child.id().to_string());
    signal("KILL", &attempt.unwrap());
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(9));
    assert!(String::from_utf8_lossy(&output.stderr).contains("an attempt crashed"));
}

#[test]
fn the_children_of_a_wrapper_that_became_the_prover_do_not_count() {
    for mode in ["--auto-schedule", "--auto-ml"] {
        let mut shell = Command::new("sh");
        let script = r#"echo "$ENDLESS" | "$0" -s --cpu-limit=0.6 >/dev/null 2>&1; exec "$0" "$@""#;
        shell.env("ENDLESS", ENDLESS).args(["-c", script, EPROVER, "--cpu-limit=0.5", mode]);
        assert_eq!(support::run(&mut shell, "fof(a, conjecture, p | ~p).").status(), "Theorem");
    }
}

#[test]
fn a_closed_output_is_a_failure() {
    for mode in ["--auto", "--auto-ml"] {
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"exec "$0" "$1" >&-"#, EPROVER, mode]);
        assert_eq!(support::run(&mut shell, "fof(a, conjecture, p | ~p).").code, Some(6), "{mode}");
    }
}

#[test]
fn many_cores_do_not_starve_each_other_of_memory() {
    let axioms: String = (0..3000).map(|k| format!("fof(a{k}, axiom, p{k}(c{k})).")).collect();
    let problem = axioms + "fof(goal, conjecture, p7(c7)).";
    let run = prove(&["--auto-ml=64", "--memory-limit=100", "--cpu-limit=60"], &problem);
    assert_eq!(run.status(), "Theorem");
}

#[test]
fn answers_survive_the_memory_limit() {
    let question = "fof(w, axiom, wise(owl)). fof(q, question, ?[X]: wise(X)).";
    for mode in ["--auto", "--auto-ml"] {
        let args = [mode, "-s", "--answers=2", "--memory-limit=24", "--cpu-limit=100"];
        let run = prove(&args, &format!("{ENDLESS} {question}"));
        assert_eq!((run.status(), run.code), ("Theorem", Some(0)), "{mode}");
        assert!(run.stdout.contains("[[owl]|_]"));
    }
}
