//! The space of strategies: where the search for a portfolio starts, and how it moves.

use fastrand::Rng;

use super::scorers::OPEN;
use crate::heuristics;
use crate::strategy::{LEARNED_WEIGHT, Logic, QUEUES_KEY, Queue, Sampling, Strategy};
use crate::strategy::{Trigger, list_parameters};

/// The probe of a portfolio. It keeps every axiom and its calculus is complete, so it can decide
/// satisfiable problems. Its other settings are those that most of E's own strategies share.
const PROBE: &str = "to_weight_gen=invfreqrank to_prec_gen=invfreq to_const_weight=1 \
    selection_strategy=SelectMaxLComplexAvoidPosPred select_on_proc_only=true \
    pm_type=ParamodSim forward_context_sr=true forward_demod=1 presat_interreduction=true \
    er_varlit_destructive=true er_strong_destructive=true er_aggressive=true \
    delete_bad_limit=2000000000 heuristic_def=(\
    1.ConjectureRelativeSymbolWeight(SimulateSOS,0.5,100,100,100,100,1.5,1.5,1),\
    4.ConjectureRelativeSymbolWeight(ConstPrio,0.1,100,100,100,100,1.5,1.5,1.5),\
    1.FIFOWeight(PreferProcessed),\
    1.ConjectureRelativeSymbolWeight(PreferNonGoals,0.5,100,100,100,100,1.5,1.5,1),\
    4.Refinedweight(SimulateSOS,3,2,2,1.5,2))";

/// What the probe for higher-order problems has besides, as most of E's strategies for them do.
const HIGHER_ORDER_PROBE: &str = "neg_ext=all pos_ext=all ext_rules_max_depth=0 sine=Auto \
    eqdef_incrlimit=-9223372036854775808 selection_strategy=SelectMaxLComplexAvoidAppVar \
    select_on_proc_only=false";

/// Settings that are drawn together.
struct Dimension {
    /// The probability that a random strategy leaves the probe's values.
    probability: f64,
    logic: Logic,
    /// Whether it turns on one of our heuristics.
    is_extension: bool,
    /// For each key, the values to draw from.
    settings: Vec<(&'static str, &'static str)>,
}

/// The sampling distributions of the parameter table, those of our heuristics last. Axiom selection
/// and clause queues have a structure of their own, and are not among them.
fn list_dimensions() -> Vec<Dimension> {
    let samplings = list_parameters().flat_map(|row| row.samplings.iter().map(|it| (row.key, it)));
    let build_dimension = |(key, sampling): (&'static str, &Sampling)| {
        let (probability, logic, is_extension) = match sampling.trigger {
            Trigger::Probability(probability, logic) => (probability, logic, false),
            Trigger::Extension(probability) => (probability, Logic::FirstOrder, true),
            Trigger::With(_) => return None,
        };
        let dependents = samplings.clone().filter(|(_, it)| it.trigger == Trigger::With(key));
        let mut settings = vec![(key, sampling.values)];
        settings.extend(dependents.map(|(key, it)| (key, it.values)));
        Some(Dimension { probability, logic, is_extension, settings })
    };
    let mut dimensions = Vec::from_iter(samplings.clone().filter_map(build_dimension));
    dimensions.sort_by_key(|dimension| dimension.is_extension);
    dimensions
}

const SINE: &str = "sine";

/// Priorities that mean something on first-order problems.
const PRIORITIES: &str = "ConstPrio ConstPrio SimulateSOS SimulateSOS DeferSOS PreferGoals \
    PreferNonGoals PreferProcessed PreferGround PreferGroundGoals PreferUnits ByLiteralNumber \
    ByDerivationDepth ByCreationDate PreferHorn";

/// The first attempt of every portfolio.
pub fn probe() -> Strategy {
    PROBE.parse().expect("E knows these settings")
}

/// The first attempt of every portfolio for higher-order problems.
pub fn higher_order_probe() -> Strategy {
    format!("{PROBE} {HIGHER_ORDER_PROBE}").parse().expect("E knows these settings")
}

fn one_of<'a>(words: &'a str, rng: &mut Rng) -> &'a str {
    rng.choice(words.split_whitespace().collect::<Vec<_>>()).expect("the lists are not empty")
}

fn set(strategy: &mut Strategy, key: &str, value: &str) {
    strategy.set(key, value).expect("the space holds only valid settings");
}

/// Gives `key` the value that it has in `source`.
fn copy(strategy: &mut Strategy, key: &str, source: &Strategy) {
    match source.get(key) {
        Some(value) => set(strategy, key, value),
        None => strategy.reset(key),
    }
}

fn set_queues(strategy: &mut Strategy, queues: &[Queue]) {
    strategy.set_queues(queues).expect("the space holds only valid queues");
}

