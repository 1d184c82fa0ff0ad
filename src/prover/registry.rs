//! Weight functions, literal selections and features that are added by name.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use super::boundary::{guard, leak_c_string};
use super::{Clause, Exit, Literal, State, fail};

/// Orders one clause queue. E calls it for each clause that it queues.
pub trait WeightFunction: 'static {
    /// The lighter a clause, the sooner it is selected. NaN ends the prover with an error.
    fn weigh(&mut self, state: State<'_>, clause: Clause<'_>) -> f64;
}

type Maker = dyn FnMut(State<'_>, &[&str], e_sys::ClausePrioFun) -> Result<e_sys::WFCB_p, String>;
type Selection = dyn for<'e> FnMut(State<'e>, Clause<'e>) -> Option<Literal<'e>>;
type Feature = dyn FnMut(State<'_>) -> f64;

/// What hooks have added by name. A name that is taken is a panic.
pub struct Registry {
    weights: Vec<(&'static str, Box<Maker>)>,
    selections: Vec<(&'static str, Box<Selection>)>,
    features: Vec<(&'static str, Box<Feature>)>,
}

thread_local! {
    // Leaked for the same reason as the session.
    static REGISTRY: &'static RefCell<Registry> = Box::leak(Box::new(Registry::new().into()));
}

fn add<T>(table: &mut Vec<(&'static str, T)>, name: &'static str, is_stock: bool, entry: T) {
    assert!(!is_stock && table.iter().all(|it| it.0 != name), "the name {name} is taken");
    table.push((name, entry));
}

impl Registry {
    pub(super) fn new() -> Self {
        Self { weights: Vec::new(), selections: Vec::new(), features: Vec::new() }
    }

    /// Adds a weight function, which a heuristic names as `NAME(PRIORITY, ARGUMENT, ...)`, with
    /// one of E's priority functions first.
    ///
    /// `make` gets the other arguments, once for each queue and again after each switch, when the
    /// axioms and the ordering are final. Its error is a usage error.
    pub fn weight_function<W: WeightFunction>(
        &mut self,
        name: &'static str,
        mut make: impl FnMut(State<'_>, &[&str]) -> Result<W, String> + 'static,
    ) {
        unsafe extern "C" fn weigh<W: WeightFunction>(
            it: *mut c_void,
            raw: e_sys::Clause_p,
        ) -> f64 {
            // SAFETY: `it` is the box below, which only this queue uses. E passes a live clause.
            guard(|| unsafe {
                // The evaluations are only half written, so they are hidden meanwhile.
                let evaluations = std::mem::take(&mut (*raw).evaluations);
                let weight = (*it.cast::<W>()).weigh(State::current(), Clause::new(raw));
                (*raw).evaluations = evaluations;
                assert!(!weight.is_nan(), "a clause's weight is not a number");
                weight
            })
        }

        unsafe extern "C" fn free<W>(it: *mut c_void) {
            // SAFETY: E frees a queue once, and with it the box below.
            guard(|| drop(unsafe { Box::from_raw(it.cast::<W>()) }));
        }

        let maker = move |state: State<'_>, args: &[&str], priority| {
            let function = Box::into_raw(Box::new(make(state, args)?)).cast();
            // SAFETY: both callbacks take the data for a `W`.
            Ok(unsafe { e_sys::WFCBAlloc(Some(weigh::<W>), priority, Some(free::<W>), function) })
        };
        // SAFETY: it looks a C string up in a constant table.
        let is_stock = unsafe { e_sys::GetWeightFunParseFun(leak_c_string(name)) }.is_some();
        add(&mut self.weights, name, is_stock, Box::new(maker));
    }

    /// Adds a literal selection, for `selection_strategy=NAME` and `-W NAME`.
    ///
    /// It sees each given clause of two or more literals, with the maximal ones eligible, and
    /// returns the one literal to infer with, or none to keep those. To return a positive literal
    /// that is not the only maximal one gives up completeness.
    pub fn literal_selection(
        &mut self,
        name: &'static str,
        select: impl for<'e> FnMut(State<'e>, Clause<'e>) -> Option<Literal<'e>> + 'static,
    ) {
        // SAFETY: it looks a C string up in a constant table.
        let is_stock = unsafe { e_sys::GetLitSelFun(leak_c_string(name)) }.is_some();
        add(&mut self.selections, name, is_stock, Box::new(select));
    }

    /// Adds a feature, which is measured at checkpoints, traced, and offered to the model.
    pub fn feature(&mut self, name: &'static str, measure: impl FnMut(State<'_>) -> f64 + 'static) {
        add(&mut self.features, name, false, Box::new(measure));
    }

    /// # Safety
    /// This is the prover's thread, and E has not started.
    pub(super) unsafe fn install(self) {
        unsafe extern "C" fn make(
            index: c_int,
            priority: e_sys::ClausePrioFun,
            args: *mut c_char,
        ) -> e_sys::WFCB_p {
            // SAFETY: E passes a C string, and makes its queues after the search has begun.
            let (state, args) = unsafe { (State::current(), CStr::from_ptr(args)) };
            guard(|| {
                let args = args.to_string_lossy();
                let args: Vec<_> = args.split(',').skip(1).collect();
                REGISTRY.with(|registry| {
                    let (name, make) = &mut registry.borrow_mut().weights[index as usize];
                    make(state, &args, priority)
                        .unwrap_or_else(|error| fail(Exit::Usage, format!("{name}: {error}")))
                })
            })
        }

        fn names<T>(table: &[(&str, T)]) -> *mut *mut c_char {
            let names = table.iter().map(|entry| leak_c_string(entry.0)).chain([ptr::null_mut()]);
            names.collect::<Vec<_>>().leak().as_mut_ptr()
        }

        // SAFETY: the lists end in a null and are never freed.
        unsafe {
            e_sys::ProverHooks.weight_names = names(&self.weights);
            e_sys::ProverHooks.weight_function = Some(make);
            e_sys::ProverHooks.selection_names = names(&self.selections);
            e_sys::ProverHooks.selection = -1;
        }
        REGISTRY.with(|registry| registry.replace(self));
    }
}

impl State<'_> {
    /// Measures the features that hooks have added. Call it from a hook, not from what it added.
    pub fn added_features(self) -> Vec<(&'static str, f64)> {
        REGISTRY.with(|registry| {
            let features = &mut registry.borrow_mut().features;
            features.iter_mut().map(|(name, measure)| (*name, measure(self))).collect()
        })
    }
}

/// Runs the strategy's literal selection, if it is an added one.
///
/// E infers only with literals that are marked maximal, and never from one that is marked
/// selected. So a positive choice is passed off as the one maximal literal.
///
/// # Safety
/// `clause` is the given clause, and is in no index yet.
pub(super) unsafe fn select_literal<'e>(state: State<'e>, clause: Clause<'e>) {
    // SAFETY: the control is live, and only this thread uses E's globals.
    let (current, index) = unsafe {
        ((*state.control).heuristic_parms.selection_strategy, e_sys::ProverHooks.selection)
    };
    let by_hook = e_sys::SelectByHook as unsafe extern "C" fn(_, _);
    if clause.length() < 2 || !current.is_some_and(|it| ptr::fn_addr_eq(it, by_hook)) {
        return;
    }
    let choice = REGISTRY.with(|it| (it.borrow_mut().selections[index as usize].1)(state, clause));
    let Some(choice) = choice.filter(|literal| !literal.is_answer()) else { return };
    assert!(clause.literals().any(|it| it == choice), "a selected literal is of another clause");
    if choice.is_positive() && clause.literals().any(|it| it.is_eligible() != (it == choice)) {
        state.give_up_completeness();
    }
    let eligible = e_sys::EPIsMaximal | e_sys::EPIsStrictlyMaximal;
    let selected = if choice.is_positive() { 0 } else { e_sys::EPIsSelected };
    // SAFETY: no index depends on these marks yet.
    unsafe {
        clause.literals().for_each(|it| (*it.raw).properties &= !(eligible | e_sys::EPIsSelected));
        (*choice.raw).properties |= eligible | selected;
    }
}
