//! E with learned control, for higher-order problems too.

fn main() {
    eprover_ml::Prover::default().run()
}
