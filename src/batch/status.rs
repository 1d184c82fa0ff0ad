//! How a run ended, in the words of the SZS ontology where it has them.

use std::fmt;

macro_rules! statuses {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// How a run ended.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum Status { $($(#[$doc])* $name,)* }

        impl Status {
            /// Every status, answers first.
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            /// The name in databases, exports and reports.
            pub fn name(self) -> &'static str {
                match self { $(Self::$name => stringify!($name),)* }
            }

            /// The inverse of [`name`](Self::name).
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $(stringify!($name) => Some(Self::$name),)* _ => None }
            }
        }
    };
}

statuses! {
    /// The conjecture follows from the axioms.
    Theorem,
    /// The axioms alone have no model, so the conjecture follows.
    ContradictoryAxioms,
    /// The formulas have no model.
    Unsatisfiable,
    /// Some model of the axioms falsifies the conjecture.
    CounterSatisfiable,
    /// The formulas have a model.
    Satisfiable,
    /// The prover stopped without an answer, and not at a limit.
    GaveUp,
    /// The prover stopped at a limit of its own, with CPU time left.
    ResourceOut,
    /// The CPU limit was reached.
    Timeout,
    /// The wall-clock limit was reached first, which says nothing about CPU time.
    WallTimeout,
    /// The memory limit was reached.
    MemoryOut,
    /// The prover rejected its input, or ended without a status.
    Error,
    /// A signal ended the prover.
    Crash,
}

/// The SZS values that are stored as another status.
const SZS_VALUES: [(Status, &str); 6] = [
    (
        Status::Theorem,
        "SatisfiableAxiomsTheorem SatisfiableTheorem Equivalent TautologousConclusion \
         WeakerConclusion EquivalentTheorem Tautology WeakerTautologousConclusion WeakerTheorem",
    ),
    (Status::Satisfiable, "FinitelySatisfiable"),
    // Each of these says that the axioms have a model. CounterTheorem does not.
    (
        Status::CounterSatisfiable,
        "FinitelyCounterSatisfiable NoConsequence SatisfiableAxiomsCounterTheorem \
         SatisfiableCounterTheorem CounterEquivalent UnsatisfiableConclusion \
         WeakerCounterConclusion EquivalentCounterTheorem WeakerUnsatisfiableConclusion \
         WeakerCounterTheorem",
    ),
    (
        Status::GaveUp,
        "NoSuccess Unknown Open Assumed Stopped Forced User Incomplete Inappropriate Incorrect \
         InProgress NotTried NotTriedYet NotVerified FailedVerified Success SemanticSuccess \
         CounterTheorem FiniteTheorem FiniteCounterTheorem FiniteTautology FinitelyUnsatisfiable \
         EquiSatisfiable EquiCounterSatisfiable EquiTautologous EquiCounterTautologous \
         ModelExtending CounterModelExtending TypeCheckSuccess TypeCheckPartial \
         TypeCheckedComplete VerifySuccess VerifiedGood VerifiedBad",
    ),
    (Status::Timeout, "TimeOut CPUTimeout WCTimeout"),
    (Status::Error, "Unsemantic"),
];

impl Status {
    /// Reads the word after `SZS status`, or in a problem's `Status` header. A value of the SZS
    /// ontology maps to the answer that it implies, and to `GaveUp` if it implies none.
    pub(super) fn from_szs(word: &str) -> Option<Self> {
        let is_listed = |names: &str| names.split_whitespace().any(|name| name == word);
        match SZS_VALUES.iter().find(|(_, names)| is_listed(names)) {
            Some(&(status, _)) => Some(status),
            None if word.ends_with("ContradictoryAxioms") => Some(Self::ContradictoryAxioms),
            None if word.ends_with("Preserving") => Some(Self::GaveUp),
            None if word.ends_with("Error") => Some(Self::Error),
            None => Self::from_name(word),
        }
    }

    /// For an answer, whether it is a refutation rather than a model.
    pub fn refutes(self) -> Option<bool> {
        match self {
            Self::Theorem | Self::ContradictoryAxioms | Self::Unsatisfiable => Some(true),
            Self::CounterSatisfiable | Self::Satisfiable => Some(false),
            _ => None,
        }
    }

    /// Whether this is an answer.
    pub fn is_solved(self) -> bool {
        self.refutes().is_some()
    }

    /// Whether the prover failed, as opposed to running out of means.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Error | Self::Crash)
    }

    /// Whether one claims a refutation and the other a model.
    pub fn contradicts(self, other: Self) -> bool {
        self.refutes().zip(other.refutes()).is_some_and(|(one, other)| one != other)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
