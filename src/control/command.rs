//! Our options, and how they combine with E's.

use std::collections::BTreeMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, BufWriter};
use std::num::NonZero;
use std::rc::Rc;

use super::Model;
use super::auto_ml::AutoMl;
use super::context::Context;
use super::fixed::Fixed;
use super::model::Source;
use super::policy::CustomPolicy;
use super::structure::StructureRecorder;
use super::trace::Trace;
use crate::features::Features;
use crate::heuristics::{LessonRecorder, Scorer, is_model_search};
use crate::prover::{Argument, CommandLine, Exit, Hooks, OptionSpec, Strategy, fail};
use crate::strategy::write_help;

pub const OPTIONS: [OptionSpec; 9] = [
    OptionSpec {
        name: "auto-ml",
        argument: Argument::Optional("1"),
        help: "Let a learned model choose and switch strategies during the search. The optional \
               argument is the number of cores, or 'Auto' for all. With EPROVER_AUTO_ML=1 in the \
               environment, any run that asks for an automatic mode or names no strategy does so.",
    },
    OptionSpec {
        name: "ml-model",
        argument: Argument::Required,
        help: "The model for --auto-ml, or with the scorer that --ml-strategy names: 'default', \
               'higher-order', 'paper', or a file from 'eprover-ml train'. Without this option, \
               EPROVER_ML_MODEL names it.",
    },
    OptionSpec {
        name: "ml-decline",
        argument: Argument::None,
        help: "Let --auto-ml give up early on a problem that looks hopeless.",
    },
    OptionSpec {
        name: "ml-trace",
        argument: Argument::Required,
        help: "Write the features, scores and switches of the run to this file, as JSON Lines.",
    },
    OptionSpec {
        name: "ml-strategy",
        argument: Argument::Required,
        help: "Run one strategy, given as 'key=value' words. The argument 'help' lists the keys.",
    },
    OptionSpec {
        name: "ml-switch",
        argument: Argument::Required,
        help: "Given 'N:STRATEGY', switch from --ml-strategy to STRATEGY after N given clauses.",
    },
    OptionSpec {
        name: "ml-examples",
        argument: Argument::Required,
        help: "If there is a proof, write its examples for clause selection to this file.",
    },
    OptionSpec {
        name: "ml-structure",
        argument: Argument::Required,
        help: "Stop --ml-strategy at the checkpoint, and write a sample of its clauses to this \
               file as a relational example.",
    },
    OptionSpec {
        name: "ml-scorer",
        argument: Argument::Required,
        help: "The text of a clause scorer that a strategy names and the model lacks. It may be \
               given more than once.",
    },
];

/// E's options for limits, input and output, which leave the choice of strategy open. Competition
/// scripts pass the last two, which then hold for every strategy.
const NEUTRAL: &str = "help version verbose output-file silent output-level proof-object \
    proof-graph proof-statistics full-deriv force-deriv record-gcs training-examples \
    pcl-terms-compressed pcl-compact pcl-shell-level print-statistics print-detailed-statistics \
    print-saturated print-sat-info filter-saturated syntax-only print-pid print-version \
    print-types error-on-empty memory-limit cpu-limit soft-cpu-limit resources-info \
    processed-clauses-limit processed-set-limit unprocessed-limit total-clause-set-limit \
    generated-limit tb-insert-limit answers conjectures-are-questions eqn-no-infix \
    full-equational-rep lop-in pcl-out tptp-in tptp-out tptp-format tptp2-in tptp2-out \
    tptp2-format tstp-in tstp-out tstp-format tptp3-in tptp3-out tptp3-format free-numbers \
    free-objects assume-incompleteness delete-bad-limit definitional-cnf";

/// E's options that ask for something other than a search for a proof under our strategies.
const EXCLUSIVE: &str = "cnf prune app-encode print-strategy select-strategy parse-strategy \
    watchlist static-watchlist";

/// E's options that print the clauses that a search ends with, even if it found no proof.
const CLAUSE_SET_OUTPUT: &str = "print-saturated print-sat-info filter-saturated force-deriv";

