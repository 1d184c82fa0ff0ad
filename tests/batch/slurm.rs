//! Batches on a real Slurm: one private node on loopback, started and stopped by the test.

use crate::bench::{Bench, SHELL, THEOREM, eventually, succeed};
use eprover_ml::batch::Status;
use std::fs::File;
use std::io;
use std::net::{TcpListener, ToSocketAddrs};
use std::path::Path;
use std::process::{Child, Command, Stdio};

struct Cluster {
    home: Bench,
    daemons: Vec<Child>,
}

impl Cluster {
    fn start() -> Self {
        let ask = |program, option| succeed(Command::new(program).arg(option)).trim().to_owned();
        let (host, user) = (ask("uname", "-n"), ask("id", "-un"));
        // With NoInAddrAny, the daemons listen on the host name's address and on no other.
        let mut addresses = (&*host, 0).to_socket_addrs().expect("the host name must resolve");
        assert!(addresses.all(|a| a.ip().is_loopback()), "{host} must resolve to loopback");
        let host = host.split('.').next().unwrap();
        let ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller, node] = ports.map(|listener| listener.local_addr().unwrap().port());

        let mut cluster = Self { home: Bench::new(), daemons: Vec::new() };
        let home = cluster.home.path("").display().to_string();
        cluster.home.write(
            "slurm.conf",
            &format!(
                "ClusterName=test\nSlurmctldHost={host}\nSlurmUser={user}\nSlurmdUser={user}
                 SlurmctldPort={controller}\nSlurmdPort={node}\nAuthInfo=socket={home}munge
                 CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
                 ProctrackType=proctrack/linuxproc\nTaskPlugin=task/none\nMpiDefault=none
                 StateSaveLocation={home}state\nSlurmdSpoolDir={home}spool\nMailProg=/bin/true
                 SlurmctldPidFile={home}slurmctld.pid\nSlurmdPidFile={home}slurmd.pid
                 SelectType=select/cons_tres\nSelectTypeParameters=CR_CPU_Memory\nMaxArraySize=3
                 SchedulerParameters=batch_sched_delay=0,sched_interval=1
                 SlurmdParameters=config_overrides\nReturnToService=2
                 NodeName={host} CPUs=4 RealMemory=20000
                 PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\nMessageTimeout=3
                 PartitionName=main Nodes={host} Default=YES
                 PartitionName=short Nodes={host} MaxTime=5
                 PartitionName=requeue Nodes={host} PreemptMode=REQUEUE
                 PartitionName=urgent Nodes={host} PriorityTier=2\n"
            ),
        );
        succeed(&mut cluster.program("mungekey", "--create --keyfile=key"));
        let munged = "--foreground --force --key-file=key --pid-file=munge.pid --seed-file=seed";
        cluster.daemon("munged", &format!("{munged} --socket={home}munge"));
        eventually("munged listens", || cluster.home.path("munge").exists());
        cluster.daemon("slurmctld", "-D");
        cluster.daemon("slurmd", "-D");
        eventually("the node is idle", || {
            cluster.program("sinfo", "-h -o %t").output().unwrap().stdout == b"idle\n"
        });
        cluster
    }

    fn program(&self, name: &str, line: &str) -> Command {
        // Debian keeps daemons outside a user's PATH.
        let daemon = Path::new("/usr/sbin").join(name);
        let program = if daemon.exists() { daemon.to_str().unwrap() } else { name };
        self.join(self.home.program(program, line))
    }

    /// Points a command at this cluster, whatever other one the machine may belong to.
    fn join(&self, mut command: Command) -> Command {
        command.env("SLURM_CONF", self.home.path("slurm.conf"));
        command
    }

    fn daemon(&mut self, name: &str, line: &str) {
        let daemon = self.program(name, line).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        self.daemons.push(daemon.expect("`./setup test` installs slurm-wlm and munge"));
    }

    fn run(&self, name: &str, line: &str) -> String {
        succeed(&mut self.program(name, line))
    }

    /// Starts a batch in `root` on this cluster. Its standard error goes to the file `errors`.
    fn start_batch(&self, root: &Bench, options: &str) -> Child {
        let mut batch = self.join(root.command(&format!("batch set {SHELL} --slurm {options}")));
        batch
            .stdout(Stdio::null())
            .stderr(File::create(root.path("errors")).unwrap())
            .spawn()
            .unwrap()
    }

    fn signal_controller(&self, signal: &str) {
        self.run("sh", &format!("-c 'kill -{signal} {}'", self.daemons[1].id()));
    }

    /// How many tasks were ever submitted.
    fn tasks(&self) -> usize {
        succeed(&mut self.program("squeue", "-h --array --states=all")).lines().count()
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        if self.daemons.len() == 3 {
            let _ = self.program("scancel", "--me").output();
            for _ in 0..100 {
                if self.program("squeue", "-h").output().is_ok_and(|left| left.stdout.is_empty()) {
                    break;
                }
                std::thread::sleep(std::time::Duration::from_millis(100));
            }
        }
        for daemon in self.daemons.iter_mut().rev() {
            let _ = daemon.kill().and_then(|()| daemon.wait());
        }
    }
}