/// Makes strategies, and variants of them.
pub struct Space {
    probe: Strategy,
    predefined: Vec<Strategy>,
    dimensions: Vec<Dimension>,
    /// Whether there is a scorer for guided strategies to use.
    pub may_guide: bool,
}

impl Default for Space {
    /// The space for first-order problems.
    fn default() -> Self {
        Self::around(probe())
    }
}

impl Space {
    /// The space for the problems that `probe` is meant for.
    pub fn around(probe: Strategy) -> Self {
        let mut predefined = Vec::from_iter(Strategy::predefined().into_iter().map(|it| it.1));
        let mut dimensions = list_dimensions();
        if probe.is_higher_order() {
            predefined.retain(Strategy::is_higher_order);
            dimensions.retain(|dimension| dimension.logic != Logic::FirstOrder);
        }
        Self { probe, predefined, dimensions, may_guide: false }
    }

    /// A random strategy, which mostly has a scorer, and some of our heuristics if they apply.
    pub fn random(&self, rng: &mut Rng) -> Strategy {
        let strategy = if self.probe.is_higher_order() {
            let stock = self.stock(rng).clone();
            (0..rng.u8(..4)).fold(stock, |strategy, _| self.neighbour(&strategy, rng))
        } else if rng.f64() < 0.85 {
            self.extended(self.plain(rng), rng)
        } else {
            self.plain(rng)
        };
        if rng.f64() < 0.8 { self.guided(strategy, rng) } else { strategy }
    }

    /// A random strategy of E's options alone, or one of E's own with what matters to first-order
    /// problems.
    pub fn plain(&self, rng: &mut Rng) -> Strategy {
        let mut strategy = self.probe.clone();
        let stock = self.stock(rng);
        let dimensions = self.dimensions.iter().filter(|dimension| !dimension.is_extension);
        if rng.f64() < 0.15 {
            let keys = dimensions.flat_map(|dimension| &dimension.settings).map(|s| s.0);
            // Weights that depend on types are meant for higher-order problems.
            let usable = |key: &&str| !stock.get(key).is_some_and(|value| value.contains("type"));
            keys.filter(usable).for_each(|key| copy(&mut strategy, key, stock));
        } else {
            vary_by_chance(dimensions, &mut strategy, rng);
        }
        if rng.f64() < 0.75 {
            copy(&mut strategy, QUEUES_KEY, stock);
        }
        while rng.bool() {
            vary_queues(&mut strategy, self.stock(rng).get_queues(), rng);
        }
        if rng.f64() < 0.35 {
            vary_sine(&mut strategy, rng);
        }
        strategy
    }

    /// Turns on some of our heuristics.
    pub fn extended(&self, mut strategy: Strategy, rng: &mut Rng) -> Strategy {
        let dimensions = self.dimensions.iter().filter(|dimension| dimension.is_extension);
        vary_by_chance(dimensions, &mut strategy, rng);
        if let Some(queue) = rng.choice(our_queues()).filter(|_| rng.f64() < 0.15) {
            let mut own = strategy.get_queues();
            own.push(Queue { turns: rng.u32(1..=4), ..queue });
            set_queues(&mut strategy, &own);
        }
        strategy
    }

    /// Gives a scorer, if there is one, half of the selections or more.
    pub fn guided(&self, mut strategy: Strategy, rng: &mut Rng) -> Strategy {
        if !self.may_guide {
            return strategy;
        }
        let function = format!("{LEARNED_WEIGHT}(ConstPrio,{OPEN})");
        let mut own = strategy.get_queues();
        own.retain(|queue| queue.get_learned_arguments().is_none());
        // Few queues cost little, and the oldest clause first is all that fairness needs.
        let partner = rng.choice(own).filter(|_| rng.bool());
        let mut own = Vec::from_iter(partner.map(|queue| Queue { turns: rng.u32(2..=6), ..queue }));
        own.push(Queue { turns: 1, function: "FIFOWeight(PreferProcessed)".into() });
        let turns = rng.u32(7..=20);
        own.insert(0, Queue { turns, function });
        set_queues(&mut strategy, &own);
        strategy
    }

    /// A strategy that differs in one respect, mostly.
    pub fn neighbour(&self, strategy: &Strategy, rng: &mut Rng) -> Strategy {
        let mut neighbour = strategy.clone();
        while neighbour == *strategy {
            let dimension = &self.dimensions[rng.usize(..self.dimensions.len())];
            match rng.u8(..32) {
                0 => vary_sine(&mut neighbour, rng),
                1 | 2 if rng.u8(..4) == 0 => vary_queues(&mut neighbour, our_queues(), rng),
                1 | 2 => vary_queues(&mut neighbour, self.stock(rng).get_queues(), rng),
                3 => neighbour = self.guided(neighbour, rng),
                _ if rng.f64() < dimension.probability => dimension.vary(&mut neighbour, rng),
                _ => {}
            }
        }
        neighbour
    }

