use std::path::Path;

use eprover_ml_reproduce::distill;

use crate::data_sets::write_molecules;
use crate::{edit, row};

fn compute_table(directory: &Path) -> Result<String, String> {
    distill::table(directory, 0).map(|it| it.to_string()).map_err(|error| format!("{error:#}"))
}

#[test]
fn each_column_sees_only_its_attributes() {
    let report = compute_table(write_molecules(true, false).path()).unwrap();
    assert_eq!(row(&report, "Table 3", "DISTILL")[..3], ["10", "100.0 ± 0.0", "100.0 ± 0.0"]);
    let report = compute_table(write_molecules(false, true).path()).unwrap();
    let cells = row(&report, "Table 3", "UNDISTILL");
    assert!(cells[1][..4].parse::<f64>().unwrap() < 75.0 && cells[2] == "100.0 ± 0.0", "{report}");
}

#[test]
fn damaged_facts_are_named() {
    for (file, from, to, cause) in [
        ("atom_bond.pl", "bond(m1,a,b", "bond(m1,a,z", "atom_bond.pl, line 7: no atom z"),
        ("logp.pl", "logp(m3, 2.5).", "", "m3 lacks"),
        ("lumo.pl", "m0, 0", "m0, low", "line 2: `low` is not a number"),
        ("examples.pl", "-1", "1", "each class"),
    ] {
        let directory = write_molecules(true, false);
        edit(directory.path(), file, |text| text.replace(from, to));
        let message = compute_table(directory.path()).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}
