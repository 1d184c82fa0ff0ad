//! Seeded problems. Nothing here knows their statuses: those come from the checker's oracle.

// Each test binary uses its own part of this module.
#![allow(dead_code)]

use std::ops::RangeInclusive;

use fastrand::Rng;

pub type Family = fn(&mut Rng) -> String;

/// A few formulas each, which between them use the whole input language.
pub const SMALL: [Family; 9] = [
    |rng| Language::new(rng, &[]).clauses(),
    |rng| Language::new(rng, &[Equality]).clauses(),
    |rng| Language::new(rng, &[]).formulas(),
    |rng| Language::new(rng, &[Equality, Objects]).formulas(),
    |rng| Language::new(rng, &[Equality, Sorts]).formulas(),
    |rng| Language::new(rng, &[Equality, Sorts, Booleans]).formulas(),
    |rng| Language::new(rng, &[Equality, Sorts, Booleans, Conditionals]).formulas(),
    |rng| Language::new(rng, &[Equality, Sorts, Lists]).formulas(),
    associative_commutative,
];

/// Problems that mostly take hundreds of given clauses, and are satisfiable about half the time.
pub const LONG: [Family; 5] = [reachability, congruence, ground_clauses, colouring, group_words];

fn pick<T: Clone>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())].clone()
}

fn some<T>(
    rng: &mut Rng,
    count: RangeInclusive<usize>,
    mut make: impl FnMut(&mut Rng) -> T,
) -> Vec<T> {
    (0..rng.usize(count)).map(|_| make(rng)).collect()
}

