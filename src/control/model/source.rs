//! The model of one run. Many problems end before the checkpoint, so an embedded model is not
//! decoded until it is needed; a file is checked at once.

use std::ffi::OsStr;

use once_cell::unsync::OnceCell;

use super::{DEFAULT, HEADER_BYTES, HIGHER_ORDER, Model, ModelError, NamedStrategy};
use super::{decode, embedded};

pub struct Source {
    asked_for: LazyModel,
    /// What takes its place, if it is for another logic than the problem's.
    substitute: OnceCell<LazyModel>,
}

struct LazyModel {
    embedded_body: &'static [u8],
    model: OnceCell<Model>,
}

impl LazyModel {
    fn embedded(bytes: &'static [u8]) -> Self {
        Self { embedded_body: &bytes[HEADER_BYTES..], model: OnceCell::new() }
    }
}

impl Source {
    pub fn open(name: &OsStr) -> Result<Self, ModelError> {
        let asked_for = match embedded(name) {
            Some(bytes) => LazyModel::embedded(bytes),
            None => LazyModel { embedded_body: &[], model: Model::read(name.as_ref())?.into() },
        };
        Ok(Self { asked_for, substitute: OnceCell::new() })
    }

    /// Turns to the embedded model for a problem's logic, unless this one is for it. A client such
    /// as Sledgehammer sends problems of both under one setting.
    pub fn suit(&self, is_higher_order: bool) {
        if self.strategy(0).strategy.is_higher_order() != is_higher_order {
            let bytes = if is_higher_order { HIGHER_ORDER } else { DEFAULT };
            self.substitute.get_or_init(|| LazyModel::embedded(bytes));
        }
    }

    fn in_use(&self) -> &LazyModel {
        self.substitute.get().unwrap_or(&self.asked_for)
    }

    pub fn model(&self) -> &Model {
        let LazyModel { embedded_body, model } = self.in_use();
        model.get_or_init(|| decode(embedded_body).expect("the embedded models are tested"))
    }

    /// One of the model's strategies; for the probe, without decoding the rest.
    pub fn strategy(&self, index: usize) -> NamedStrategy {
        let LazyModel { embedded_body, model } = self.in_use();
        if index > 0 || model.get().is_some() {
            return self.model().strategies[index].clone();
        }
        decode::<(u64, NamedStrategy)>(embedded_body).expect("the embedded models are tested").1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_gives_way_only_on_problems_of_the_other_logic() {
        for (name, is_higher_order, expected) in [
            ("paper", false, "paper"),
            ("paper", true, "higher-order"),
            ("default", true, "higher-order"),
            ("higher-order", true, "higher-order"),
            ("higher-order", false, "default"),
        ] {
            let source = Source::open(name.as_ref()).unwrap();
            source.suit(is_higher_order);
            assert!(*source.model() == Model::open(expected).unwrap(), "{name}");
        }
    }
}
