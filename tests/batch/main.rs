//! The workbench, used as its users do.

mod bench;
mod identity;
mod limits;
mod ours;
mod outputs;
mod problems;
mod read_only;
mod reports;
mod resume;
mod reuse;
mod slurm;
mod slurm_mock;
mod storage;
