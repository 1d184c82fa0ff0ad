//! The results of two papers, computed again from their public data.

pub mod distill;
pub mod heuristics;
mod section;

use std::path::Path;

use anyhow::{Context, Result};

pub use section::Section;

/// Reads a data file, without a byte order mark.
fn read_text(path: &Path) -> Result<String> {
    let text =
        std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
