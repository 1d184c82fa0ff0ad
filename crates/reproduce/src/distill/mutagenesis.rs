//! The mutagenesis data of Srinivasan, Muggleton, Sternberg and King, from its Prolog facts.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use eprover_ml_learn::distill::{Example, Value};

use crate::read_text;

/// The four numbers that describe a whole molecule; each has a file of its name.
const PROPERTIES: [&str; 4] = ["lumo", "logp", "ind1", "inda"];

/// A labelled molecule.
#[derive(Default)]
pub(super) struct Compound {
    pub active: bool,
    /// The type and partial charge of each atom. The type implies the element.
    atoms: Vec<(u32, f32)>,
    bonds: Vec<(usize, usize, u32)>,
    properties: [Option<f32>; 4],
}

impl Compound {
    /// Atoms are nodes, sorted by type, and bonds are links. Each atom can carry the molecule's properties too.
    pub fn example(&self, with_properties: bool) -> Example {
        let mut example = Example::default();
        let properties = self
            .properties
            .iter()
            .flatten()
            .filter(|_| with_properties)
            .map(|&x| Value::Numeric(x));
        for &(kind, charge) in &self.atoms {
            let own = [Value::Nominal(kind), Value::Numeric(charge)];
            example.add_node(kind, own.into_iter().chain(properties.clone()).collect());
        }
        for &(a, b, kind) in &self.bonds {
            example.add_link(a, b, kind);
            example.add_link(b, a, kind);
        }
        example
    }
}

/// Calls `visit` with the words of each fact, one to a line: `atm(d1,d1_1,c,22,-0.1).` has six.
fn for_each_fact(
    folder: &Path,
    name: &str,
    mut visit: impl FnMut(&[&str]) -> Result<()>,
) -> Result<()> {
    let path = folder.join(format!("{name}.pl"));
    for (index, line) in read_text(&path)?.lines().enumerate() {
        let fact = line
            .split('%')
            .next()
            .unwrap_or_default()
            .trim()
            .trim_end_matches('.')
            .replace(":-[]", "");
        let words: Vec<_> =
            fact.split(['(', ')', ',']).map(str::trim).filter(|word| !word.is_empty()).collect();
        let words = words.strip_prefix(&["background"]).unwrap_or(&words);
        if !words.is_empty() {
            visit(words).with_context(|| format!("{}, line {}", path.display(), index + 1))?;
        }
    }
    Ok(())
}

fn number(word: &str) -> Result<f32> {
    word.parse()
        .ok()
        .filter(|x: &f32| x.is_finite())
        .with_context(|| format!("`{word}` is not a number"))
}

/// The compounds of `examples.pl`, in its order. Facts about other compounds are skipped.
pub(super) fn load(folder: &Path) -> Result<Vec<Compound>> {
    let (mut compounds, mut index) = (Vec::new(), HashMap::new());
    for_each_fact(folder, "examples", |words| {
        let ["example", "active", name, label @ ("1" | "-1"), ..] = *words else {
            bail!("expected example(active(Compound), 1 or -1, Fold)");
        };
        ensure!(index.insert(name.to_owned(), compounds.len()).is_none(), "{name} is listed twice");
        compounds.push(Compound { active: label == "1", ..Compound::default() });
        Ok(())
    })?;

    let mut atoms = HashMap::new();
    for_each_fact(folder, "atom_bond", |words| {
        let Some(&k) = words.get(1).and_then(|&name| index.get(name)) else { return Ok(()) };
        let compound = &mut compounds[k];
        match *words {
            ["atm", _, atom, _, kind, charge] => {
                atoms.insert((k, atom.to_owned()), compound.atoms.len());
                compound.atoms.push((kind.parse()?, number(charge)?));
            }
            ["bond", _, a, b, kind] => {
                let find = |atom: &str| {
                    atoms
                        .get(&(k, atom.to_owned()))
                        .with_context(|| format!("no atom {atom} so far"))
                };
                compound.bonds.push((*find(a)?, *find(b)?, kind.parse()?));
            }
            _ => bail!(
                "expected atm(Compound, Atom, Element, Type, Charge) or bond(Compound, Atom, Atom, Type)"
            ),
        }
        Ok(())
    })?;

    for (slot, property) in PROPERTIES.into_iter().enumerate() {
        for_each_fact(folder, property, |words| {
            let [_, name, value] = *words else { bail!("expected {property}(Compound, Number)") };
            if let Some(&k) = index.get(name) {
                compounds[k].properties[slot] = Some(number(value)?);
            }
            Ok(())
        })?;
    }
    let incomplete =
        |k: usize| compounds[k].atoms.is_empty() || compounds[k].properties.contains(&None);
    if let Some(name) = index.iter().filter(|&(_, &k)| incomplete(k)).map(|(name, _)| name).min() {
        bail!("{}: {name} lacks atoms, or one of {}", folder.display(), PROPERTIES.join(", "));
    }
    Ok(compounds)
}
