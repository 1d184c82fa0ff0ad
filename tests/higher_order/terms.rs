//! Random THF terms, each with its value in a standard model with two individuals.

use fastrand::Rng;

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Boolean,
    Individual,
    Arrow(&'static Type, &'static Type),
}

use Type::{Arrow, Boolean, Individual};

pub const SET: Type = Arrow(&Individual, &Boolean);
pub const RELATION: Type = Arrow(&Individual, &SET);
pub const FUNCTION: Type = Arrow(&Individual, &Individual);
pub const CONNECTIVE: Type = Arrow(&Boolean, &Boolean);

/// Types with at most 16 values, so that a quantifier can enumerate them. Repeats add weight.
pub const QUANTIFIED_TYPES: [Type; 12] = [
    Boolean,
    Boolean,
    Individual,
    Individual,
    SET,
    FUNCTION,
    CONNECTIVE,
    RELATION,
    Arrow(&Boolean, &Individual),
    Arrow(&Boolean, &CONNECTIVE),
    Arrow(&Individual, &FUNCTION),
    Arrow(&SET, &Boolean),
];

/// Types with at most 2^32 values, for abstractions with long prefixes.
pub const WIDE_TYPES: [Type; 5] = [
    Arrow(&Boolean, &RELATION),
    Arrow(&Individual, &Arrow(&Individual, &FUNCTION)),
    Arrow(&SET, &Arrow(&Boolean, &SET)),
    Arrow(&FUNCTION, &Arrow(&Boolean, &FUNCTION)),
    Arrow(&Boolean, &Arrow(&Boolean, &Arrow(&Boolean, &RELATION))),
];

impl Type {
    /// Values are the numbers below this. A function's digits are its results.
    pub fn count_values(self) -> u64 {
        match self {
            Arrow(from, to) => to.count_values().pow(from.count_values() as u32),
            _ => 2,
        }
    }

    fn can_return(self, result: Self) -> bool {
        self == result || matches!(self, Arrow(_, to) if to.can_return(result))
    }
}

impl std::fmt::Display for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Boolean => write!(f, "$o"),
            Individual => write!(f, "$i"),
            Arrow(from, to) => write!(f, "({from} > {to})"),
        }
    }
}

/// From the values of the symbols in scope to the value of a term.
pub type Evaluator = Box<dyn Fn(&mut Vec<u64>) -> u64>;

pub struct Term {
    pub text: String,
    pub evaluate: Evaluator,
}

fn build_term(text: String, evaluate: impl Fn(&mut Vec<u64>) -> u64 + 'static) -> Term {
    Term { text, evaluate: Box::new(evaluate) }
}

fn evaluate_with(body: &Evaluator, values: &mut Vec<u64>, value: u64) -> u64 {
    values.push(value);
    let result = body(values);
    values.pop();
    result
}

pub struct TermGenerator {
    pub rng: Rng,
    /// The constants, and then the bound variables.
    pub scope: Vec<(String, Type)>,
    /// How often the current term is evaluated for one value of its formula.
    evaluation_count: u64,
}

impl TermGenerator {
    pub fn new(rng: Rng, scope: Vec<(String, Type)>) -> Self {
        Self { rng, scope, evaluation_count: 1 }
    }

    pub fn generate_term(&mut self, of: Type, depth: u32) -> Term {
        let lower = depth.saturating_sub(1);
        match (of, if depth == 0 { u8::MAX } else { self.rng.u8(..32) }) {
            (_, 0) => self.generate_conditional(of, lower),
            (_, 1..3) => self.generate_redex(of, lower),
            (_, 3) if self.rng.bool() => self.generate_let(of, lower),
            (Arrow(from, to), 4..26) => {
                // A prefix of abstractions counts as one level, so that it can be long.
                let depth = if matches!(to, Arrow(..)) { depth } else { lower };
                self.generate_binder("^", *from, |it| it.generate_term(*to, depth), *to)
            }
            (Boolean, 4..10) => {
                let quantifier = self.rng.choice(["!", "!", "?"]).unwrap();
                let bound = self.choose_bound_type();
                self.generate_binder(quantifier, bound, |it| it.generate_term(of, lower), of)
            }
            (Boolean, 10..19) => self.generate_connective(lower),
            (Boolean, 19) => {
                let Term { text, evaluate } = self.generate_term(of, lower);
                build_term(format!("(~ {text})"), move |it| 1 - evaluate(it))
            }
            (Boolean, 20..23) => self.generate_observation(lower),
            _ => self.generate_application(of, depth),
        }
    }

    /// Deep formulas get small types, which bounds the time of an evaluation.
    pub fn choose_bound_type(&mut self) -> Type {
        let choices = if self.evaluation_count > 128 { 4 } else { QUANTIFIED_TYPES.len() };
        QUANTIFIED_TYPES[self.rng.usize(..choices)]
    }

    /// Few names, so that binders often shadow each other.
    fn choose_name(&mut self) -> String {
        self.rng.choice(["X", "X", "Y", "Y", "Z", "U", "V"]).unwrap().into()
    }

    fn generate_conditional(&mut self, of: Type, depth: u32) -> Term {
        let [a, b, c] = [Boolean, of, of].map(|part| self.generate_term(part, depth));
        let text = format!("$ite({}, {}, {})", a.text, b.text, c.text);
        build_term(text, move |it| (if (a.evaluate)(it) == 1 { &b } else { &c }.evaluate)(it))
    }

    fn generate_definition(&mut self, name: &str, types: [Type; 2], depth: u32) -> [Term; 2] {
        let value = self.generate_term(types[0], depth);
        self.scope.push((name.into(), types[0]));
        let body = self.generate_term(types[1], depth);
        self.scope.pop();
        [value, body]
    }