/// The clauses as a problem, of which the last is the goal.
fn cnf(clauses: &[String]) -> String {
    let role = |index| if index == clauses.len() { "negated_conjecture" } else { "axiom" };
    let annotate = |(clause, index)| format!("cnf(c{index}, {}, {clause}).\n", role(index));
    clauses.iter().zip(1..).map(annotate).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Feature {
    Equality,
    /// Distinct objects and numerals.
    Objects,
    /// TFF, with variables that have no type among those that have.
    Sorts,
    /// Formulas as arguments, and variables that stand for them.
    Booleans,
    /// `$ite` and `$let`.
    Conditionals,
    /// `$distinct`, and more than one conjecture.
    Lists,
}
use Feature::*;

/// A name, the sorts of its arguments, and the sort of its result.
type Symbol = (&'static str, &'static [&'static str], &'static str);

const UNTYPED: [Symbol; 9] = [
    ("a", &[], "$i"),
    ("b", &[], "$i"),
    ("c", &[], "$i"),
    ("f", &["$i"], "$i"),
    ("g", &["$i", "$i"], "$i"),
    ("o", &[], "$o"),
    ("p", &["$i"], "$o"),
    ("q", &["$i"], "$o"),
    ("r", &["$i", "$i"], "$o"),
];
const TYPED: [Symbol; 9] = [
    ("s1", &[], "s"),
    ("s2", &[], "s"),
    ("t1", &[], "t"),
    ("t2", &[], "t"),
    ("st", &["s"], "t"),
    ("tis", &["t", "$i"], "s"),
    ("ps", &["s"], "$o"),
    ("pt", &["t"], "$o"),
    ("rst", &["s", "t"], "$o"),
];
const BOOLEAN: [Symbol; 3] =
    [("of", &["$o"], "s"), ("po", &["$o"], "$o"), ("ro", &["s", "$o"], "$o")];
const OBJECTS: [Symbol; 4] =
    [("\"x\"", &[], "$i"), ("\"y\"", &[], "$i"), ("1", &[], "$i"), ("2", &[], "$i")];

/// Writes random formulas over a random part of a fixed signature.
struct Language<'a> {
    rng: &'a mut Rng,
    features: &'a [Feature],
    symbols: Vec<Symbol>,
    sorts: Vec<&'static str>,
    /// The variables in scope, with their sorts. Few names are used, so that they clash.
    scope: Vec<(&'static str, &'static str)>,
}

impl<'a> Language<'a> {
    fn new(rng: &'a mut Rng, features: &'a [Feature]) -> Self {
        let (mut symbols, mut sorts) = (UNTYPED.to_vec(), vec!["$i"]);
        if features.contains(&Sorts) {
            symbols.extend(TYPED);
            sorts.extend(["s", "t"]);
        }
        if features.contains(&Booleans) {
            symbols.extend(BOOLEAN);
            sorts.push("$o");
        }
        if features.contains(&Objects) {
            symbols.extend(&OBJECTS[rng.usize(..2) * 2..][..2]);
        }
        symbols.retain(|(_, args, _)| args.is_empty() || rng.u8(..3) > 0);
        Self { rng, features, symbols, sorts, scope: Vec::new() }
    }

    /// Whether to use a feature here, which happens one time in `odds`.
    fn uses(&mut self, feature: Feature, odds: u8) -> bool {
        self.features.contains(&feature) && self.rng.u8(..odds) == 0
    }

    fn clauses(mut self) -> String {
        self.scope = vec![("X", "$i"), ("Y", "$i")];
        let mut clauses = Vec::new();
        for _ in 0..self.rng.usize(5..16) {
            let literals: Vec<_> = (0..self.rng.usize(1..=3)).map(|_| self.literal()).collect();
            clauses.push(literals.join(" | "));
        }
        cnf(&clauses)
    }

    fn literal(&mut self) -> String {
        format!("{}{}", pick(self.rng, &["", "~ "]), self.atom(2))
    }

    fn formulas(mut self) -> String {
        let (mut text, mut language) = (String::new(), "fof");
        if self.features.contains(&Sorts) {
            language = "tff";
            text += "tff(s, type, s: $tType).\ntff(t, type, t: $tType).\n";
            for (name, args, result) in &self.symbols {
                let args = match args {
                    [] => String::new(),
                    [arg] => format!("{arg} > "),
                    _ => format!("({}) > ", args.join(" * ")),
                };
                text += &format!("tff({name}, type, {name}: {args}{result}).\n");
            }
        }
        let axioms = self.rng.usize(2..8);
        let conjectures = self.rng.usize(..4).min(1) + usize::from(self.uses(Lists, 2));
        for index in 0..axioms + conjectures {
            let role = if index < axioms { "axiom" } else { "conjecture" };
            let depth = self.rng.u8(1..=4);
            text += &format!("{language}(f{index}, {role}, {}).\n", self.formula(depth));
        }
        text
    }

    fn formula(&mut self, depth: u8) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.atom(2) };
        match self.rng.u8(..10) {
            0 => self.literal(),
            1 => format!("~ {}", self.formula(depth)),
            2..=5 => {
                let (name, sort) = (pick(self.rng, &["X", "Y", "Z"]), pick(self.rng, &self.sorts));
                let outer = self.scope.clone();
                self.scope.retain(|(other, _)| *other != name);
                self.scope.push((name, sort));
                let body = self.formula(depth);
                self.scope = outer;
                let typed = sort != "$i" || self.uses(Sorts, 2);
                let binder = if typed { format!("{name}: {sort}") } else { name.into() };
                format!("{} [{binder}] : {body}", pick(self.rng, &["!", "!", "?"]))
            }
            _ => {
                let connectives =
                    ["&", "&", "|", "|", "=>", "=>", "<=>", "<=>", "<=", "<~>", "~|", "~&"];
                let connective = pick(self.rng, &connectives);
                format!("({} {connective} {})", self.formula(depth), self.formula(depth))
            }
        }
    }

    fn atom(&mut self, depth: u8) -> String {
        let sort = pick(self.rng, &self.sorts);
        if sort != "$o" && self.uses(Lists, 10) {
            let constants = self.symbols.iter().filter(|it| it.1.is_empty() && it.2 == sort);
            let constants: Vec<_> = constants.map(|it| it.0).collect();
            format!("$distinct({})", constants.join(", "))
        } else if self.uses(Equality, 3) {
            let (left, right) = (self.term(sort, depth.min(1)), self.term(sort, depth));
            // A clause allows no brackets around a literal, and needs none.
            if self.features.contains(&Booleans) {
                format!("({left} = {right})")
            } else {
                format!("{left} = {right}")
            }
        } else {
            self.application("$o", depth + 1)
        }
    }

    fn term(&mut self, sort: &'static str, depth: u8) -> String {
        if sort == "$o" && depth > 0 && self.rng.u8(..3) == 0 {
            format!("({})", self.formula(1))
        } else if sort == "$o" && self.rng.u8(..5) == 0 {
            pick(self.rng, &["$true", "$false"]).into()
        } else {
            let depth = self.rng.u8(..=depth);
            self.application(sort, depth)
        }
    }

    fn application(&mut self, sort: &'static str, depth: u8) -> String {
        let inner = depth.saturating_sub(1).min(1);
        if depth > 0 && self.uses(Conditionals, 8) {
            let (then, otherwise) = (self.term(sort, inner), self.term(sort, inner));
            return format!("$ite({}, {then}, {otherwise})", self.term("$o", inner));
        }
        if depth > 0 && self.uses(Conditionals, 8) {
            return self.definition(sort, inner);
        }
        let variables: Vec<_> =
            self.scope.iter().filter(|it| it.1 == sort).map(|it| it.0).collect();
        if !variables.is_empty() && self.rng.u8(..3) > depth.min(1) {
            return pick(self.rng, &variables).into();
        }
        let fits = |it: &&Symbol| it.2 == sort && (depth > 0 || it.1.is_empty());
        let (name, args, _) =
            *pick(self.rng, &self.symbols.iter().filter(fits).collect::<Vec<_>>());
        let args: Vec<_> = args.iter().map(|sort| self.term(sort, inner)).collect();
        if args.is_empty() { name.into() } else { format!("{name}({})", args.join(", ")) }
    }

    /// A `$let` that binds a constant, and may hide an outer one.
    fn definition(&mut self, sort: &'static str, depth: u8) -> String {
        let (name, bound) = (pick(self.rng, &["k", "l"]), pick(self.rng, &self.sorts));
        let value = self.term(bound, depth);
        let outer = self.symbols.clone();
        self.symbols.retain(|symbol| symbol.0 != name);
        self.symbols.extend([(name, &[][..], bound); 4]);
        let body = self.application(sort, depth + 1);
        self.symbols = outer;
        format!("$let({name}: {bound}, {name} := {value}, {body})")
    }
}

