//! Stratified folds for cross-validation.

/// A partition of rows in which every fold has nearly the same number of each class.
#[derive(Clone, Debug)]
pub struct Folds {
    count: usize,
    fold_of: Vec<usize>,
}

impl Folds {
    /// Deals rows of the given classes into `count` folds: at least 2, but otherwise no more than there are rows.
    pub fn stratified<C: Ord>(classes: &[C], count: usize, seed: u64) -> Self {
        let count = count.min(classes.len()).max(2);
        let mut order: Vec<_> = (0..classes.len()).collect();
        fastrand::Rng::with_seed(seed).shuffle(&mut order);
        order.sort_by_key(|&row| &classes[row]);
        let mut fold_of = vec![0; classes.len()];
        for (position, row) in order.into_iter().enumerate() {
            fold_of[row] = position % count;
        }
        Self { count, fold_of }
    }

    /// The number of folds.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The rows outside a fold, to train on, and those in it, to test on.
    pub fn split(&self, fold: usize) -> (Vec<usize>, Vec<usize>) {
        (0..self.fold_of.len()).partition(|&row| self.fold_of[row] != fold)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folds_partition_the_rows_and_keep_the_proportions() {
        let classes: Vec<_> = (0..103).map(|row| row % 5 == 0).collect();
        let folds = Folds::stratified(&classes, 10, 1);
        let mut tested = Vec::new();
        for (train, test) in (0..folds.count()).map(|fold| folds.split(fold)) {
            assert!((10..=11).contains(&test.len()) && train.len() + test.len() == 103);
            assert!((2..=3).contains(&test.iter().filter(|&&row| classes[row]).count()));
            tested.extend(test);
        }
        tested.sort_unstable();
        assert!(tested.into_iter().eq(0..103));
        assert_eq!(folds.split(0), Folds::stratified(&classes, 10, 1).split(0));
        assert_ne!(folds.split(0), Folds::stratified(&classes, 10, 2).split(0));
    }
}