    fn generate_redex(&mut self, of: Type, depth: u32) -> Term {
        let (name, bound) = (self.choose_name(), self.rng.choice(QUANTIFIED_TYPES).unwrap());
        let [value, body] = self.generate_definition(&name, [bound, of], depth);
        substitute(format!("((^[{name}: {bound}]: {}) @ {})", body.text, value.text), value, body)
    }

    fn generate_let(&mut self, of: Type, depth: u32) -> Term {
        let bound = self.rng.choice([Boolean, Individual]).unwrap();
        let [value, body] = self.generate_definition("x", [bound, of], depth);
        substitute(format!("$let(x: {bound}, x := {}, {})", value.text, body.text), value, body)
    }

    fn generate_connective(&mut self, depth: u32) -> Term {
        let operators = ["&", "|", "|", "=>", "<=", "~&", "~|", "<=>", "<~>", "=", "=", "=", "!="];
        let operator = self.rng.choice(operators).unwrap();
        let sides = match (operator, self.rng.u8(..8)) {
            ("=" | "!=", 0) => self.rng.choice(WIDE_TYPES).unwrap(),
            ("=" | "!=", _) => self.rng.choice(QUANTIFIED_TYPES).unwrap(),
            _ => Boolean,
        };
        let [left, right] = [(); 2].map(|()| self.generate_term(sides, depth));
        let holds: fn(u64, u64) -> bool = match operator {
            "&" => |a, b| a & b == 1,
            "|" => |a, b| a | b == 1,
            "=>" => |a, b| a <= b,
            "<=" => |a, b| a >= b,
            "~&" => |a, b| a & b == 0,
            "~|" => |a, b| a | b == 0,
            "<=>" | "=" => |a, b| a == b,
            _ => |a, b| a != b,
        };
        let text = format!("({} {operator} {})", left.text, right.text);
        build_term(text, move |it| holds((left.evaluate)(it), (right.evaluate)(it)).into())
    }

    /// A predicate on a wide type has too many values for a table, so a hash defines `wideN`.
    fn generate_observation(&mut self, depth: u32) -> Term {
        let index = self.rng.usize(..WIDE_TYPES.len());
        let Term { text, evaluate } = self.generate_term(WIDE_TYPES[index], depth);
        let text = format!("(wide{index} @ {text})");
        build_term(text, move |it| Rng::with_seed(evaluate(it)).u64(..2))
    }

    pub fn generate_binder(
        &mut self,
        binder: &str,
        bound: Type,
        generate_body: impl FnOnce(&mut Self) -> Term,
        body_type: Type,
    ) -> Term {
        let (name, value_count) = (self.choose_name(), bound.count_values());
        self.scope.push((name.clone(), bound));
        self.evaluation_count *= value_count;
        let Term { text, evaluate } = generate_body(self);
        self.evaluation_count /= value_count;
        self.scope.pop();
        // Unused variables raise the de Bruijn indices of the others, and cost the oracle nothing.
        let unused_count =
            if binder != "^" && self.rng.u8(..8) == 0 { self.rng.u8(..40) } else { 0 };
        let unused = String::from_iter((0..unused_count).map(|index| format!(", W{index}: $i")));
        let combine: fn(u64, u64, u64) -> u64 = match binder {
            "!" => |all, next, _| all & next,
            "?" => |any, next, _| any | next,
            _ => |digits, next, base| digits * base + next,
        };
        let (start, base) = (u64::from(binder == "!"), body_type.count_values());
        build_term(format!("({binder}[{name}: {bound}{unused}]: {text})"), move |values| {
            let results = (0..value_count).rev().map(|it| evaluate_with(&evaluate, values, it));
            results.fold(start, |total, next| combine(total, next, base))
        })
    }

    fn generate_application(&mut self, of: Type, depth: u32) -> Term {
        if of == Boolean && self.rng.u8(..12) == 0 {
            let value = self.rng.bool();
            return build_term(format!("${value}"), move |_| value.into());
        }
        let is_candidate = |&index: &usize| {
            let (name, head_type) = &self.scope[index];
            let is_shadowed = self.scope[index + 1..].iter().any(|(other, _)| other == name);
            !is_shadowed && if depth == 0 { *head_type == of } else { head_type.can_return(of) }
        };
        let heads = Vec::from_iter((0..self.scope.len()).filter(is_candidate));
        if let (true, Arrow(from, to)) = (heads.is_empty(), of) {
            return self.generate_binder("^", *from, |it| it.generate_term(*to, depth), *to);
        }
        // Half of the heads are among the innermost symbols, which are the bound variables.
        let first = if self.rng.bool() { heads.len().saturating_sub(3) } else { 0 };
        let head = heads[self.rng.usize(first..heads.len())];
        let (name, mut current) = self.scope[head].clone();
        let mut term = build_term(name, move |values| values[head]);
        while let (Arrow(from, to), true) = (current, current != of) {
            let argument_depth = if self.rng.bool() { depth - 1 } else { 0 };
            let argument = self.generate_term(*from, argument_depth);
            let base = to.count_values();
            term = build_term(format!("({} @ {})", term.text, argument.text), move |it| {
                (term.evaluate)(it) / base.pow((argument.evaluate)(it) as u32) % base
            });
            current = *to;
        }
        term
    }
}

fn substitute(text: String, value: Term, body: Term) -> Term {
    build_term(text, move |values| {
        let value = (value.evaluate)(values);
        evaluate_with(&body.evaluate, values, value)
    })
}
