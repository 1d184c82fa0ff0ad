//! Applies the patch series. Context must match exactly; only line numbers may have moved.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

pub fn apply_series(patches: &Path, tree: &Path) -> Result<()> {
    for name in fs::read_to_string(patches.join("series"))?.lines() {
        let path = patches.join(name);
        apply(&fs::read(&path)?, tree)
            .with_context(|| format!("{} does not apply", path.display()))?;
    }
    Ok(())
}

fn apply(patch: &[u8], tree: &Path) -> Result<()> {
    // Some of E's files are Latin-1, so everything stays bytes.
    let lines: Vec<_> = patch.split_inclusive(|&byte| byte == b'\n').collect();
    for diff in lines.split(|line| line.starts_with(b"diff --git ")).skip(1) {
        let diff = diff.concat();
        let diff = diffy::Patch::from_bytes(&diff)?;
        let name = diff.modified().and_then(|name| name.strip_prefix(b"b/"));
        let name = str::from_utf8(name.context("a diff names no file")?)?;
        let path = tree.join(name);
        let before = match diff.original() {
            Some(b"/dev/null") => Vec::new(),
            _ => fs::read(&path).context(name.to_owned())?,
        };
        fs::write(path, diffy::apply_bytes(&before, &diff).context(name.to_owned())?)?;
    }
    Ok(())
}