    /// The strategies that are one step closer to the probe.
    pub fn simplifications(&self, strategy: &Strategy) -> Vec<Strategy> {
        let groups =
            self.dimensions.iter().map(|d| d.settings.iter().map(|s| s.0).collect::<Vec<_>>());
        let plain = |keys: Vec<&str>| {
            let mut simpler = strategy.clone();
            keys.into_iter().for_each(|key| copy(&mut simpler, key, &self.probe));
            simpler
        };
        groups.chain([vec![SINE]]).map(plain).filter(|simpler| simpler != strategy).collect()
    }

    fn stock(&self, rng: &mut Rng) -> &Strategy {
        &self.predefined[rng.usize(..self.predefined.len())]
    }
}

fn our_queues() -> Vec<Queue> {
    heuristics::QUEUES.iter().map(|&it| Queue { turns: 1, function: it.into() }).collect()
}

/// Changes one queue, perhaps for one of those `offered`.
fn vary_queues(strategy: &mut Strategy, offered: Vec<Queue>, rng: &mut Rng) {
    let mut own = strategy.get_queues();
    let Some(borrowed) = rng.choice(offered) else { return };
    let at = rng.usize(..own.len().max(1));
    match rng.u8(..5) {
        _ if own.is_empty() => own.push(borrowed),
        0 if own.len() > 2 => drop(own.remove(at)),
        1 if own.len() < 7 => own.push(Queue { turns: rng.u32(1..=4), ..borrowed }),
        2 => own[at].turns = rng.u32(1..=8),
        3 => {
            let function = &mut own[at].function;
            if let (Some(open), Some(end)) = (function.find('('), function.find([',', ')'])) {
                function.replace_range(open + 1..end, one_of(PRIORITIES, rng));
            }
        }
        _ => own[at].function = borrowed.function,
    }
    set_queues(strategy, &own);
}

fn vary_by_chance<'d>(
    dimensions: impl Iterator<Item = &'d Dimension>,
    strategy: &mut Strategy,
    rng: &mut Rng,
) {
    for dimension in dimensions {
        if rng.f64() < dimension.probability {
            dimension.vary(strategy, rng);
        }
    }
}

impl Dimension {
    fn vary(&self, strategy: &mut Strategy, rng: &mut Rng) {
        self.settings.iter().for_each(|(key, values)| set(strategy, key, one_of(values, rng)));
    }
}

fn vary_sine(strategy: &mut Strategy, rng: &mut Rng) {
    let tolerance = one_of("1.0 1.2 1.5 1.5 2.0 3.0 3.0 5.0 5.0", rng);
    let depth = one_of("1 2 2 3 3 4 6 100", rng);
    let size = one_of("40 80 200 200 500 500 20000 20000", rng);
    set(strategy, SINE, &format!("GSinE(CountFormulas,hypos,{tolerance},,{depth},{size},1.0)"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_extended_strategy_has_our_heuristics() {
        let is_ours = |(key, value): (&str, &str)| {
            let mut names = heuristics::SELECTIONS.iter().chain(heuristics::QUEUES);
            key.contains('.') || names.any(|name| value.contains(name))
        };
        let (space, mut rng, mut extended) = (Space::default(), Rng::with_seed(1), 0);
        for _ in 0..200 {
            let plain = space.plain(&mut rng);
            assert!(!plain.settings().any(is_ours), "{plain}");
            extended += usize::from(space.extended(plain, &mut rng).settings().any(is_ours));
        }
        assert!(extended > 150, "{extended}");
    }

    #[test]
    fn higher_order_strategies_keep_the_rules_of_one_of_es_own() {
        let (space, mut rng) = (Space::around(higher_order_probe()), Rng::with_seed(2));
        let varied = space.dimensions.iter().flat_map(|it| &it.settings).map(|setting| setting.0);
        let varied = Vec::from_iter(varied.chain([SINE, QUEUES_KEY]));
        let rules = |strategy: &Strategy| {
            let mut rules = strategy.clone();
            varied.iter().for_each(|key| rules.reset(key));
            rules
        };
        let known = Vec::from_iter(space.predefined.iter().map(rules));
        for _ in 0..200 {
            let strategy = space.neighbour(&space.random(&mut rng), &mut rng);
            assert!(strategy.is_higher_order() && known.contains(&rules(&strategy)), "{strategy}");
        }
    }

    #[test]
    fn moves_change_a_strategy_and_simplifications_lead_back_to_the_probe() {
        let (space, mut rng) = (Space::default(), Rng::with_seed(3));
        for _ in 0..200 {
            let mut strategy = space.random(&mut rng);
            assert_ne!(space.neighbour(&strategy, &mut rng), strategy);
            while let Some(simpler) = space.simplifications(&strategy).pop() {
                strategy = simpler;
            }
            copy(&mut strategy, QUEUES_KEY, &probe());
            assert_eq!(strategy, probe());
        }
    }
}
