//! Agreement with scikit-learn on fixed hyperparameters. `record.py` made the values.

use ndarray::{Array2, array};

use super::{SvmSetting, fit_gps, fit_svms, laplace};
use crate::{Kernel, Machines, Standardiser, Table};

#[derive(serde::Deserialize)]
struct Values {
    train: Vec<[f64; 3]>,
    labels: Vec<bool>,
    queries: Vec<[f64; 3]>,
    svm: [Vec<f64>; 4],
    latent_means: Vec<f64>,
    log_evidence: f64,
}

fn values() -> (Table, Values) {
    let values: Values = serde_json::from_str(include_str!("values.json")).unwrap();
    (Table::from_rows(3, &values.train), values)
}

fn assert_agrees(machines: &Machines, queries: &[[f64; 3]], expected: &[Vec<f64>], tolerance: f64) {
    for (machine, expected) in expected.iter().enumerate() {
        for (k, query) in queries.iter().enumerate() {
            let ours = machines.decision_values(query)[machine];
            assert!(
                (ours - expected[k]).abs() < tolerance,
                "machine {machine}: {ours} against {}",
                expected[k]
            );
        }
    }
}

#[test]
fn all_four_kernels_give_the_decision_values_of_svc() {
    let (train, values) = values();
    let kernels = [
        Kernel::Linear,
        Kernel::Polynomial { scale: 0.5, offset: 1.0, degree: 3 },
        Kernel::Sigmoid { scale: 0.05, offset: -0.5 },
        Kernel::Rbf { gamma: 0.5 },
    ];
    let tasks = kernels.map(|kernel| (&values.labels[..], SvmSetting { kernel, cost: 2.0 }));
    assert_agrees(&fit_svms(&train, &tasks).unwrap(), &values.queries, &values.svm, 1e-2);
}

#[test]
fn the_gaussian_process_gives_the_same_latent_means_and_evidence() {
    let (train, values) = values();
    let kernel = Kernel::Ard { variance: 4.0, relevance: vec![1.0, 0.5, 0.25] };
    let machines = fit_gps(&train, &[(&values.labels, kernel)]).unwrap();
    assert_agrees(&machines, &values.queries, &[values.latent_means], 1e-4);

    let rows = Standardiser::fit(&train).apply_all(&train).map(f64::from);
    let rows = Array2::from_shape_vec((rows.len(), 3), rows.cells().to_vec()).unwrap();
    let (log_evidence, _) =
        laplace::evidence(&rows, &values.labels, &array![2.0, 1.0, 0.5, 0.25].ln());
    assert!((log_evidence - values.log_evidence).abs() < 1e-4);
}
