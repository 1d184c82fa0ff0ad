//! E's parameters, in the order that its parser requires.

use super::heuristics::SELECTIONS;
use super::{any_order, choice, extension, first_order, flag, loss, with};
use crate::strategy::CompletenessEffect::{Lost, LostWhen};
use crate::strategy::Domain::{self, Identifier, Integer, Text};
use crate::strategy::Logic::HigherOrder;
use crate::strategy::Stage::{Preprocessing, Selection};
use crate::strategy::{CompletenessLoss, Parameter};

const INT_MAX: i128 = i32::MAX as i128;
const LONG_MAX: i128 = i64::MAX as i128;

// The ranges of the C types of E's fields.
const INT: Domain = Integer(-INT_MAX - 1, INT_MAX);
const LONG: Domain = Integer(-LONG_MAX - 1, LONG_MAX);

const INTERVAL: Domain = Integer(1, LONG_MAX);
/// Unification counts each kind of binding in six bits.
const BINDING_LIMIT: Domain = Integer(-1, 63);
const UNLIMITED: &str = "9223372036854775807";

const INDEX_TYPES: &[&str] = &[
    "FP0", "FPfp", "FP1", "FP2", "FP3D", "FP3W", "FP4D", "FP4W", "FP4M", "FP5M", "FP6M", "FP7M",
    "FP4X2_2", "FP3DFlex", "NPDT", "NoIndex",
];

const SELECTS: &str = "selection_strategy=SelectComplexG";
const CHECKS_SAT: &str = "sat_check_grounding=ConjMinMinFreq sat_check_step_limit=2";
const ENUMERATES_UNIFIERS: &str = "unif_mode=multi imit_limit=1 func_proj_limit=1";

/// The inner block of `--print-strategy`.
pub const ORDERING: &[Parameter] = &[
    choice("ordertype", "KBO6", &["KBO", "LPO", "LPOCopy", "LPO4", "LPO4Copy", "NoOrdering"],
        "The term ordering. KBO6 and LPO4 are the efficient implementations of the Knuth-Bendix \
         and the lexicographic path ordering.")
        .sampled(&[first_order(0.3, "LPO4")]),
    choice("to_weight_gen", "none", &[
            "firstmaximal0", "arity", "aritymax0", "modarity", "modaritymax0", "aritysquared",
            "aritysquaredmax0", "invarity", "invaritymax0", "invaritysquared",
            "invaritysquaredmax0", "precedence", "invprecedence", "precrank5", "precrank10",
            "precrank20", "freqcount", "invfreqcount", "freqrank", "invfreqrank",
            "invconjfreqrank", "freqranksquare", "invfreqranksquare", "invmodfreqrank",
            "invmodfreqrankmax0", "typefreqrank", "typefreqcount", "invtypefreqrank",
            "invtypefreqcount", "combfreqrank", "combfreqcount", "invcombfreqrank",
            "invcombfreqcount", "constant",
        ],
        "The scheme that gives symbols their weights in a Knuth-Bendix ordering.")
        .sampled(&[any_order(0.6,
            "constant constant arity arity aritymax0 invarity invaritymax0 firstmaximal0 \
             invprecedence freqrank invconjfreqrank invconjfreqrank")]),
    choice("to_prec_gen", "none", &[
            "unary_first", "unary_freq", "arity", "invarity", "const_max", "const_min", "freq",
            "invfreq", "invconjfreq", "invfreqconjmax", "invfreqconjmin", "invfreqconstmin",
            "invfreqhack", "typefreq", "invtypefreq", "combfreq", "invcombfreq", "arrayopt",
        ],
        "The scheme that ranks symbols in the precedence.")
        .sampled(&[any_order(0.6,
            "unary_first unary_freq unary_freq arity invarity const_max const_min freq \
             invconjfreq invfreqconjmax invfreqconjmax invfreqconjmin invfreqconstmin \
             invfreqhack")]),
    flag("rewrite_strong_rhs_inst", false,
        "When rewriting, replace the variables that only the new side has by a minimal constant.")
        .sampled(&[first_order(0.3, "true")]),
    Parameter::new("to_pre_prec", Text, "", &[],
        "Fixed parts of the precedence, such as f>g>a,h>b."),
    Parameter::new("conj_only_mod", INT, "0", &["10"],
        "A rank that takes priority over to_prec_gen, for symbols of the conjecture alone.")
        .sampled(&[any_order(0.1, "0 10")]),
    Parameter::new("conj_axiom_mod", INT, "0", &["-5", "5"],
        "Like conj_only_mod, for symbols of both the conjecture and the axioms.")
        .sampled(&[with("conj_only_mod", "-5 5 10")]),
    Parameter::new("axiom_only_mod", INT, "0", &["10"],
        "Like conj_only_mod, for symbols of the axioms alone.")
        .sampled(&[with("conj_only_mod", "0 10")]),
    Parameter::new("skolem_mod", INT, "0", &["-10", "10"],
        "Added to the rank of Skolem symbols; see conj_only_mod.")
        .sampled(&[any_order(0.1, "-10 0 10")]),
    Parameter::new("defpred_mod", INT, "0", &["-10", "10"],
        "Added to the rank of predicates that name subformulas; see conj_only_mod.")
        .sampled(&[with("skolem_mod", "-10 0 10")]),
    flag("force_kbo_var_weight", false, "Cap the weight of variables at that of any constant."),
    Parameter::new("to_pre_weights", Text, "", &[],
        "Symbol weights that override to_weight_gen, such as f:2,a:5."),
    Parameter::new("to_const_weight", Integer(-1, INT_MAX), "0", &["-1", "1"],
        "The weight of every constant, where 0 counts as 1; -1 leaves it to to_weight_gen.")
        .requires("to_weight_gen=modarity")
        .sampled(&[with("to_weight_gen", "0 1 1")]),
    flag("to_defs_min", false, "E accepts it, and does not use it."),
    Parameter::new("lit_cmp", Integer(0, 3), "1", &["0", "2", "3"],
        "How literals are compared. 0: not at all. 1: by their terms. 2: by predicate first, with \
         equations greatest. 3: the same, with equations least.")
        .loses(&[
            loss(&["2"], Lost),
            CompletenessLoss { combined_with: Some("split_clauses"), ..loss(&["3"], Lost) },
        ])
        .sampled(&[any_order(0.25, "0 2 3 3 3")]),
    Parameter::new("lam_w", Integer(0, INT_MAX), "20", &["1"],
        "The Knuth-Bendix weight of an abstraction.")
        .logic(HigherOrder).requires("ho_order_kind=lambda"),
    Parameter::new("db_w", Integer(0, INT_MAX), "10", &["1"],
        "The Knuth-Bendix weight of a bound variable.")
        .logic(HigherOrder).requires("ho_order_kind=lambda"),
    choice("ho_order_kind", "lfho", &["lambda"],
        "The variant of the ordering: for lambda-free terms, or for terms with abstractions.")
        .logic(HigherOrder),
];

