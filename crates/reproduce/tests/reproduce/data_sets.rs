//! Small synthetic data sets in the formats of the papers' files.

use tempfile::TempDir;

/// Twenty molecules of two atoms. The active ones differ from the rest in a charge, in `lumo`, or in neither.
pub fn write_molecules(charge_tells: bool, lumo_tells: bool) -> TempDir {
    let directory = TempDir::new().unwrap();
    let write = |name: &str, facts: &dyn Fn(i32, i32) -> String| {
        let text: String = (0..20).map(|k| facts(k, k % 2 * 2 - 1) + "\r\n").collect();
        std::fs::write(directory.path().join(format!("{name}.pl")), format!("% made up\n{text}"))
            .unwrap();
    };
    write("examples", &|k, sign| format!("example(active(m{k}), {sign}, 1)."));
    write("atom_bond", &|k, sign| {
        let charge = sign * i32::from(charge_tells);
        format!("atm(m{k},a,c,22,{charge}.5).\natm(m{k},b,h,3,0.1).\nbond(m{k},a,b,1).")
    });
    write("lumo", &|k, sign| format!("lumo(m{k}, {}).", sign * i32::from(lumo_tells)));
    write("logp", &|k, _| format!("logp(m{k}, 2.5)."));
    for name in ["ind1", "inda"] {
        write(name, &|k, _| format!("background(({name}(m{k},1.0):-[]))."));
    }
    directory
}

/// 72 problems, where only heuristic `k % 6` proves problem `k`, in `k` seconds, and the features tell which it is.
/// The test set is the last 18, backwards.
pub fn write_problems() -> TempDir {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut feature = |k: usize, column| {
        if column == 4 || column == 34 { 0.0 } else { (k % 6) as f64 + rng.f64() / 20.0 }
    };
    let features: Vec<Vec<_>> =
        (0..72).map(|k| (0..53).map(|column| feature(k, column)).collect()).collect();
    let raw = |k: usize| {
        let times = (1..6).map(|heuristic| if k % 6 == heuristic { k as f64 } else { -100.0 });
        features[k].iter().copied().chain(times).collect::<Vec<_>>()
    };
    let split = |k: usize| {
        let standardise = |column: usize| {
            let mean = features[..36].iter().map(|row| row[column]).sum::<f64>() / 36.0;
            let variance =
                features[..36].iter().map(|row| (row[column] - mean).powi(2)).sum::<f64>() / 35.0;
            (variance > 0.0)
                .then(|| ((features[k][column] - mean) / variance.sqrt() * 1e4).round() / 1e4)
        };
        let labels = [1, 2, 3, 4, 5, 0].map(|class| if k % 6 == class { 1.0 } else { -1.0 });
        (0..53).filter_map(standardise).chain(labels).collect::<Vec<_>>()
    };
    let directory = TempDir::new().unwrap();
    let write = |name: &str, rows: Vec<Vec<f64>>| {
        let line =
            |row: &Vec<f64>| row.iter().map(f64::to_string).collect::<Vec<_>>().join(",") + "\n";
        std::fs::write(directory.path().join(name), rows.iter().map(line).collect::<String>())
            .unwrap();
    };
    write("all-data-raw.csv", (0..72).map(raw).collect());
    write("train.csv", (0..36).map(split).collect());
    write("validation.csv", (36..54).map(split).collect());
    write("test.csv", (54..72).rev().map(split).collect());
    directory
}
