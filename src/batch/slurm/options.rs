//! The user's `sbatch` options that affect our own.

use super::Slurm;
use std::env;

impl Slurm {
    /// The clusters that a job may go to, separated by commas, unless it goes to the local one.
    pub(super) fn get_clusters(&self) -> Option<String> {
        self.get_option("--clusters", "-M", &["SLURM_CLUSTERS", "SBATCH_CLUSTERS"])
    }

    /// The partitions that a job may go to, separated by commas, unless it goes to the default one.
    pub(super) fn get_partitions(&self) -> Option<String> {
        self.get_option("--partition", "-p", &["SBATCH_PARTITION"])
    }

    /// Whether there is a `--mem-per-cpu` or `--mem-per-gpu`, beside which `--mem` is fatal.
    pub(super) fn has_memory_per_processor(&self) -> bool {
        self.options.iter().any(|option| option.starts_with("--mem-per-"))
    }

    /// The value of the last occurrence of an option, or else of the first of `variables` that is set.
    fn get_option(&self, long: &str, short: &str, variables: &[&str]) -> Option<String> {
        let mut value = variables.iter().find_map(|name| env::var(name).ok());
        let mut words = self.options.iter();
        while let Some(word) = words.next() {
            let (name, attached) = match word.strip_prefix(short) {
                Some(rest) => (long, Some(rest).filter(|rest| !rest.is_empty())),
                None => {
                    word.split_once('=').map_or((&**word, None), |(name, rest)| (name, Some(rest)))
                }
            };
            // `sbatch` accepts abbreviations.
            if name.len() > "--".len() && long.starts_with(name) {
                value =
                    attached.map(|text| text.trim().to_owned()).or_else(|| words.next().cloned());
            }
        }
        value.filter(|value| !value.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_is_found_in_every_spelling() {
        for line in [
            "--clusters=a",
            "--cluster a",
            "-Ma",
            "-M a",
            "-Mb --clusters=a --cluster-constraint=c",
        ] {
            let options = line.split(' ').map(str::to_owned).collect();
            assert_eq!(
                Slurm { options, ..Slurm::default() }.get_clusters().unwrap(),
                "a",
                "{line}"
            );
        }
    }
}
