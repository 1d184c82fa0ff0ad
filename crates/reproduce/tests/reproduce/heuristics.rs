use std::cell::RefCell;
use std::path::Path;

use eprover_ml_reproduce::heuristics::{self, Effort, FileWriter};

use crate::data_sets::write_problems;
use crate::{edit, row};

struct PlainWriter;

impl FileWriter for PlainWriter {
    fn check_path(&mut self, path: &Path) -> anyhow::Result<()> {
        anyhow::ensure!(!path.is_dir(), "{} is a directory", path.display());
        Ok(())
    }

    fn write_file(&mut self, path: &Path, text: &str) -> anyhow::Result<()> {
        Ok(std::fs::write(path, text)?)
    }
}

/// Returns the tables and the progress lines, or the error message.
fn compute_tables(directory: &Path, search: Option<Effort>) -> Result<(String, String), String> {
    let (output_directory, progress) = (directory.join("reproduction"), RefCell::new(Vec::new()));
    let record = |line| progress.borrow_mut().push(line);
    let sections =
        heuristics::tables(directory, &output_directory, &mut PlainWriter, search, &record);
    let sections = sections.map_err(|error| format!("{error:#}"))?;
    Ok((sections.iter().map(|it| format!("{it}\n")).collect(), progress.take().join("\n")))
}

#[test]
fn recorded_hyperparameters_give_every_table_and_figure() {
    let directory = write_problems();
    edit(directory.path(), "test.csv", |text| {
        format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))
    });
    let (report, _) = compute_tables(directory.path(), None).unwrap();
    assert!(row(&report, "Table 4", "H3").iter().all(|cell| cell.starts_with("0.167 (")));
    // Problems 55, 61 and 67, and 15 failures.
    assert_eq!(row(&report, "Table 5", "H1")[0], "3 in 1683 s (774 in 79336 s)");
    assert_eq!(
        row(&report, "Table 7", "Trees on times (our default)"),
        ["15 in 1245 s", "15 in 945 s", "15 in 945 s"]
    );
    assert_eq!(row(&report, "Table 7", "Equal slices"), ["0 in 1800 s"]);
    assert!(
        row(&report, "Table 7", "Balanced slices, 500 trees")[0].starts_with("15 in"),
        "{report}"
    );
    assert_eq!(row(&report, "Table 11", "H5, Dynamic").len(), 3);
    assert!(report.contains("Hyperparameters: recorded"));
    for name in ["thresholds-all", "thresholds-static", "roc-dynamic"] {
        let svg =
            std::fs::read_to_string(directory.path().join(format!("reproduction/{name}.svg")))
                .unwrap();
        assert!(
            svg.matches("<g ").count() == 6 && svg.contains("<polyline") && !svg.contains("NaN")
        );
    }
}

#[test]
fn a_search_separates_the_classes_and_is_not_repeated() {
    let (directory, search) = (write_problems(), Some(Effort::Quick));
    let (report, progress) = compute_tables(directory.path(), search).unwrap();
    for selector in ["SVM by F1, All", "SVM by Matthews, Static", "GP by Matthews, Dynamic"] {
        assert!(row(&report, "Table 7", selector)[2].starts_with("15 in 945 s"), "{report}");
    }
    assert!(
        row(&report, "Table 12", "Validation and test, All")[0].starts_with("30 in"),
        "{report}"
    );
    let (again, resumed) = compute_tables(directory.path(), search).unwrap();
    assert!(again == report && progress.contains("SVM grids") && !resumed.contains("SVM grids"));

    // Swapping the parts makes it another search.
    let path = |name| directory.path().join(name);
    for (from, to) in
        [("test.csv", "spare"), ("validation.csv", "test.csv"), ("spare", "validation.csv")]
    {
        std::fs::rename(path(from), path(to)).unwrap();
    }
    assert!(compute_tables(directory.path(), search).unwrap_err().contains("other data"));
}

#[test]
fn files_that_do_not_belong_together_are_named() {
    let refusal = |file, change: fn(String) -> String| {
        let directory = write_problems();
        edit(directory.path(), file, change);
        compute_tables(directory.path(), None).unwrap_err()
    };
    assert!(
        refusal("test.csv", |text| format!("9{text}")).contains("test.csv: row 1 matches no row")
    );
    assert!(
        refusal("train.csv", |text| text.replace(',', ";"))
            .contains("train.csv, line 1: expected 57 numbers")
    );
    assert!(refusal("all-data-raw.csv", |text| text.repeat(2)).contains("144 rows"));
    assert!(refusal("validation.csv", |_| String::new()).contains("validation.csv is empty"));
}
