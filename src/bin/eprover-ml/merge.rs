//! `eprover-ml merge`: other databases and exports into one database.

use anyhow::Result;
use eprover_ml::batch::Store;
use eprover_ml::output::{FileKind, OutputGuard, is_same_file};
use std::path::PathBuf;

/// Add the runs of other databases or of exports to a database
#[derive(clap::Args)]
pub struct Args {
    /// Run databases or exports
    #[arg(required = true, value_name = "FILE")]
    sources: Vec<PathBuf>,
    /// The run database, which is created if need be
    #[arg(long, value_name = "FILE", default_value = "runs.db")]
    db: PathBuf,
}

pub fn run(args: Args) -> Result<()> {
    // A pattern such as `*.db` matches the database too, which has nothing to add to itself.
    let is_distinct = |source: &&PathBuf| !is_same_file(source, &args.db);
    let mut guard = OutputGuard::default();
    guard.add_output_database(&args.db)?;
    for source in args.sources.iter().filter(is_distinct) {
        guard.add_input_database(source)?;
    }
    guard.add_standard_output(FileKind::Other)?;
    let mut store = Store::open(&args.db)?;
    for source in &args.sources {
        let added_count = if is_distinct(&source) { store.merge(source)? } else { 0 };
        println!("{}: {added_count} new", source.display());
    }
    Ok(())
}