#[test]
fn a_cancelled_task_and_a_killed_submitter_resume_to_one_row_a_run() {
    let cluster = Cluster::start();
    let root = Bench::new();
    let folder = "it's 100%a here";
    // Problem 3 is the second of its task. It waits, and like a real prover it turns the signal
    // that cancels it into a status.
    let wait = "trap 'echo SZS status ResourceOut; exit' TERM
        echo ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID >waiting
        until test -e go; do sleep 0.1; done";
    for number in 0..8 {
        let wait = if number == 3 { wait } else { "" };
        let script = format!("echo {number} >>calls\n{wait}\n{THEOREM}");
        root.write(&format!("{folder}/{number}.p"), &script);
    }
    let line = format!("batch {folder:?} {SHELL} --db \"{folder}/runs.db\" --limit 100");
    let batch = || {
        let mut batch = cluster.join(root.command(&format!("{line} --slurm --task-time 200")));
        batch.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let statuses = || {
        root.runs_in(&format!("{folder}/runs.db"))
            .into_iter()
            .map(|run| run.outcome.status)
            .collect::<Vec<_>>()
    };
    let waiting = |batch: &mut Child| {
        eventually("problem 3 waits", || {
            let ended = batch.try_wait().unwrap().and_then(|_| batch.stderr.take());
            assert_eq!(ended.map(|errors| io::read_to_string(errors).unwrap()), None);
            root.read("waiting").ends_with('\n')
        });
        let task = root.read("waiting");
        root.write("waiting", "");
        task
    };

    // Four tasks need two arrays. Cancelling one loses only its run in flight.
    let mut first = batch();
    succeed(&mut cluster.program("scancel", &waiting(&mut first)));
    let output = first.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("left undone: 1 ("), "{output:?}");
    assert_eq!((statuses(), cluster.tasks()), (vec![Status::Theorem; 7], 4));

    // The rerun submits that run alone. Killed, it leaves the task for the next to wait for.
    let mut second = batch();
    waiting(&mut second);
    let rival = batch().wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&rival.stderr).contains("another batch"), "{rival:?}");
    second.kill().and_then(|()| second.wait()).unwrap();
    let third = batch();
    root.write("go", "");
    let output = third.wait_with_output().unwrap();
    assert!(output.stdout.starts_with(b"1 run, 7 reused"), "{output:?}");
    assert_eq!((statuses(), cluster.tasks()), (vec![Status::Theorem; 8], 5));

    let mut calls: Vec<_> = root.read("calls").lines().map(str::to_owned).collect();
    calls.sort();
    assert_eq!(calls.concat(), "012334567");
    assert!(root.ok(&line).starts_with("0 run"));

    // A task that fails says why.
    root.write("gone.p", "rm gone.p");
    let plain = format!("batch gone.p {SHELL} --slurm --jobs 1 --sbatch=--partition=main");
    let output = cluster.join(root.command(&plain)).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("gone.p changed"), "{output:?}");
    eventually("no process is left", || root.processes().is_empty());
}

#[test]
fn a_model_is_trained_from_runs_on_the_cluster() {
    let (cluster, root) = (Cluster::start(), Bench::new());
    for steps in 110..131 {
        let far = format!("{}a{}", "s(".repeat(steps), ")".repeat(steps));
        let axioms = "fof(a, axiom, p(a) & ![X]: (p(X) => p(s(X)))).";
        root.write(
            &format!("problems/{steps}.p"),
            &format!("{axioms} fof(c, conjecture, p({far}))."),
        );
    }
    let line = "train problems --out a.model --learner nearest --limit 2 --no-validation --slurm";
    succeed(&mut cluster.join(root.command(line)));
    assert!(cluster.tasks() >= 2, "the probes, and then the other heuristics");
    assert!(root.ok("inspect a.model").contains("21 problems"));
}

/// Two problems that log their start to `calls`. The second waits for the file `go`.
fn create_blocking_problems() -> Bench {
    let root = Bench::new();
    root.write("set/a.p", &format!("echo a >>calls; {THEOREM}"));
    root.write(
        "set/b.p",
        &format!("echo b >>calls; until test -e go; do sleep 0.1; done; {THEOREM}"),
    );
    root
}

