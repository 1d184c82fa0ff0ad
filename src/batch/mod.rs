//! Running provers on problems under limits, and keeping every result.
//!
//! ```no_run
//! use eprover_ml::batch::{Job, Limits, Prover, Runner, Store, load_problems};
//! use std::time::Duration;
//!
//! let problems = load_problems(&["problems.txt"])?;
//! let provers = [Prover::command("auto", "eprover --auto -s {problem}")?];
//! let jobs = Job::all(&problems, &provers, Limits::new(Duration::from_millis(250)));
//! let mut store = Store::open("runs.db")?;
//! let outcomes = Runner::default().run(&mut store, &jobs, |_| {})?;
//! let solved = outcomes.iter().flatten().filter(|outcome| outcome.status.is_solved()).count();
//! # Ok::<(), eprover_ml::batch::Error>(())
//! ```
//!
//! A batch starts this package's executables, by default those beside the running one. To name
//! others, set [`Runner::programs`] and pass the same [`Programs`] to [`Prover::eprover_in`] or
//! [`Prover::strategy_in`].

mod command;
mod database;
mod dependencies;
mod digest;
mod environment;
mod error;
mod outputs;
mod pool;
mod problem;
#[allow(unsafe_code)]
mod process;
mod programs;
mod prover;
mod report;
mod run;
mod runner;
mod slurm;
mod starexec;
mod status;
mod store;
mod supervisor;
mod text;
mod tptp;
mod transcript;
mod tree;

pub use error::{Error, Result};
pub use outputs::Inputs;
pub use problem::{Problem, ProblemInfo, load_problems};
pub use programs::Programs;
pub use prover::{Identity, Kind, Prover};
pub use report::{Contradiction, Entrant, Report, Selection};
pub use run::{Limits, Outcome, Reuse, Run, Setup, this_machine};
pub use runner::{Job, Progress, Runner};
pub use slurm::{Slurm, run_task};
pub use starexec::write_starexec_package;
pub use status::Status;
pub use store::Store;
pub use supervisor::supervise;
pub use text::{read_runs, write_export, write_runs};
