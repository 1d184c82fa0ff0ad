//! Runs are stored under a strategy's text, and its name is a digest of that text.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::process::Command;

use eprover_ml::batch::{Programs, Prover};
use eprover_ml::control::{Model, Strategy};
use sha2::{Digest, Sha256};

use crate::support::prove;
use crate::{SCORER_NAME, get_fixture};

/// The magic number and the format version, which the checksum follows.
const PREFIX_LENGTH: usize = 12;

/// The names and texts of a model file's strategies, and the bytes after them.
fn split_model(bytes: &[u8]) -> (Vec<(String, String)>, &[u8]) {
    let body = &bytes[PREFIX_LENGTH + 32..];
    let decoded = bincode::serde::decode_from_slice(body, bincode::config::standard());
    decoded.map(|(strategies, length)| (strategies, &body[length..])).unwrap()
}

fn list_exported_strategies(export: &str) -> impl Iterator<Item = String> {
    let setups = export.lines().filter_map(|line| line.strip_prefix("setup\t"));
    let setups = setups.map(|line| Vec::from_iter(line.split('\t')));
    setups.filter(|fields| fields[2] != "-").map(|fields| fields[4].to_owned())
}

#[test]
fn every_stored_strategy_keeps_its_text() {
    let export = fs::read_to_string(get_fixture("runs.txt")).unwrap();
    let mut texts = BTreeSet::from_iter(list_exported_strategies(&export));
    let mut models = Vec::from(["pick.model", "portfolio.model"].map(get_fixture));
    for name in ["default", "higher-order", "paper"] {
        let stem = format!("{}/models/{name}", env!("CARGO_MANIFEST_DIR"));
        let output = Command::new("xz").args(["-dc", &format!("{stem}.runs.xz")]).output().unwrap();
        assert!(output.status.success(), "{name}");
        texts.extend(list_exported_strategies(str::from_utf8(&output.stdout).unwrap()));
        models.push(format!("{stem}.model").into());
    }
    for path in models {
        texts.extend(split_model(&fs::read(path).unwrap()).0.into_iter().map(|(_, text)| text));
    }
    assert!(texts.len() > 1000, "{}", texts.len());
    for text in texts {
        assert_eq!(text.parse::<Strategy>().unwrap().to_string(), text);
    }
}

/// The fixture's model, and its guided strategy with the scorer written out.
fn write_out_scorer() -> (Model, String) {
    let model = Model::open(get_fixture("portfolio.model")).unwrap();
    let text = model.strategies[1].strategy.to_string();
    let text = text.replace(SCORER_NAME, &model.scorers[SCORER_NAME]);
    (model, text)
}

#[test]
fn a_scorer_that_is_written_out_in_a_models_strategy_moves_to_its_scorers() {
    let (expected, text) = write_out_scorer();
    let mut model = Model { scorers: BTreeMap::new(), ..expected.clone() };
    let bytes = model.to_bytes();
    let (mut strategies, rest) = split_model(&bytes);
    strategies[1].1 = text.clone();
    let mut body = bincode::serde::encode_to_vec(strategies, bincode::config::standard()).unwrap();
    body.extend(rest);
    let file = [&bytes[..PREFIX_LENGTH], &Sha256::digest(&body), &body].concat();
    assert!(Model::from_bytes(&file).unwrap() == expected);

    model.strategies[1].strategy = text.parse().unwrap();
    assert!(model.to_bytes() == expected.to_bytes());
}

#[test]
fn a_scorer_selects_the_same_clauses_wherever_it_comes_from() {
    let (model, text) = write_out_scorer();
    let problem = fs::read_to_string(get_fixture("problems/walk.p")).unwrap();
    let search = |options: &[&str]| prove(&[options, &["--cpu-limit=60"]].concat(), &problem);
    let named = format!("--ml-strategy={}", model.strategies[1].strategy);
    let model_option = format!("--ml-model={}", get_fixture("portfolio.model").display());
    let expected = search(&[&named, &model_option]);
    assert_eq!(expected.status(), "Theorem");

    let scorer_option = format!("--ml-scorer={}", model.scorers[SCORER_NAME]);
    assert_eq!(search(&[&named, &scorer_option, "--ml-scorer=unused"]).stdout, expected.stdout);
    assert_eq!(search(&[&format!("--ml-strategy={text}")]).stdout, expected.stdout);
    assert_eq!(search(&[&named]).code, Some(5));
}

#[test]
fn a_batch_identifies_a_scorer_that_is_written_out_by_its_name() {
    let (model, text) = write_out_scorer();
    let programs =
        Programs { eprover: env!("CARGO_BIN_EXE_eprover").into(), ..Programs::default() };
    let prover = Prover::strategy_in(&programs, "s", &text.parse().unwrap(), &BTreeMap::new());
    assert_eq!(prover.unwrap().identity().text, model.strategies[1].strategy.to_string());
}
