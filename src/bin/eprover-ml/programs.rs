//! `--eprover`: a custom prover in place of ours.

use std::path::PathBuf;

use eprover_ml::batch::Programs;

#[derive(clap::Args)]
pub struct ProverOption {
    /// Your own build of the prover, whose runs are kept apart from those of any other
    /// [default: the eprover beside this program]
    #[arg(long, value_name = "FILE")]
    pub eprover: Option<PathBuf>,
}

impl ProverOption {
    pub fn get_programs(&self) -> Programs {
        let standard = Programs::default();
        Programs { eprover: self.eprover.clone().unwrap_or(standard.eprover), ..standard }
    }
}
