//! The five heuristics of Bridge, Holden and Paulson, as E 3.2.5 spells them.

use super::NamedStrategy;

const COMMON: &str = "prefer_initial_clauses=true forward_context_sr=true \
    er_varlit_destructive=true er_aggressive=true forward_demod=1 pm_type=ParamodSim";
const KBO: &str = "to_weight_gen=invfreqrank to_const_weight=1";
const SPLITTING: &str = "split_clauses=4 split_aggressive=true";
const CONJECTURE_QUEUES: &str = "heuristic_def=(\
    10*ConjectureRelativeSymbolWeight(ConstPrio,0.1,100,100,100,100,1.5,1.5,1.5),\
    1*FIFOWeight(ConstPrio))";

const HEURISTICS: [&[&str]; 5] = [
    &[
        KBO,
        SPLITTING,
        "to_prec_gen=invfreqconstmin selection_strategy=SelectNewComplexAHP",
        "heuristic_def=(\
            4*ConjectureGeneralSymbolWeight(SimulateSOS,100,100,100,50,50,0,50,1.5,1.5,1),\
            3*ConjectureGeneralSymbolWeight(PreferNonGoals,100,100,100,50,50,0,100,1.5,1.5,1),\
            1*Clauseweight(PreferProcessed,1,1,1),\
            1*FIFOWeight(PreferProcessed))",
    ],
    &[
        SPLITTING,
        "ordertype=LPO4 to_prec_gen=invfreqconstmin",
        "selection_strategy=SelectMaxLComplexAvoidPosPred",
        "heuristic_def=(\
            8*Refinedweight(PreferGoals,1,2,2,2,2),\
            8*Refinedweight(PreferNonGoals,2,1,2,2,0.5),\
            1*Clauseweight(PreferUnitGroundGoals,1,1,1),\
            1*FIFOWeight(ConstPrio))",
    ],
    &[
        KBO,
        SPLITTING,
        "split_fresh_defs=false to_prec_gen=invfreq selection_strategy=SelectNewComplexAHP",
        "heuristic_def=(\
            10*PNRefinedweight(PreferGoals,1,1,1,2,2,2,0.5),\
            10*PNRefinedweight(PreferNonGoals,2,1,1,1,2,2,2),\
            5*OrientLMaxWeight(ConstPrio,2,1,2,1,1),\
            1*FIFOWeight(ConstPrio))",
    ],
    &[
        KBO,
        "to_prec_gen=invfreq selection_strategy=SelectMaxLComplexAvoidPosPred",
        CONJECTURE_QUEUES,
    ],
    &[
        KBO,
        SPLITTING,
        "split_fresh_defs=false to_prec_gen=invfreq selection_strategy=SelectNewComplexAHP",
        CONJECTURE_QUEUES,
    ],
];

/// H1 to H5. The first is the probe, which the dynamic features are measured under.
pub fn paper_heuristics() -> Vec<NamedStrategy> {
    let heuristic = |(index, parts): (usize, &[&str])| NamedStrategy {
        name: format!("H{}", index + 1),
        strategy: format!("{COMMON} {}", parts.join(" ")).parse().expect("E knows these settings"),
    };
    HEURISTICS.into_iter().enumerate().map(heuristic).collect()
}