fn is_in(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

fn is_automatic(name: &str, argument: Option<&OsStr>) -> bool {
    is_in("auto auto-schedule satauto-schedule serialize-schedule force-preproc-sched", name)
        || is_in("expert-heuristic term-ordering", name) && argument.is_some_and(|a| a == "Auto")
}

/// Who controls the search.
pub struct Control {
    /// None, in a stock run.
    pub hooks: Vec<Box<dyn Hooks>>,
    pub source: Rc<Source>,
}

impl Control {
    /// Takes our options out of the command line, and those of E's that they replace.
    pub fn take_from(line: &mut CommandLine, policy: Option<CustomPolicy>) -> Self {
        let [cores, model, decline, trace, strategy, switch, examples, structure, _] =
            OPTIONS.map(|o| line.take(o.name));
        let [trace_output, ..] = [&trace, &examples, &structure]
            .map(|path| path.as_ref().map(|path| line.declare_output(path.as_ref())));
        let open_trace = || trace_output.as_ref().map(Trace::create).unwrap_or_default();
        let needless = |given: &Option<OsString>, name: &str, why: &str| {
            if given.is_some() {
                fail(Exit::Usage, format!("--{name} {why}"));
            }
        };
        let automatic = line.options().any(|(name, argument)| is_automatic(name, argument));
        let own_choice = line
            .options()
            .find(|&(name, argument)| !is_in(NEUTRAL, name) && !is_automatic(name, argument))
            .map(|(name, _)| name.to_owned());
        let clause_set_option = line
            .options()
            .filter(|&option| option != ("force-deriv", Some("0".as_ref())))
            .find_map(|(name, _)| is_in(CLAUSE_SET_OUTPUT, name).then(|| name.to_owned()));

        if let Some(strategy) = strategy {
            needless(&cores, "auto-ml", "conflicts with --ml-strategy");
            needless(&decline, "ml-decline", "conflicts with --ml-strategy");
            if automatic {
                fail(Exit::Usage, "--ml-strategy conflicts with E's automatic modes");
            }
            let strategy = parse_strategy(&strategy.to_string_lossy());
            if let Some(name) = clause_set_option.filter(|_| is_model_search(&strategy)) {
                fail(
                    Exit::Usage,
                    format!("--{name} conflicts with model.search=true, which derives no clauses"),
                );
            }
            let switch = switch.map(|text| parse_switch(&text.to_string_lossy(), &strategy));
            let source = open_model(model, line);
            let mut control =
                Self::by(Fixed::new(strategy, switch, open_trace()), source, examples);
            control
                .hooks
                .extend(structure.map(|file| Box::new(StructureRecorder::new(file.into())) as _));
            return control;
        }
        needless(&switch, "ml-switch", "needs --ml-strategy");
        needless(&structure, "ml-structure", "needs --ml-strategy");

        let implied = env::var_os("EPROVER_AUTO_ML").is_some_and(|value| value == "1")
            && (automatic || own_choice.is_none())
            && !line.options().any(|(name, _)| is_in(EXCLUSIVE, name));
        if cores.is_none() && !implied {
            needless(&model, "ml-model", "needs --auto-ml or --ml-strategy");
            needless(&examples, "ml-examples", "needs --auto-ml or --ml-strategy");
            needless(&decline, "ml-decline", "needs --auto-ml");
            needless(&trace, "ml-trace", "needs --auto-ml or --ml-strategy");
            return Self { hooks: Vec::new(), source: open_model(Some("default".into()), line) };
        }
        if let (Some(_), Some(name)) = (&cores, own_choice) {
            fail(
                Exit::Usage,
                format!("--{name} conflicts with --auto-ml, which runs its own strategies"),
            );
        }

        let asked = [cores, line.take("auto-schedule"), line.take("satauto-schedule")];
        let cores = asked.iter().flatten().map(|text| parse_cores(text)).max().unwrap_or(1);
        line.remove(is_automatic);
        let source = open_model(model, line);
        let auto_ml = AutoMl::new(Context {
            source: source.clone(),
            policy,
            cores,
            may_decline: decline.is_some(),
            prints_clause_set: clause_set_option.is_some(),
            trace: open_trace(),
            features: Features::default(),
        });
        Self::by(auto_ml, source, examples)
    }

    fn by(
        controller: impl Hooks + 'static,
        source: Rc<Source>,
        examples: Option<OsString>,
    ) -> Self {
        let mut hooks: Vec<Box<dyn Hooks>> = vec![Box::new(controller)];
        hooks.extend(examples.map(|file| Box::new(LessonRecorder::new(file.into())) as _));
        Self { hooks, source }
    }
}

fn open_model(name: Option<OsString>, line: &mut CommandLine) -> Rc<Source> {
    let name = name.or_else(|| env::var_os("EPROVER_ML_MODEL").filter(|name| !name.is_empty()));
    let name = name.unwrap_or_else(|| "default".into());
    if !Model::is_embedded(&name) {
        line.declare_input(name.as_ref());
    }
    Rc::new(Source::open(&name).unwrap_or_else(|error| fail(Exit::File, error)))
}

fn parse_cores(text: &OsStr) -> usize {
    const MOST: usize = 1024;
    let text = text.to_string_lossy();
    let cores = match &*text {
        "Auto" => std::thread::available_parallelism().ok(),
        number => number.parse::<NonZero<usize>>().ok().filter(|cores| cores.get() <= MOST),
    };
    let refuse =
        || fail(Exit::Usage, format!("the cores must be 1 to {MOST} or Auto, not '{text}'"));
    cores.map_or_else(refuse, NonZero::get)
}

/// Takes every `--ml-scorer` out of the command line, and returns the texts by name.
pub fn take_scorers(line: &mut CommandLine) -> BTreeMap<String, String> {
    let arguments = line.options().filter(|&(name, _)| name == "ml-scorer");
    let texts = arguments.filter_map(|(_, text)| Some(text?.to_string_lossy().into_owned()));
    let scorers = texts.map(|text| (Scorer::name(&text), text)).collect();
    line.take("ml-scorer");
    scorers
}

fn parse_strategy(text: &str) -> Strategy {
    if text == "help" {
        write_help(&mut BufWriter::new(io::stdout())).unwrap_or_else(|error| match error.kind() {
            io::ErrorKind::BrokenPipe => {}
            _ => fail(Exit::File, error),
        });
        std::process::exit(0);
    }
    text.parse().unwrap_or_else(|error| fail(Exit::Usage, error))
}

fn parse_switch(text: &str, from: &Strategy) -> (u64, Strategy) {
    let parts = text.split_once(':').and_then(|(step, to)| Some((step.parse().ok()?, to)));
    let Some((step, to)) = parts else { fail(Exit::Usage, "--ml-switch takes N:STRATEGY") };
    let to = parse_strategy(to);
    if !from.can_switch_to(&to) {
        fail(
            Exit::Usage,
            "--ml-switch cannot change the preprocessing, which has been done by then",
        );
    }
    (step, to)
}
