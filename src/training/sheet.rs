//! Models from a table of features and times that was made elsewhere.

use super::Error;
use crate::control::{Model, NamedStrategy, Policy};
use crate::learn::fit::{Learner, Sheet};
use crate::learn::{Margins, Selector};

/// What a model calls a solver, since its names are single words.
pub fn strategy_name(solver: &str) -> String {
    let word = solver.replace(|c: char| !c.is_ascii_graphic(), "_");
    if word.is_empty() { "_".into() } else { word }
}

/// Learns to pick one of the sheet's solvers. One that has the name of a `known` strategy stands
/// for it, and any other for E's defaults.
pub fn fit(
    sheet: &Sheet,
    learner: &Learner,
    known: &[NamedStrategy],
    seed: u64,
) -> Result<Model, Error> {
    let named = |solver: &String| {
        let name = strategy_name(solver);
        let namesake = known.iter().find(|known| known.name == name).cloned();
        namesake.unwrap_or(NamedStrategy { name, strategy: Default::default() })
    };
    let (rows, limit) = (sheet.runs.features().len(), sheet.runs.limit());
    let method = format!("a table of {rows} problems at {limit} s, seed {seed}, {learner:?}");
    let (strategies, policy) = (sheet.solvers.iter().map(named), learner.fit(&sheet.runs, seed)?);
    Ok(Model::new(
        strategies.collect(),
        super::provenance(&method),
        sheet.features.clone(),
        Policy::Pick(policy),
    ))
}

/// A model's margins for each row of a sheet, whose columns may be in another order.
pub fn margins(model: &Model, sheet: &Sheet) -> Result<Vec<Margins>, Error> {
    let places = |wanted: &[String], among: &[String]| {
        let place = |name: &String| {
            among.iter().position(|it| it == name).ok_or(Error::Unmatched(name.clone()))
        };
        wanted.iter().map(place).collect::<Result<Vec<_>, _>>()
    };
    let selector: &Selector = match &model.policy {
        Policy::Pick(selector) => selector,
        Policy::Portfolio(_) => return Err(Error::NoPick),
    };
    let strategies = Vec::from_iter(model.strategies.iter().map(|named| named.name.clone()));
    let solvers =
        places(&Vec::from_iter(sheet.solvers.iter().map(|it| strategy_name(it))), &strategies)?;
    let rows = sheet.runs.features().select_columns(&places(&model.features, &sheet.features)?);
    let margins = |row| {
        let all = selector.margins(row);
        Margins { solvers: solvers.iter().map(|&solver| all.solvers[solver]).collect(), ..all }
    };
    Ok(rows.rows().map(margins).collect())
}
