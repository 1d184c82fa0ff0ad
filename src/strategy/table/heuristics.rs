//! The parameters of our heuristics.

use super::{choice, extension, flag, loss, with};
use crate::strategy::CompletenessEffect::LostWhen;
use crate::strategy::Domain::{self, Real, RealOr};
use crate::strategy::Parameter;

const UNSIGNED: Domain = Domain::Integer(0, u64::MAX as i128);

/// Every key that the heuristics read.
pub const OPTIONS: &[Parameter] = &[
    SHUFFLE_SEED, SHUFFLE_PRECEDENCE, SHUFFLE_NOISE,
    GOAL_DEFS, GOAL_FACTOR, GOAL_PRECEDENCE, GOAL_TOLERANCE,
    LRS_SECONDS, LRS_SIZE,
    EXT_RESOLUTION, EXT_LENGTH,
    SPLIT_CLAUSES, SPLIT_PARTS,
    URR_EFFORT,
    MODEL_SEARCH,
];

/// The added values of `selection_strategy`: five incomplete ones, then their complete forms.
pub const SELECTIONS: &[&str] = &[
    "BestLookahead", "BestHeavy", "BestFewVariables", "BestSpecific", "BestDisequation",
    "CompleteLookahead", "CompleteHeavy", "CompleteFewVariables", "CompleteSpecific",
    "CompleteDisequation",
];

pub const SHUFFLE_SEED: Parameter =
    Parameter::new("shuffle.seed", UNSIGNED, "0", &["1", "2", "3", "4", "5", "6", "7", "8"],
        "Unless 0, shuffle the axioms, their literals and each batch of new clauses.")
        .sampled(&[extension(0.35, "1 2 3 4 5 6 7 8")]);

pub const SHUFFLE_PRECEDENCE: Parameter =
    choice("shuffle.precedence", "ties", &["none", "all"],
        "Which symbols the seed shuffles in the precedence; ties are those that the scheme ranks \
         alike.")
        .requires("shuffle.seed=9")
        .sampled(&[with("shuffle.seed", "ties ties all")]);

pub const SHUFFLE_NOISE: Parameter =
    Parameter::new("shuffle.noise", Real, "0", &["0.01", "0.2", "1"],
        "Multiply each clause's weights by a random number from 1 to 1 plus this.")
        .sampled(&[extension(0.1, "0.01 0.2 1")]);

pub const GOAL_DEFS: Parameter =
    choice("goal.defs", "false", &["true", "top"],
        "Name the conjecture's ground terms by constants: all of them, or only the outermost.")
        .sampled(&[extension(0.3, "true true top")]);

pub const GOAL_FACTOR: Parameter =
    Parameter::new("goal.factor", Real, "0", &["0.1", "0.3", "1", "5"],
        "Multiply each clause's weights by 1 plus this times its distance from the goal.")
        .sampled(&[extension(0.15, "0.1 0.3 1")]);

pub const GOAL_PRECEDENCE: Parameter =
    choice("goal.precedence", "off", &["near_least", "near_greatest"],
        "Rank the symbols by distance from the goal first, and by to_prec_gen second.")
        .sampled(&[extension(0.12, "near_least near_greatest")]);

pub const GOAL_TOLERANCE: Parameter =
    Parameter::new("goal.tolerance", Real, "1.5", &["1", "3"],
        "For distances from the goal, an axiom is about each symbol that is in at most this many \
         times as many clauses as its rarest.")
        .requires("goal.factor=1");

pub const LRS_SECONDS: Parameter =
    Parameter::new("lrs.seconds", RealOr("limit"), "0", &["0.05", "0.2", "1", "limit"],
        "Unless 0, delete the clauses that cannot be selected within this many CPU seconds of the \
         attempt, or within the CPU limit. It does not end the search.")
        .loses(&[loss(&[], LostWhen("a clause is deleted"))])
        .sampled(&[extension(0.25, "0.25 1")]);

pub const LRS_SIZE: Parameter =
    Parameter::new("lrs.size", Real, "1.5", &["0", "1"],
        "Unless 0, delete a conclusion before simplification if it is this many times as large as \
         the largest clause that can still be selected.")
        .requires("lrs.seconds=0.001");

pub const EXT_RESOLUTION: Parameter =
    choice("ext.resolution", "off", &["ground", "eligible", "all"],
        "Resolve extensionality axioms with the disequations that are ground and eligible, that \
         are eligible, or with all.")
        .sampled(&[extension(0.3, "ground eligible all")]);

pub const EXT_LENGTH: Parameter =
    Parameter::new("ext.length", UNSIGNED, "5", &["3", "8"],
        "The maximum number of literals in an extensionality axiom.")
        .requires("ext.resolution=all");

pub const SPLIT_CLAUSES: Parameter =
    choice("split.clauses", "off", &["given", "new"],
        "Split given clauses, or new ones too, and let a SAT solver choose the cases.")
        .loses(&[loss(&[], LostWhen("a clause is split"))])
        .sampled(&[extension(0.3, "given given new")]);

pub const SPLIT_PARTS: Parameter =
    choice("split.parts", "any", &["positive", "nonground"],
        "Split any clause, or only if two parts have a positive literal, or two have variables.")
        .requires("split.clauses=new")
        .sampled(&[with("split.clauses", "any any positive nonground")]);

pub const URR_EFFORT: Parameter =
    Parameter::new("urr.effort", UNSIGNED, "0", &["100", "1000", "10000"],
        "Try up to this many units for each given clause in unit-resulting resolution.")
        .sampled(&[extension(0.15, "100 1000")]);

pub const MODEL_SEARCH: Parameter =
    flag("model.search", false, "Search for a finite model, and not for a proof.")
        .loses(&[loss(&[], LostWhen("no finite model is found"))]);
