//! Strategies to and from E, in the text form that `--print-strategy` and `--parse-strategy` share.

use super::boundary::{leak_c_string, printed};
use crate::strategy::table::stock::{ORDERING, SEARCH};
use crate::strategy::{Domain, Parameter, Strategy};

/// The key and value of each `key: value` line, without quotes or white space.
fn parse_block(block: &str) -> impl Iterator<Item = (&str, String)> {
    let lines = block.lines().map(str::trim).filter(|line| !line.starts_with('#'));
    lines.filter_map(|line| line.split_once(':')).map(|(key, value)| {
        (key, value.chars().filter(|&c| c != '"' && !c.is_whitespace()).collect())
    })
}

impl Strategy {
    /// The strategies that E's own automatic modes choose from, with their names.
    pub fn predefined() -> Vec<(String, Self)> {
        // SAFETY: it prints a constant table.
        let text = printed(|out| unsafe { e_sys::StrategiesPrintPredefined(out, false) });
        let parse_entry = |entry: &str| {
            let (name, block) = entry.split_once(" = \n")?;
            let mut strategy = Self::default();
            for (key, value) in parse_block(block) {
                strategy.set(key, &value).expect("the table accepts E's own strategies");
            }
            Some((name.trim().to_owned(), strategy))
        };
        text.split_inclusive("\n}\n").filter_map(parse_entry).collect()
    }

    /// A `key: value` entry for each of `parameters` that differs from its default.
    fn format_block(&self, parameters: &[Parameter]) -> String {
        let format_entry = |parameter: &Parameter| {
            let text = self.get(parameter.key).filter(|&text| text != parameter.default)?;
            let quote = if parameter.domain == Domain::Text { "\"" } else { "" };
            Some(format!("{}: {quote}{text}{quote} ", parameter.key))
        };
        parameters.iter().filter_map(format_entry).collect()
    }

    /// Resets `parms`, and then sets E's parameters. E ends the process with a usage error if it
    /// does not know a literal selection.
    ///
    /// # Safety
    /// `parms` points to a parameter cell, and this is the prover's thread.
    pub(super) unsafe fn write(&self, parms: e_sys::HeuristicParms_p) {
        let [ordering, mut search] = [ORDERING, SEARCH].map(|rows| self.format_block(rows));
        // No model has these scorers, so the weight function gets them as its argument.
        for (name, text) in self.list_attached_scorers() {
            search = search.replace(name, text);
        }
        let text = leak_c_string(format!("{{ {{ {ordering}}} {search}}}"));
        // SAFETY: the scanner reads a C string, and is destroyed after its one use.
        unsafe {
            let (kind, no_directory) = (e_sys::StreamTypeOptionString, std::ptr::null_mut());
            let scanner = e_sys::CreateScanner(kind, text, true, no_directory, true);
            e_sys::HeuristicParmsInitialize(parms);
            e_sys::HeuristicParmsParseInto(scanner, parms, false);
            e_sys::DestroyScanner(scanner);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::mem::MaybeUninit;

    use super::*;

    #[test]
    fn the_table_has_the_keys_order_quotes_and_defaults_that_e_prints() {
        let mut defaults = MaybeUninit::zeroed();
        // SAFETY: the first call fills in the cell and the second reads it; neither uses a global.
        let text = printed(|out| unsafe {
            e_sys::HeuristicParmsInitialize(defaults.as_mut_ptr());
            e_sys::HeuristicParmsPrint(out, defaults.as_mut_ptr());
        });
        let (inner_block, outer_block) = text.split_once('}').unwrap();
        for (block, rows) in [(inner_block, ORDERING), (outer_block, SEARCH)] {
            let defaults = Vec::from_iter(rows.iter().map(|row| (row.key, row.default.to_owned())));
            assert_eq!(defaults, Vec::from_iter(parse_block(block)));
            for (row, line) in rows.iter().zip(block.lines().filter(|line| line.contains(':'))) {
                assert_eq!(row.domain == Domain::Text, line.contains('"'), "{line}");
            }
        }
    }

    #[test]
    fn every_predefined_strategy_reads_back_from_its_text() {
        let predefined = Strategy::predefined();
        assert_eq!(predefined.len(), 419);
        for (name, original) in predefined {
            assert!(!original.get_queues().is_empty(), "{name}");
            assert_eq!(original.to_string().parse(), Ok(original), "{name}");
        }
    }
}
