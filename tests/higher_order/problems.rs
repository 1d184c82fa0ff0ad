//! Random THF problems whose axioms hold in a known standard model.

use fastrand::Rng;

use crate::terms::Type::{self, Arrow, Boolean, Individual};
use crate::terms::{
    CONNECTIVE, FUNCTION, QUANTIFIED_TYPES, RELATION, SET, Term, TermGenerator, WIDE_TYPES,
};

/// The types of constants that no variable has.
const CONSTANT_TYPES: [Type; 5] = [
    Arrow(&SET, &Arrow(&SET, &Boolean)),
    Arrow(&RELATION, &Boolean),
    Arrow(&RELATION, &SET),
    Arrow(&FUNCTION, &FUNCTION),
    Arrow(&CONNECTIVE, &Boolean),
];

/// `choose` maps the set {1} to 1, and the other three sets to 0.
const CHOICE_FUNCTION: u64 = 0b0100;

const CHOICE_AXIOMS: [&str; 2] = [
    "![P: $i > $o]: ((?[X: $i]: (P @ X)) => (P @ (choose @ P)))",
    "![P: $i > $o, X: $i]: ((P @ X) => (P @ (choose @ P)))",
];

struct ProblemGenerator {
    terms: TermGenerator,
    /// The model: a value for each constant in the scope of `terms`.
    values: Vec<u64>,
    statements: Vec<(&'static str, String)>,
}

/// Definitions and axioms that have a model, and a conjecture that is true or false in it. A true
/// one repeats an axiom.
pub fn generate_problem(seed: u64, is_theorem: bool) -> String {
    let mut generator = ProblemGenerator::new(seed);
    for index in 0..generator.terms.rng.usize(..3) {
        generator.define_new_constant(format!("d{index}"));
    }
    for _ in 0..generator.terms.rng.usize(..4) {
        generator.define_existing_constant();
    }
    generator.describe_model();
    let mut axiom = String::new();
    for _ in 0..generator.terms.rng.usize(1..6) {
        axiom = generator.generate_formula(true);
        generator.statements.push(("axiom", axiom.clone()));
    }
    let conjecture = if is_theorem { axiom } else { generator.generate_formula(false) };
    generator.statements.push(("conjecture", conjecture));
    generator.print()
}

impl ProblemGenerator {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let named = [("a", Individual), ("b", Individual), ("choose", Arrow(&SET, &Individual))];
        let mut scope = Vec::from_iter(named.map(|(name, of)| (name.to_owned(), of)));
        let mut values = vec![0, 1, CHOICE_FUNCTION];
        for (index, of) in QUANTIFIED_TYPES.into_iter().chain(CONSTANT_TYPES).enumerate() {
            // A small signature makes the axioms interact.
            if index == 0 || rng.u8(..3) == 0 {
                scope.push((format!("c{index}"), of));
                values.push(rng.u64(..of.count_values()));
            }
        }
        Self { terms: TermGenerator::new(rng, scope), values, statements: Vec::new() }
    }

    fn evaluate(&mut self, term: &Term) -> u64 {
        (term.evaluate)(&mut self.values)
    }

    fn define_new_constant(&mut self, name: String) {
        let types = [&QUANTIFIED_TYPES[..], &CONSTANT_TYPES, &WIDE_TYPES].concat();
        let of = self.terms.rng.choice(types).unwrap();
        let body = self.terms.generate_term(of, 3);
        let value = self.evaluate(&body);
        self.add_definition(&name, of, &body.text);
        self.terms.scope.push((name, of));
        self.values.push(value);
    }

    /// Such definitions may be recursive, form a cycle, or define a symbol again.
    fn define_existing_constant(&mut self) {
        let index = self.terms.rng.usize(..self.values.len());
        let (name, of) = self.terms.scope[index].clone();
        for _ in 0..16 {
            let body = self.terms.generate_term(of, 2);
            if self.evaluate(&body) == self.values[index] {
                return self.add_definition(&name, of, &body.text);
            }
        }
    }

    fn add_definition(&mut self, name: &str, of: Type, body: &str) {
        let text = match of {
            Arrow(from, to) if self.terms.rng.bool() => {
                let operator = if *to == Boolean { "<=>" } else { "=" };
                format!("![X: {from}]: (({name} @ X) {operator} ({body} @ X))")
            }
            _ => format!("{name} = {body}"),
        };
        self.statements.push(("definition", text));
    }

    /// The more that the axioms say about the model, the sooner a wrong clause is refuted.
    fn describe_model(&mut self) {
        let closure = "![X: $i]: ((X = a) | (X = b))";
        for axiom in ["a != b", closure, self.terms.rng.choice(CHOICE_AXIOMS).unwrap()] {
            if self.terms.rng.bool() {
                self.statements.push(("axiom", axiom.into()));
            }
        }
        for ((name, of), &value) in self.terms.scope.iter().zip(&self.values) {
            if self.terms.rng.bool() {
                let facts = tabulate(name, *of, value);
                self.statements.extend(facts.into_iter().map(|fact| ("axiom", fact)));
            }
        }
    }

    /// Prefers a universal formula that is true, since that has the most consequences.
    fn generate_formula(&mut self, expected_value: bool) -> String {
        fn generate_closure(terms: &mut TermGenerator, variable_count: u8, depth: u32) -> Term {
            let Some(remaining) = variable_count.checked_sub(1) else {
                return terms.generate_term(Boolean, depth);
            };
            let bound = terms.choose_bound_type();
            terms.generate_binder("!", bound, |it| generate_closure(it, remaining, depth), Boolean)
        }
        let (variable_count, depth) = (self.terms.rng.u8(..4), self.terms.rng.u32(2..5));
        let mut formula = generate_closure(&mut self.terms, variable_count, depth);
        for _ in 0..self.terms.rng.u8(..8) {
            if self.evaluate(&formula) == 0 {
                formula = generate_closure(&mut self.terms, variable_count, depth);
            }
        }
        match (self.evaluate(&formula) == 1) == expected_value {
            true => formula.text,
            false => format!("(~ {})", formula.text),
        }
    }

    fn print(&self) -> String {
        let constants = self.terms.scope.iter().map(|(name, of)| format!("{name}: {of}"));
        let wide =
            WIDE_TYPES.iter().enumerate().map(|(index, of)| format!("wide{index}: {of} > $o"));
        let declarations = constants.chain(wide).map(|text| ("type", text));
        let statements = declarations.chain(self.statements.iter().cloned()).enumerate();
        statements
            .map(|(index, (role, text))| format!("thf(s{index}, {role}, {text}).\n"))
            .collect()
    }
}

/// The ground facts that give `term` its `value`, if its arguments are individuals or Booleans.
fn tabulate(term: &str, of: Type, value: u64) -> Vec<String> {
    let get_names = |of| if of == Boolean { ["$false", "$true"] } else { ["a", "b"] };
    match of {
        Boolean | Individual => vec![format!("{term} = {}", get_names(of)[value as usize])],
        Arrow(Arrow(..), _) => Vec::new(),
        Arrow(from, to) => {
            let results = [value % to.count_values(), value / to.count_values()];
            let rows = get_names(*from).into_iter().zip(results);
            rows.flat_map(|(name, result)| tabulate(&format!("({term} @ {name})"), *to, result))
                .collect()
        }
    }
}