/// The outer block.
pub const SEARCH: &[Parameter] = &[
    flag("no_preproc", false, "Skip the removal of tautologies and the sorting of input clauses.")
        .stage(Preprocessing),
    Parameter::new("eqdef_maxclauses", LONG, "20000", &["0"],
        "Unfold equational definitions only in problems with at most this many clauses.")
        .stage(Preprocessing),
    Parameter::new("eqdef_incrlimit", LONG, "20", &["-9223372036854775808", "100"],
        "The weight that unfolding a definition may add to a term; the minimum turns it off.")
        .stage(Preprocessing)
        .sampled(&[first_order(0.45, "-9223372036854775808")]),
    Parameter::new("formula_def_limit", Integer(0, LONG_MAX), "24", &["0", "1", "2", "4"],
        "Unless 0, name a subformula that would yield more than this many clauses.")
        .stage(Preprocessing)
        .sampled(&[any_order(0.5, "2 4 4 8 12 48")]),
    Parameter::new("miniscope_limit", LONG, "1048576", &["0"],
        "The maximum size of a subformula that quantifiers are moved into.")
        .stage(Preprocessing),
    Parameter::new("sine", Text, "None", &["Auto", "GSinE(CountFormulas,hypos,1.5,,3,20000,1.0)"],
        "The filter that selects axioms: Auto, the name of one of E's, or a definition.")
        .stage(Preprocessing)
        .loses(&[loss(&[], LostWhen("an axiom is left out"))]),
    flag("add_goal_defs_pos", false, "Name the ground terms of the conjecture's positive literals.")
        .stage(Preprocessing),
    flag("add_goal_defs_neg", false, "Name the ground terms of the conjecture's negative literals.")
        .stage(Preprocessing),
    flag("add_goal_defs_subterms", false, "Name the subterms of those ground terms too.")
        .stage(Preprocessing).requires("add_goal_defs_neg=true"),

    flag("bce", false, "Eliminate blocked clauses.")
        .stage(Preprocessing)
        .sampled(&[first_order(0.1, "true")]),
    Parameter::new("bce_max_occs", INT, "512", &["-1", "2"],
        "Unless -1, a predicate with more occurrences than this blocks no clause.")
        .stage(Preprocessing).requires("bce=true"),
    flag("pred_elim", false, "Eliminate predicates by replacing their clauses with resolvents.")
        .stage(Preprocessing)
        .sampled(&[first_order(0.15, "true")]),
    flag("pred_elim_gates", false, "Look for a predicate's definition, and resolve only with that.")
        .stage(Preprocessing).requires("pred_elim=true")
        .sampled(&[with("pred_elim", "true false")]),
    Parameter::new("pred_elim_max_occs", INT, "512", &["-1", "16"],
        "Unless -1, a predicate with more occurrences than this is not eliminated.")
        .stage(Preprocessing).requires("pred_elim=true")
        .sampled(&[with("pred_elim", "16 64")]),
    Parameter::new("pred_elim_tolerance", INT, "0", &["2", "20"],
        "How much the clause set may grow by the elimination of one predicate.")
        .stage(Preprocessing).requires("pred_elim=true"),
    flag("pred_elim_force_mu_decrease", false,
        "Eliminate a predicate only if the clauses' squared variable counts fall in sum.")
        .stage(Preprocessing).requires("pred_elim=true"),
    flag("pred_elim_ignore_conj_syms", false, "Keep the predicates of the conjecture.")
        .stage(Preprocessing).requires("pred_elim=true"),

    Parameter::new("heuristic_name", Identifier, "Default", &["Weight", "RWeight", "FIFO"],
        "The clause selection heuristic, among E's and those that -H defines.")
        .stage(Selection),
    Parameter::new("heuristic_def", Text, "",
        &["(5.Clauseweight(ConstPrio,2,1,1),1.FIFOWeight(ConstPrio))"],
        "The clause queues of the heuristic Default, as (TURNS.FUNCTION(PRIORITY,ARGUMENT,...),...).")
        .stage(Selection),
    flag("prefer_initial_clauses", false, "Select every input clause before any derived one.")
        .stage(Selection)
        .sampled(&[any_order(0.15, "true")]),

    Parameter::new("selection_strategy", Identifier, "NoSelection",
        &["SelectNegativeLiterals", "SelectMaxLComplexAvoidPosPred", "PSelectUnlessUniqMax"],
        "The literal selection function, among E's and those of hooks; 'eprover -W help' lists them.")
        .loses(&[
            loss(&["NoGeneration"], Lost),
            loss(SELECTIONS.split_at(SELECTIONS.len() / 2).0,
                LostWhen("a positive literal is selected that is not the only maximal one")),
        ])
        .sampled(&[
            any_order(0.85,
                "NoSelection SelectComplexExceptUniqMaxHorn SelectComplexExceptUniqMaxHorn \
                 PSelectComplexExceptUniqMaxHorn SelectComplexExceptRRHorn \
                 PSelectComplexExceptRRHorn SelectUnlessUniqMax PSelectUnlessUniqMax \
                 PSelectUnlessUniqMaxPos SelectComplexG SelectComplexAHP SelectNewComplexAHP \
                 SelectNewComplexAHPNS SelectOptimalRestrDepth2 SelectNonRROptimalLit \
                 SelectDiffNegLit SelectMaxLComplexAPPNTNp SelectCQArNT SelectCQArEqLast \
                 SelectCQIPrecW SelectCQIPrecWNTNp SelectVGNonCR SelectNegativeLiterals"),
            extension(0.35,
                "BestLookahead BestLookahead BestLookahead BestHeavy BestFewVariables \
                 BestSpecific BestDisequation CompleteLookahead CompleteLookahead CompleteHeavy \
                 CompleteFewVariables CompleteSpecific CompleteDisequation"),
        ]),
    Parameter::new("pos_lit_sel_min", LONG, "0", &["1"],
        "Select nothing in a clause with fewer positive literals.").requires(SELECTS),
    Parameter::new("pos_lit_sel_max", LONG, UNLIMITED, &["1"],
        "Select nothing in a clause with more positive literals.").requires(SELECTS),
    Parameter::new("neg_lit_sel_min", LONG, "0", &["2"],
        "Select nothing in a clause with fewer negative literals.").requires(SELECTS),
    Parameter::new("neg_lit_sel_max", LONG, UNLIMITED, &["2"],
        "Select nothing in a clause with more negative literals.").requires(SELECTS),
    Parameter::new("all_lit_sel_min", LONG, "0", &["3"],
        "Select nothing in a clause with fewer literals.").requires(SELECTS),
    Parameter::new("all_lit_sel_max", LONG, UNLIMITED, &["3"],
        "Select nothing in a clause with more literals.").requires(SELECTS),
    Parameter::new("weight_sel_min", LONG, "0", &["20"],
        "Select nothing in a clause with a lower standard weight.").requires(SELECTS),
    flag("select_on_proc_only", false,
        "Select literals in given clauses only, so that weight functions see no selection.")
        .requires(SELECTS)
        .sampled(&[first_order(0.3, "false")]),
    flag("inherit_paramod_lit", false,
        "Select the negative literal that the clause's last superposition changed, if there is one."),
    flag("inherit_goal_pm_lit", false, "Like inherit_paramod_lit, for negative clauses only."),
    flag("inherit_conj_pm_lit", false, "Like inherit_paramod_lit, for conjecture clauses only."),

    flag("enable_eq_factoring", true, "Apply equality factoring.")
        .loses(&[loss(&[], Lost)]),
    flag("enable_neg_unit_paramod", true, "Superpose into negative unit clauses.")
        .loses(&[loss(&[], Lost)]),
    flag("enable_given_forward_simpl", true, "Simplify a clause again when it is selected."),
    choice("pm_type", "ParamodPlain", &[
            "ParamodSim", "ParamodOrientedSim", "ParamodSuperSim", "ParamodOrientedSuperSim",
            "ParamodDecreasingSim", "ParamodSizeDecreasingSim",
        ],
        "Whether superposition replaces one occurrence of a term, or all simultaneously, and for \
         which equations.")
        .sampled(&[first_order(0.05, "ParamodPlain ParamodOrientedSim ParamodSuperSim")]),
    Parameter::new("ac_handling", Integer(0, 3), "1", &["0", "2", "3"],
        "Which tautologies modulo associativity and commutativity are deleted. 0: none. 1: all. \
         2: all but units. 3: all but orientable units.")
        .sampled(&[first_order(0.1, "0 2 3")]),
    flag("ac_res_aggressive", true, "E accepts it, and does not use it."),
    flag("forward_context_sr", false, "Remove literals from given clauses by subsumption resolution.")
        .sampled(&[first_order(0.2, "false")]),
    flag("forward_context_sr_aggressive", false, "Apply subsumption resolution to new clauses too.")
        .requires("forward_context_sr=true")
        .sampled(&[first_order(0.05, "true")]),
    flag("backward_context_sr", false,
        "Remove literals from processed clauses by subsumption resolution with the given clause.")
        .sampled(&[first_order(0.08, "true")]),
    flag("forward_subsumption_aggressive", false, "Delete subsumed clauses before they are queued.")
        .sampled(&[first_order(0.05, "true")]),
    Parameter::new("forward_demod", Integer(0, 2), "2", &["0", "1"],
        "Which unit equations rewrite new clauses. 0: none. 1: the oriented ones. 2: all.")
        .sampled(&[any_order(0.25, "2")]),
    flag("prefer_general", false, "Try more general rewrite rules before more specific ones."),
    flag("lambda_demod", false, "Rewrite below abstractions.")
        .logic(HigherOrder),
    flag("condensing", false, "Replace a given clause by a factor that subsumes it.")
        .sampled(&[first_order(0.15, "true")]),
    flag("condensing_aggressive", false, "Condense new clauses too.")
        .requires("condensing=true"),
    flag("er_varlit_destructive", false, "Simplify given clauses by resolving their literals X != Y."),
    flag("er_strong_destructive", false, "Resolve literals X != t in that way too.")
        .requires("er_varlit_destructive=true")
        .sampled(&[first_order(0.15, "false")]),
    flag("er_aggressive", false, "Simplify new clauses in that way too.")
        .requires("er_varlit_destructive=true"),

    Parameter::new("split_clauses", Integer(0, 31), "0", &["3", "4", "7", "31"],
        "The clauses to split into named parts without shared variables, as a sum. 1: Horn. \
         2: non-Horn. 4: negative. 8: positive. 16: of mixed signs.")
        .sampled(&[first_order(0.3, "4 4 4 7 8 31")]),
    Parameter::new("split_method", Integer(0, 2), "0", &["1", "2"],
        "Where ground literals go. 0: into the first part. 1: into one part of their own. 2: each \
         into its own part.")
        .requires("split_clauses=7")
        .sampled(&[with("split_clauses", "0 0 0 1 2")]),
    flag("split_aggressive", false, "Split new clauses, and not only given ones.")
        .requires("split_clauses=7")
        .sampled(&[with("split_clauses", "true false")]),
    flag("split_fresh_defs", true, "Give each part a new name, even if a variant of it has one.")
        .requires("split_clauses=7")
        .sampled(&[with("split_clauses", "false false true")]),
    Parameter::new("diseq_decomposition", LONG, "0", &["3", "1024"],
        "In clauses with at most this many literals, infer from f(s) != f(t) that arguments differ.")
        .sampled(&[first_order(0.05, "3 1024")]),
    Parameter::new("diseq_decomp_maxarity", LONG, UNLIMITED, &["1", "3"],
        "The maximum arity of a symbol in that inference.")
        .requires("diseq_decomposition=4")
        .sampled(&[with("diseq_decomposition", "2 4")]),

    choice("rw_bw_index_type", "FP7", INDEX_TYPES, "The term index for backward rewriting."),
    choice("pm_from_index_type", "FP7", INDEX_TYPES, "The index of the terms to superpose from."),
    choice("pm_into_index_type", "FP7", INDEX_TYPES, "The index of the terms to superpose into."),

    choice("sat_check_grounding", "NoGrounding", &[
            "PseudoVar", "FirstConst", "ConjMinMinFreq", "ConjMaxMinFreq", "ConjMinMaxFreq",
            "ConjMaxMaxFreq", "GlobalMax", "GlobalMin",
        ],
        "The constant that replaces all variables when a SAT solver periodically checks the clauses.")
        .requires("sat_check_step_limit=2")
        .sampled(&[first_order(0.15, "ConjMinMinFreq GlobalMax")]),
    Parameter::new("sat_check_step_limit", INTERVAL, UNLIMITED, &["5", "40"],
        "The number of given clauses between SAT checks.")
        .requires("sat_check_grounding=ConjMinMinFreq")
        .sampled(&[with("sat_check_grounding", "200 500 2000")]),
    Parameter::new("sat_check_size_limit", INTERVAL, UNLIMITED, &["100"],
        "The growth in the number of clauses between SAT checks.")
        .requires("sat_check_grounding=ConjMinMinFreq"),
    Parameter::new("sat_check_ttinsert_limit", INTERVAL, UNLIMITED, &["1000"],
        "The number of term insertions before the first SAT check; later intervals grow.")
        .requires("sat_check_grounding=ConjMinMinFreq"),
    flag("sat_check_normconst", false, "Ground with the normal form of the constant.")
        .requires(CHECKS_SAT),
    flag("sat_check_normalize", false, "Simplify the unprocessed clauses before each SAT check.")
        .requires(CHECKS_SAT),
    Parameter::new("sat_check_decision_limit", INT, "10000", &["-1", "100"],
        "Unless -1, the maximum number of decisions in one SAT check.")
        .requires(CHECKS_SAT),

    Parameter::new("filter_orphans_limit", LONG, UNLIMITED, &["20"],
        "After this many backward simplifications, delete the queued children of deleted clauses."),
    Parameter::new("forward_contract_limit", LONG, UNLIMITED, &["20"],
        "After this many selected clauses, simplify and weigh the unprocessed clauses again."),
    Parameter::new("delete_bad_limit", LONG, UNLIMITED, &["20000", "300000"],
        "When clauses and terms take more than about this many bytes, delete the worst unprocessed \
         clauses.")
        .loses(&[loss(&[], LostWhen("a clause is deleted"))]),
    Parameter::new("mem_limit", Integer(0, LONG_MAX), "0", &[],
        "E's record of --memory-limit, in bytes. Give that option instead."),
    flag("watchlist_simplify", true, "Simplify the clauses of --watchlist with the processed ones."),
    flag("watchlist_is_static", false, "Keep a clause on the watchlist after it has been subsumed."),
    flag("use_tptp_sos", false,
        "Start the set of support from the conjecture, and not from the negative clauses.")
        .stage(Preprocessing)
        .sampled(&[any_order(0.1, "true")]),
    flag("presat_interreduction", false,
        "Simplify the input clauses with each other before any generating inference.")
        .sampled(&[any_order(0.6, "false")]),
    flag("detsort_bw_rw", false, "Put the results of backward rewriting in a syntactic order."),
    flag("detsort_tmpset", false, "Put each batch of new clauses in a syntactic order."),

    choice("arg_cong", "all", &["max", "off"],
        "In which equations between functions both sides are applied to new variables.")
        .logic(HigherOrder),
    choice("neg_ext", "off", &["all", "max"],
        "In which disequations between functions both sides are applied to Skolem terms.")
        .logic(HigherOrder),
    choice("pos_ext", "off", &["all", "max"],
        "In which equations a variable is removed that is the last argument of both sides.")
        .logic(HigherOrder),
    Parameter::new("ext_rules_max_depth", INT, "-1", &["0", "1", "4"],
        "Up to this derivation depth, infer even where functional arguments do not unify, and keep \
         their disequations in the conclusion.")
        .logic(HigherOrder),
    flag("inverse_recognition", false, "Introduce an inverse for each function found injective.")
        .logic(HigherOrder),
    flag("replace_inj_defs", false, "Replace each injectivity axiom by one for an inverse.")
        .stage(Preprocessing).logic(HigherOrder),
    flag("lift_lambdas", true, "Replace abstractions by new symbols with defining equations.")
        .stage(Preprocessing).logic(HigherOrder),
    flag("lambda_to_forall", true, "Turn equations between abstractions into quantified equations.")
        .stage(Preprocessing).logic(HigherOrder),
    flag("unroll_only_formulas", true, "Expand only the definitions of predicates in clausification.")
        .stage(Preprocessing).logic(HigherOrder),
    Parameter::new("elim_leibniz_max_depth", INT, "-1", &["1", "4"],
        "Up to this derivation depth, instantiate Leibniz equalities with native equality.")
        .logic(HigherOrder),
    choice("prim_enum_mode", "pragmatic", &["neg", "and", "or", "eq", "full", "logsymbol"],
        "The logical connectives that predicate variables are instantiated with.")
        .logic(HigherOrder).requires("prim_enum_max_depth=1"),
    Parameter::new("prim_enum_max_depth", INT, "-1", &["0", "2"],
        "Up to this derivation depth, instantiate predicate variables with connectives.")
        .logic(HigherOrder),
    Parameter::new("inst_choice_max_depth", INT, "-1", &["0", "4"],
        "Up to this derivation depth, instantiate the axiom of choice for a clause's choice terms.")
        .stage(Preprocessing).logic(HigherOrder),
    flag("local_rw", false, "Rewrite a clause with the equations that its own literals negate."),
    flag("prune_args", false, "Remove redundant arguments of applied variables.")
        .logic(HigherOrder),
    flag("preinstantiate_induction", false,
        "Instantiate induction axioms with predicates that are abstracted from the conjecture.")
        .stage(Preprocessing).logic(HigherOrder),
    flag("fool_unroll", true, "In clausification, replace formulas inside terms by case splits.")
        .stage(Preprocessing),

    Parameter::new("func_proj_limit", BINDING_LIMIT, "0", &["2"],
        "The maximum number of projections on functional arguments in one unifier.")
        .logic(HigherOrder).requires("unif_mode=multi"),
    Parameter::new("imit_limit", BINDING_LIMIT, "0", &["2"],
        "The maximum number of imitation bindings in one unifier.")
        .logic(HigherOrder).requires("unif_mode=multi"),
    Parameter::new("ident_limit", BINDING_LIMIT, "0", &["1"],
        "The maximum number of identification bindings in one unifier.")
        .logic(HigherOrder).requires("unif_mode=multi"),
    Parameter::new("elim_limit", BINDING_LIMIT, "0", &["1"],
        "The maximum number of elimination bindings in one unifier.")
        .logic(HigherOrder).requires("unif_mode=multi"),
    choice("unif_mode", "single", &["multi"],
        "Whether an inference uses one unifier, or enumerates several.")
        .logic(HigherOrder),
    flag("pattern_oracle", true, "Solve higher-order patterns directly, without enumeration.")
        .logic(HigherOrder),
    flag("fixpoint_oracle", true, "Solve a variable against a term directly, without enumeration.")
        .logic(HigherOrder),
    Parameter::new("max_unifiers", INT, "4", &["2", "8"],
        "The maximum number of unifiers for one pair of terms.")
        .logic(HigherOrder).requires(ENUMERATES_UNIFIERS),
    Parameter::new("max_unif_steps", INT, "256", &["16"],
        "If positive, the maximum number of steps in the search for unifiers.")
        .logic(HigherOrder).requires(ENUMERATES_UNIFIERS),
];
