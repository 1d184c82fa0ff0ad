//! Table 3 of Sebag, "From first order logic to N^d: a data driven reformulation".

mod mutagenesis;

use std::path::Path;

use anyhow::{Result, ensure};
use eprover_ml_learn::distill::{Example, Pattern, Sampling};
use eprover_ml_learn::{Nearest, Table};
use rayon::prelude::*;

use super::Section;

const SPLITS: usize = 25;
const DIMENSIONS: [usize; 5] = [10, 30, 50, 70, 90];
/// The paper's accuracy and its deviation, for DISTILL and then UNDISTILL.
const PAPER: [[(f64, f64); 5]; 2] = [
    [(88.6, 4.8), (93.6, 5.0), (94.7, 3.7), (96.7, 4.3), (95.3, 2.4)],
    [(86.7, 6.9), (94.2, 3.8), (93.3, 3.8), (93.3, 5.3), (94.7, 2.6)],
];

/// The accuracy of the nearest neighbour on the mutagenesis data in `folder`, beside the paper's.
pub fn table(folder: &Path, seed: u64) -> Result<Section> {
    let compounds = mutagenesis::load(folder)?;
    let labels: Vec<_> = compounds.iter().map(|compound| compound.active).collect();
    let held_out = labels.len().div_ceil(10);
    let rarer = [false, true]
        .map(|class| labels.iter().filter(|&&label| label == class).count())
        .into_iter()
        .min();
    ensure!(
        rarer > Some(held_out),
        "{}: each class needs more than a tenth of the compounds",
        folder.display()
    );

    let splits = Split::draw(labels.len(), held_out, seed);
    let encodings = [false, true]
        .map(|with| Vec::from_iter(compounds.iter().map(|compound| compound.example(with))));

    let header = ["Method", "d", "Atoms and bonds", "With lumo, logp, ind1, inda", "Paper"];
    let mut section =
        Section::new("Table 3: accuracy of the nearest neighbour, in percent", &header);
    for ((method, supervised), paper) in
        [("DISTILL", true), ("UNDISTILL", false)].into_iter().zip(PAPER)
    {
        let results = encodings.each_ref().map(|examples| {
            let rows: Vec<_> = splits
                .par_iter()
                .map(|split| split.accuracies(examples, &labels, supervised))
                .collect();
            Table::from_rows(DIMENSIONS.len(), rows)
        });
        for (k, d) in DIMENSIONS.into_iter().enumerate() {
            let figures =
                results.iter().map(|table| mean_and_deviation(table.column(k))).chain([paper[k]]);
            let cells = figures.map(|(mean, deviation)| format!("{mean:.1} ± {deviation:.1}"));
            section.row(method, std::iter::once(d.to_string()).chain(cells));
        }
    }
    section.note(format!(
        "Mean and standard deviation of {SPLITS} random splits, each testing {held_out} of {} compounds; seed {seed}.",
        labels.len()
    ));
    let Sampling { building, counting } = Sampling::PAPER;
    section.note(format!("Patterns come from the training part. L = {building}, K = {counting}; alignments keep atom types."));
    Ok(section)
}

struct Split {
    train: Vec<usize>,
    test: Vec<usize>,
    seed: u64,
}

impl Split {
    /// Random splits that hold out each example about equally often. Independent ones would make the mean depend on
    /// how often the hard examples happen to be drawn.
    fn draw(examples: usize, held_out: usize, seed: u64) -> Vec<Self> {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut tested = vec![0; examples];
        let split = |_| {
            let mut train: Vec<_> = (0..examples).collect();
            rng.shuffle(&mut train);
            train.sort_by_key(|&k| tested[k]);
            let test: Vec<_> = train.drain(..held_out).collect();
            test.iter().for_each(|&k| tested[k] += 1);
            Self { train, test, seed: rng.u64(..) }
        };
        (0..SPLITS).map(split).collect()
    }

    /// For each dimension `d`, the percentage right with the first `d` patterns.
    fn accuracies(&self, examples: &[Example], labels: &[bool], supervised: bool) -> [f64; 5] {
        let class = |k: usize| if supervised { usize::from(labels[k]) } else { k };
        let sources: Vec<_> = self.train.iter().map(|&k| (&examples[k], class(k))).collect();
        let patterns =
            Pattern::sample(&sources, DIMENSIONS[DIMENSIONS.len() - 1], Sampling::PAPER, self.seed);
        let vector = |example| {
            Vec::from_iter(patterns.iter().map(|pattern| f32::from(pattern.count(example))))
        };
        let vectors = Table::from_rows(patterns.len(), examples.iter().map(vector));
        DIMENSIONS.map(|d| {
            let vectors = vectors.select_columns(&Vec::from_iter(0..d));
            let nearest = Nearest::new(&vectors.select_rows(&self.train), 1);
            let is_right = |&&k: &&usize| {
                labels[self.train[nearest.neighbours(vectors.row(k))[0].row]] == labels[k]
            };
            100.0 * self.test.iter().filter(is_right).count() as f64 / self.test.len() as f64
        })
    }
}

fn mean_and_deviation(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, (values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt())
}
