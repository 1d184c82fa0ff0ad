//! Deep input is refused past a limit, and long input is not.

use crate::assert_refused;
use crate::support::prove;

const MAX_NESTING: usize = 10_000;

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn nested_problems(depth: usize) -> [String; 7] {
    [
        format!("fof(a,axiom,{}).", nest("(", "p", ")", depth)),
        format!("fof(a,axiom,{}).", nest("~", "p", "", depth)),
        format!("fof(a,axiom,{}).", nest("![X]:", "p", "", depth)),
        format!("cnf(a,axiom,{}=b).", nest("f(", "a", ")", depth)),
        format!("tff(a,axiom,{}).", nest("$ite(c,p,", "q", ")", depth)),
        format!("input_formula(a,axiom,{}).", nest("(", "p", ")", depth)),
        format!("{}=b.", nest("f(", "a", ")", depth)),
    ]
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_beyond() {
    // Not all of them: with assertions on, building a deep term takes quadratic time.
    for problem in &nested_problems(MAX_NESTING)[..2] {
        let run = prove(&["--syntax-only"], problem);
        assert_eq!(run.code, Some(0), "{problem:.40} {}", run.stderr);
    }
    for depth in [MAX_NESTING + 1, 30 * MAX_NESTING] {
        for problem in nested_problems(depth) {
            assert_refused("more than 10000 levels", &[&problem]);
        }
    }
    let sort = nest("list(", "$i", ")", 30 * MAX_NESTING);
    assert_refused("more than 10000 levels", &[&format!("tff(t,type,c:{sort}).")]);
    let variables = "X,".repeat(500_000);
    assert_refused("500000 variables", &[&format!("fof(a,axiom,![{variables}Y]:p).")]);
}

#[test]
fn long_flat_chains_are_not_nesting() {
    let atoms: Vec<_> = (0..2 * MAX_NESTING).map(|i| format!("p{i}")).collect();
    for op in ["&", "|"] {
        let problem = format!("fof(a,axiom,$false & ({})).", atoms.join(op));
        assert_eq!(prove(&["-s"], &problem).status(), "Unsatisfiable", "{op}");
    }
    let problem = format!("fof(a,axiom,{}). fof(g,conjecture,p12345).", atoms.join("&"));
    assert_eq!(prove(&["-s"], &problem).status(), "Theorem");
}