/// Ground equations over a sum that is commutative, and mostly associative.
fn associative_commutative(rng: &mut Rng) -> String {
    let sum = |rng: &mut Rng| {
        let terms = some(rng, 1..=4, |rng| pick(rng, &["a", "b", "c"]).to_string());
        let add = |x, y| if rng.bool() { format!("m({x},{y})") } else { format!("m({y},{x})") };
        terms.into_iter().reduce(add).unwrap()
    };
    let mut clauses = some(rng, 1..=3, |rng| format!("{} = {}", sum(rng), sum(rng)));
    // A law may come twice, or only by way of other clauses.
    for law in ["m(X,Y) = m(Y,X)", "m(m(X,Y),Z) = m(X,m(Y,Z))"] {
        clauses.extend(some(rng, 1..=2, |rng| format!("{law}{}", pick(rng, &["", "", " | ~ o"]))));
    }
    clauses.push(pick(rng, &["o", "o", "m(X,Y) = n(X,Y)", "m(X,Y) = X"]).into());
    rng.shuffle(&mut clauses);
    clauses.push(format!("{} != {}", sum(rng), sum(rng)));
    cnf(&clauses)
}

/// Whether one vertex of a sparse graph reaches another.
fn reachability(rng: &mut Rng) -> String {
    let mut clauses =
        some(rng, 45..=60, |rng| format!("edge(v{},v{})", rng.u8(..26), rng.u8(..26)));
    clauses.push("~ edge(X,Y) | path(X,Y)".into());
    clauses.push("~ path(X,Y) | ~ edge(Y,Z) | path(X,Z)".into());
    clauses.push("~ path(v0,v1) | ~ path(v1,v2)".into());
    cnf(&clauses)
}

/// Ground equations and conditional equations, which each ordering orients in its own way.
fn congruence(rng: &mut Rng) -> String {
    let term = |rng: &mut Rng| match (rng.u8(..5), rng.u8(..14), rng.u8(..4)) {
        (0 | 1, x, _) => format!("k{x}"),
        (2, x, _) => format!("f(k{x})"),
        (3, x, _) => format!("h(f(k{x}))"),
        (_, x, y) => format!("g(k{x},h(k{y}))"),
    };
    let mut clauses = some(rng, 22..=30, |rng| format!("{} = {}", term(rng), term(rng)));
    clauses.extend(some(rng, 50..=70, |rng| {
        format!("{} != {} | {} = {}", term(rng), term(rng), term(rng), term(rng))
    }));
    clauses.push("k0 != k1 | k2 != k3".into());
    cnf(&clauses)
}

/// Random 3-SAT near its threshold. The variables let the clauses be split.
fn ground_clauses(rng: &mut Rng) -> String {
    let clause = |rng: &mut Rng| {
        let literal = |var| match (rng.bool(), rng.u8(..14)) {
            (true, atom @ ..4) => format!("p{atom}({var})"),
            (true, atom) => format!("p{atom}(a)"),
            (false, atom) => format!("~ p{atom}(a)"),
        };
        ["X", "Y", "Z"].map(literal).join(" | ")
    };
    cnf(&some(rng, 60..=75, clause))
}

/// Whether a graph can be coloured with three colours.
fn colouring(rng: &mut Rng) -> String {
    let mut clauses = some(rng, 12..=19, |rng| {
        let from = rng.u8(..7);
        format!("edge(v{from},v{})", (from + rng.u8(1..7)) % 7)
    });
    clauses
        .extend(["red", "green", "blue"].map(|it| format!("~ edge(X,Y) | ~ {it}(X) | ~ {it}(Y)")));
    clauses.extend((0..7).map(|it| format!("red(v{it}) | green(v{it}) | blue(v{it})")));
    cnf(&clauses)
}

/// Whether two words are equal in a finite Coxeter group, which takes completion.
fn group_words(rng: &mut Rng) -> String {
    let apply =
        |word: &str, to: &str| word.chars().fold(to.into(), |x: String, f| format!("{f}({x})"));
    let mut relators = ["aa", "bb", "cc", "dd", "acac", "adad", "bdbd"].map(String::from).to_vec();
    relators.extend(["ab".repeat(rng.usize(3..=4)), "bc".repeat(3), "cd".repeat(3)]);
    let word = |rng: &mut Rng| String::from_iter(some(rng, 6..=10, |rng| rng.char('a'..='d')));
    let (start, end) = (word(rng), word(rng));
    let (left, right) = (format!("{start}bc{end}"), pick(rng, &["cbcb", "cbcb", "b", "c"]));
    let mut clauses: Vec<_> = relators.iter().map(|it| format!("{} = X", apply(it, "X"))).collect();
    clauses.push(format!(
        "{} != {}",
        apply(&left, "e"),
        apply(&format!("{start}{right}{end}"), "e")
    ));
    cnf(&clauses)
}