#[track_caller]
fn wait_for_text(root: &Bench, batch: &mut Child, file: &str, text: &str) {
    eventually(text, || {
        assert_eq!(batch.try_wait().unwrap(), None, "{}", root.read("errors"));
        root.read(file).contains(text)
    });
}

#[track_caller]
fn finish_batch(root: &Bench, mut batch: Child, expected_calls: &str) {
    root.write("go", "");
    eventually("the batch ends", || batch.try_wait().unwrap().is_some());
    assert!(batch.wait().unwrap().success(), "{}", root.read("errors"));
    assert_eq!(root.statuses(), [Status::Theorem; 2]);
    let mut calls: Vec<_> = root.read("calls").lines().map(str::to_owned).collect();
    calls.sort();
    assert_eq!(calls.concat(), expected_calls);
}

#[test]
fn a_preempted_task_is_resubmitted_or_requeued() {
    let cluster = Cluster::start();
    for partition in ["main", "requeue"] {
        let root = create_blocking_problems();
        let mut batch = cluster.start_batch(&root, &format!("--limit 100 --sbatch=-p{partition}"));
        wait_for_text(&root, &mut batch, "calls", "b");
        cluster.run("sbatch", "--partition=urgent --ntasks=4 --mem=1 --wrap=true");
        if partition == "requeue" {
            wait_for_text(&root, &mut batch, "errors", "pending: BeginTime");
            // Slurm would delay the restart by two minutes.
            let job = cluster.run("squeue", "-h --array --partition=requeue -o %i");
            cluster.run("scontrol", &format!("update JobId={} StartTime=now", job.trim()));
        } else {
            wait_for_text(&root, &mut batch, "errors", "left undone: 1 (preempted");
        }
        wait_for_text(&root, &mut batch, "calls", "b\nb");
        finish_batch(&root, batch, "abb");
    }
}

#[test]
fn a_suspension_does_not_count_as_wall_time() {
    let (cluster, root) = (Cluster::start(), create_blocking_problems());
    let mut batch = cluster.start_batch(&root, "--wall-limit 10");
    wait_for_text(&root, &mut batch, "calls", "b");
    let job = cluster.run("squeue", "-h -o %A");
    cluster.run("scontrol", &format!("suspend {job}"));
    std::thread::sleep(std::time::Duration::from_secs(11));
    cluster.run("scontrol", &format!("resume {job}"));
    finish_batch(&root, batch, "ab");
}

#[test]
fn a_batch_outlasts_a_controller_timeout() {
    let (cluster, root) = (Cluster::start(), create_blocking_problems());
    let mut batch = cluster.start_batch(&root, "--limit 100");
    wait_for_text(&root, &mut batch, "calls", "b");
    cluster.signal_controller("STOP");
    wait_for_text(&root, &mut batch, "errors", "Retrying until Slurm responds");
    cluster.signal_controller("CONT");
    finish_batch(&root, batch, "ab");
    assert_eq!(cluster.tasks(), 1);
}

#[test]
fn requests_fit_the_partition_and_a_pending_reason_is_printed() {
    let (cluster, root) = (Cluster::start(), create_blocking_problems());
    let options = "--limit 100 --sbatch=--partition=short --sbatch=--mem-per-cpu=500M";
    let mut batch = cluster.start_batch(&root, &format!("{options} --sbatch=--time=6"));
    wait_for_text(&root, &mut batch, "errors", "pending: PartitionTimeLimit");
    cluster.run("scancel", "--partition=short");
    assert_eq!(batch.wait().unwrap().code(), Some(1));

    // Each wall limit is over MaxTime.
    finish_batch(&root, cluster.start_batch(&root, options), "ab");
}

#[test]
fn a_task_gets_the_batchs_environment_and_the_database_leaves_wal_mode() {
    let (cluster, root) = (Cluster::start(), Bench::new());
    root.write("my.model", "");
    root.write(
        "a.p",
        &format!("test -f \"$EPROVER_ML_MODEL\" -a -z \"$EPROVER_AUTO_ML$TPTP\" && {THEOREM}"),
    );
    root.made(&format!("a.p {SHELL}"));
    let export = "--sbatch=--export=EPROVER_AUTO_ML=1,EPROVER_ML_MODEL=other,TPTP=other";
    let mut batch = cluster.join(root.command(&format!("batch a.p {SHELL} --slurm {export}")));
    assert!(
        succeed(batch.env("EPROVER_ML_MODEL", "my.model")).contains("1 run, 0 reused, 0 failed")
    );
    let connection = rusqlite::Connection::open(root.path("runs.db")).unwrap();
    let mode = connection.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0));
    assert_eq!(mode.unwrap(), "delete");
}
