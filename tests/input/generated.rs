//! Random closed formulas with Boolean terms, `$ite`, `$let` and `$distinct`, about a structure
//! that the axioms fix completely. Evaluating one tells whether it is a theorem.

use std::rc::Rc;

use crate::assert_status_after;
use crate::support::prove;

/// Both sorts have two elements, so a `bool` is a value of either: `a` is false and `b` is true.
const STRUCTURE: &str = "tff(t,type,s:$tType). tff(t,type,a:s). tff(t,type,b:s).
    tff(t,type,is_b:s>$o). tff(t,type,lift:$o>s). tff(t,type,neg:$o>$o).
    tff(two,axiom,![X:s]:(X=a|X=b)). tff(is_b,axiom,is_b(b) & ~is_b(a)).
    tff(lift,axiom,lift($false)=a & lift($true)=b). tff(neg,axiom,neg($false) & ~neg($true)).";

/// Names are few, so that binders often shadow each other.
const VARIABLES: [&str; 2] = ["X", "Y"];
const LOCALS: [&str; 2] = ["f", "g"];

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Bool,
    S,
}

impl Sort {
    fn name(self) -> &'static str {
        if self == Sort::Bool { "$o" } else { "s" }
    }
}

/// The values of `VARIABLES`, and the tables of the unary `LOCALS`.
#[derive(Clone, Copy, Default)]
struct Values {
    variables: [bool; 2],
    locals: [[bool; 2]; 2],
}

impl Values {
    fn with(mut self, variable: usize, value: bool) -> Self {
        self.variables[variable] = value;
        self
    }
}

/// The sorts of the names in scope; for a local, of its argument and its result.
#[derive(Clone, Copy, Default)]
struct Scope {
    variables: [Option<Sort>; 2],
    locals: [Option<(Sort, Sort)>; 2],
}

type Meaning = Rc<dyn Fn(Values) -> bool>;

struct Generator(fastrand::Rng);

impl Generator {
    fn below(&mut self, bound: usize) -> usize {
        self.0.usize(..bound)
    }

    fn sort(&mut self) -> Sort {
        [Sort::Bool, Sort::S][self.below(2)]
    }

    fn leaf(&mut self, sort: Sort, scope: Scope) -> (String, Meaning) {
        let in_scope: Vec<_> = (0..2).filter(|&v| scope.variables[v] == Some(sort)).collect();
        if !in_scope.is_empty() && self.below(4) > 0 {
            let v = in_scope[self.below(in_scope.len())];
            return (VARIABLES[v].into(), Rc::new(move |values| values.variables[v]));
        }
        let value = self.below(2);
        let names = if sort == Sort::Bool { ["$false", "$true"] } else { ["a", "b"] };
        (names[value].into(), Rc::new(move |_| value == 1))
    }

    fn term(&mut self, sort: Sort, scope: Scope, depth: usize) -> (String, Meaning) {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(sort, scope) };
        let (v, f, other) = (self.below(2), self.below(2), self.sort());
        let mut inner = scope;
        inner.variables[v] = Some(other);
        match (self.below(if sort == Sort::Bool { 12 } else { 6 }), scope.locals[f]) {
            (0, _) => {
                let (cond, c) = self.term(Sort::Bool, scope, depth);
                let (then, t) = self.term(sort, scope, depth);
                let (otherwise, e) = self.term(sort, scope, depth);
                let meaning = move |values| if c(values) { t(values) } else { e(values) };
                (format!("$ite({cond},{then},{otherwise})"), Rc::new(meaning))
            }
            (1, _) => {
                let result = self.sort();
                let (definition, d) = self.term(result, inner, depth);
                let mut extended = scope;
                extended.locals[f] = Some((other, result));
                let (body, b) = self.term(sort, extended, depth);
                let (name, from, to) = (LOCALS[f], other.name(), result.name());
                let text = format!(
                    "$let({name}:{from}>{to},{name}({}):={definition},{body})",
                    VARIABLES[v]
                );
                let meaning = move |mut values: Values| {
                    values.locals[f] = [false, true].map(|value| d(values.with(v, value)));
                    b(values)
                };
                (text, Rc::new(meaning))
            }
            (2..=4, Some((from, to))) if to == sort => {
                let (arg, x) = self.term(from, scope, depth);
                let meaning = move |values: Values| values.locals[f][usize::from(x(values))];
                (format!("{}({arg})", LOCALS[f]), Rc::new(meaning))
            }
            (2, _) => self.leaf(sort, scope),
            (3..=5, _) => {
                let (name, from) = match (sort, other) {
                    (Sort::S, _) => ("lift", Sort::Bool),
                    (Sort::Bool, Sort::S) => ("is_b", Sort::S),
                    (Sort::Bool, Sort::Bool) => ("neg", Sort::Bool),
                };
                let (arg, x) = self.term(from, scope, depth);
                (format!("{name}({arg})"), Rc::new(move |values| x(values) != (name == "neg")))
            }
            (6..=8, _) => {
                let (body, b) = self.term(Sort::Bool, inner, depth);
                let binder = ["!", "?"][f];
                let meaning = move |values: Values| {
                    let [no, yes] = [false, true].map(|value| b(values.with(v, value)));
                    if binder == "!" { no && yes } else { no || yes }
                };
                (format!("({binder}[{}:{}]:{body})", VARIABLES[v], other.name()), Rc::new(meaning))
            }
            _ => self.binary(other, scope, depth),
        }
    }

    /// A connective or comparison whose operands are of `sort`.
    fn binary(&mut self, sort: Sort, scope: Scope, depth: usize) -> (String, Meaning) {
        let (left, l) = self.term(sort, scope, depth);
        let (right, r) = self.term(sort, scope, depth);
        let (text, op): (_, fn(bool, bool) -> bool) =
            match self.below(if sort == Sort::Bool { 6 } else { 3 }) {
                0 => (format!("({left} = {right})"), |l, r| l == r),
                1 => (format!("({left} != {right})"), |l, r| l != r),
                2 => (format!("$distinct({left},{right})"), |l, r| l != r),
                3 => (format!("({left} & ~ {right})"), |l, r| l && !r),
                4 => (format!("({left} | {right})"), |l, r| l || r),
                _ => (format!("({left} <= {right})"), |l, r| l || !r),
            };
        (text, Rc::new(move |values| op(l(values), r(values))))
    }
}

/// A closed formula, and whether it holds in the structure.
fn formula(seed: u64) -> (String, bool) {
    let mut generator = Generator(fastrand::Rng::with_seed(seed));
    let (text, meaning) = generator.term(Sort::Bool, Scope::default(), 4);
    (text, meaning(Values::default()))
}

#[test]
fn true_formulas_are_proved() {
    for seed in 0..150 {
        let (formula, holds) = formula(seed);
        let sign = if holds { "" } else { "~" };
        assert_status_after(
            STRUCTURE,
            "Theorem",
            &[&format!("tff(g,conjecture,{sign}{formula}).")],
        );
    }
}

#[test]
fn false_formulas_are_not() {
    for seed in 0..150 {
        let (formula, holds) = formula(seed);
        let sign = if holds { "~" } else { "" };
        let problem = format!("{STRUCTURE} tff(g,conjecture,{sign}{formula}).");
        let run = prove(&["-s", "--processed-clauses-limit=100"], &problem);
        assert!(matches!(run.status(), "CounterSatisfiable" | "ResourceOut"), "{problem}");
    }
}
