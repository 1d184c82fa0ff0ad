//! Limited-memory BFGS, for the few dozen hyperparameters of a Gaussian process.

use std::collections::VecDeque;

use ndarray::Array1;

const MEMORY: usize = 10;
/// No coordinate moves further in one step; they are logarithms.
const MAX_STEP: f64 = 2.0;

/// Climbs from `start` with at most `evaluations` calls of `objective`, which gives a value and its gradient.
pub(super) fn maximise(
    start: Array1<f64>,
    evaluations: usize,
    mut objective: impl FnMut(&Array1<f64>) -> (f64, Array1<f64>),
) -> Array1<f64> {
    let mut x = start;
    let (mut value, mut gradient) = objective(&x);
    let mut history = VecDeque::new();
    let mut step = direction(&gradient, &history);
    for _ in 1..evaluations {
        let promise = step.dot(&gradient);
        if promise < 1e-9 * (1.0 + value.abs()) {
            break;
        }
        let (next_value, next_gradient) = objective(&(&x + &step));
        // Armijo's condition, which NaN fails.
        if next_value >= value + 1e-4 * promise {
            let fall = &gradient - &next_gradient;
            x += &step;
            if step.dot(&fall) > 0.0 {
                history.push_front((step, fall));
                history.truncate(MEMORY);
            }
            (value, gradient) = (next_value, next_gradient);
            step = direction(&gradient, &history);
        } else {
            step *= 0.3;
        }
    }
    x
}

/// The two-loop recursion over steps and the falls of the gradient along them, the newest first.
fn direction(
    gradient: &Array1<f64>,
    history: &VecDeque<(Array1<f64>, Array1<f64>)>,
) -> Array1<f64> {
    let mut direction = gradient.clone();
    let mut shares = Vec::new();
    for (step, fall) in history {
        let share = step.dot(&direction) / step.dot(fall);
        direction.scaled_add(-share, fall);
        shares.push(share);
    }
    direction *= history.front().map_or(1.0, |(step, fall)| step.dot(fall) / fall.dot(fall));
    for ((step, fall), share) in history.iter().zip(shares).rev() {
        let correction = share - fall.dot(&direction) / step.dot(fall);
        direction.scaled_add(correction, step);
    }
    let longest = direction.fold(MAX_STEP, |longest, x| longest.max(x.abs()));
    direction * (MAX_STEP / longest)
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    #[test]
    fn it_finds_the_top_of_a_narrow_ridge() {
        let (top, steepness) = (array![3.0, -2.0, 0.5], array![1.0, 100.0, 1000.0]);
        let found = super::maximise(array![0.0, 0.0, 0.0], 40, |x| {
            let gradient = (&top - x) * &steepness;
            (0.5 * gradient.dot(&(x - &top)), gradient)
        });
        assert!((found - top).iter().all(|error| error.abs() < 1e-3));
    }
}
