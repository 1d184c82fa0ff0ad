//! What a step may assume about the symbols that it introduces.
//!
//! E prints neither the choice axioms nor the formula that it Skolemised, so they are rebuilt
//! here. Where the rebuilding follows E's conventions, that only makes it succeed more often:
//! each choice is sound whichever fresh symbol it takes.

use std::rc::Rc;

use super::term::{FALSE, Op, Quantifier, Symbol, TRUE, Term, Var};

/// Applies the choice axiom `![X]: (?[Y]: p(X,Y) => p(X,f(X)))` to each existential of `parent`,
/// taking each `f` from `fresh` in turn. There is a result for each scoping in which they fit.
pub fn skolemisations(parent: &Term, fresh: &[Rc<Symbol>]) -> Vec<Term> {
    let normal = negation_normal_form(parent, true);
    let mut scopings = vec![miniscope_universals(&normal), normal];
    scopings.dedup();
    let fit = |formula| {
        let mut unused = fresh.iter();
        let skolemised = choose(formula, &mut Vec::new(), &mut unused)?;
        unused.next().is_none().then_some(skolemised)
    };
    scopings.iter().filter_map(fit).collect()
}

fn choose(
    formula: &Term,
    scope: &mut Vec<Var>,
    fresh: &mut std::slice::Iter<Rc<Symbol>>,
) -> Option<Term> {
    match formula {
        Term::Bind(Quantifier::All, var, body) => {
            scope.push(var.clone());
            let body = choose(body, scope, fresh)?;
            Some(body.bind(Quantifier::All, &[scope.pop()?]))
        }
        Term::Bind(Quantifier::Exists, var, body) => {
            let symbol = fresh.next()?;
            let fits = symbol.args.iter().eq(scope.iter().map(|var| &var.sort));
            let witness = Term::App(symbol.clone(), scope.iter().cloned().map(Term::Var).collect());
            (fits && symbol.result == var.sort).then_some(())?;
            choose(&body.substitute(&[(var.clone(), witness)]), scope, fresh)
        }
        Term::Op(op @ (Op::And | Op::Or), parts) => {
            let parts = parts.iter().map(|part| choose(part, scope, fresh));
            Some(Term::Op(*op, parts.collect::<Option<_>>()?))
        }
        _ => Some(formula.clone()),
    }
}

/// An equivalent of `formula`, or of its negation, in which only atoms are negated.
pub fn negation_normal_form(formula: &Term, positive: bool) -> Term {
    let dual = |op| if positive == (op == Op::And) { Op::And } else { Op::Or };
    let part = |part, sign: bool| negation_normal_form(part, sign == positive);
    match formula {
        Term::Op(Op::Not, parts) => part(&parts[0], false),
        Term::Op(op @ (Op::And | Op::Or), parts) => match &parts[..] {
            [left, right] => join(dual(*op), part(left, true), part(right, true)),
            _ => Term::Op(dual(*op), Vec::new()),
        },
        Term::Op(Op::Eq, sides) if sides[0].is_formula() => {
            let side = |index: usize, sign| negation_normal_form(&sides[index], sign);
            let first = join(Op::Or, side(0, false), side(1, positive));
            let second = match positive {
                true => join(Op::Or, side(1, false), side(0, true)),
                false => join(Op::Or, side(0, true), side(1, true)),
            };
            join(Op::And, first, second)
        }
        Term::Bind(quantifier, var, body) => {
            let universal = positive == (*quantifier == Quantifier::All);
            let quantifier = if universal { Quantifier::All } else { Quantifier::Exists };
            let body = part(body, true);
            if body.has_free(var) { Term::Bind(quantifier, var.clone(), body.into()) } else { body }
        }
        atom if positive => atom.clone(),
        atom => !atom.clone(),
    }
}

fn join(op: Op, left: Term, right: Term) -> Term {
    let (neutral, absorbing) = if op == Op::And { (TRUE, FALSE) } else { (FALSE, TRUE) };
    if left == neutral || right == absorbing || left == right {
        right
    } else if right == neutral || left == absorbing {
        left
    } else {
        Term::binary(op, left, right)
    }
}

/// Narrows the scopes in each universal formula that holds an existential one.
fn miniscope_universals(formula: &Term) -> Term {
    let existential = |term: &Term| matches!(term, Term::Bind(Quantifier::Exists, ..));
    match formula {
        Term::Bind(Quantifier::All, ..) if formula.subterms().any(existential) => {
            miniscope(formula.clone())
        }
        Term::Bind(..) | Term::Op(Op::And | Op::Or, _) => formula.map(miniscope_universals),
        _ => formula.clone(),
    }
}

fn miniscope(mut formula: Term) -> Term {
    if let Term::Bind(quantifier, var, body) = &formula
        && let Term::Op(op @ (Op::And | Op::Or), parts) = &**body
    {
        let distributes = (*op == Op::And) == (*quantifier == Quantifier::All);
        if distributes || !parts.iter().all(|part| part.has_free(var)) {
            formula = body.map(|part| match part.has_free(var) {
                true => Term::Bind(*quantifier, var.clone(), part.clone().into()),
                false => part.clone(),
            });
        }
    }
    if !matches!(formula, Term::Bind(..) | Term::Op(Op::And | Op::Or, _)) {
        return formula;
    }
    let narrowed = formula.map(|part| miniscope(part.clone()));
    if narrowed == formula { formula } else { miniscope(narrowed) }
}

/// A formula without `fresh` that holds exactly when they can be chosen to make `formula` hold:
/// `![X]: ?[V]: V = t` for the definition `![X]: f(X) = t`. It exists if each is applied to one
/// list of leading variables, and those lists extend one another.
pub fn existence(formula: &Term, fresh: &[Rc<Symbol>]) -> Option<Term> {
    let (prefix, matrix) = formula.prefix();
    let mut fresh = fresh.to_vec();
    fresh.sort_by_key(|symbol| symbol.args.len());
    let (mut matrix, mut binders) = (matrix.clone(), Vec::new());
    let mut outer: Vec<Var> = Vec::new();
    for (index, symbol) in fresh.iter().enumerate() {
        let applies = |term: &&Term| matches!(term, Term::App(head, _) if head == symbol);
        let application = matrix.subterms().find(applies)?.clone();
        let args = application.children().iter().map(|arg| match arg {
            Term::Var(var) if prefix.contains(var) => Some(var.clone()),
            _ => None,
        });
        let args: Vec<_> = args.collect::<Option<_>>()?;
        outer.iter().all(|var| args.contains(var)).then_some(())?;
        for var in args {
            if !outer.contains(&var) {
                outer.push(var.clone());
                binders.push((Quantifier::All, var));
            }
        }
        let value = Var { id: usize::MAX - index, sort: symbol.result.clone() };
        matrix = replace(&matrix, &application, &value);
        (!matrix.symbols().contains(symbol)).then_some(())?;
        binders.push((Quantifier::Exists, value));
    }
    let inner: Vec<_> = prefix.into_iter().filter(|var| !outer.contains(var)).collect();
    let body = matrix.bind(Quantifier::All, &inner);
    Some(binders.into_iter().rfold(body, |body, (quantifier, var)| body.bind(quantifier, &[var])))
}

fn replace(term: &Term, old: &Term, new: &Var) -> Term {
    if term == old { Term::Var(new.clone()) } else { term.map(|child| replace(child, old, new)) }
}
