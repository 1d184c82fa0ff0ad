//! E with learned control.

fn main() {
    eprover_ml::Prover::default().run()
}
