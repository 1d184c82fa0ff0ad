//! Provers, and what makes two of them the same.

use super::command::{Template, without_folders};
use super::dependencies::{Dependencies, find_dependencies, get_file_name, stamp_knowledge_bases};
use super::digest::{self, Stamp};
use super::environment::Environment;
use super::error::{Result, refuse};
use super::programs::{Programs, find_program, resolve_executable};
use crate::control::{SEARCH_VERSION, Strategy};
use crate::heuristics::Scorer;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::thread;

/// In a strategy's [`Identity::digest`], this precedes the digest of a custom prover.
const CUSTOM_PROVER_SEPARATOR: char = '@';

/// What an [`Identity`]'s text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Kind {
    /// A command line.
    Command,
    /// One of our strategies, which searches alike in every build of one search version. A
    /// [custom prover](Identity::custom_prover) is part of the identity.
    Strategy {
        /// [`SEARCH_VERSION`] at the time of the run.
        search_version: u32,
    },
}

/// What determines a prover's search.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identity {
    /// A strategy or a command.
    pub kind: Kind,
    /// The strategy's canonical text, or the command line without folders.
    pub text: String,
    /// For a command, the digest of its words, with the files that it reads standing for their
    /// content. Empty for a strategy, unless it reads a knowledge base or has a custom prover.
    pub digest: String,
    /// Whether the search is the same under every CPU limit.
    pub fixed: bool,
}

impl Identity {
    /// The search version, for a strategy.
    pub fn search_version(&self) -> Option<u32> {
        match self.kind {
            Kind::Command => None,
            Kind::Strategy { search_version } => Some(search_version),
        }
    }

    /// For a strategy, the result of [`Programs::identify_custom_prover`] when it was run.
    pub fn custom_prover(&self) -> Option<&str> {
        Some(self.digest.split_once(CUSTOM_PROVER_SEPARATOR)?.1)
    }
}

impl From<Option<u32>> for Kind {
    fn from(search_version: Option<u32>) -> Self {
        search_version.map_or(Self::Command, |search_version| Self::Strategy { search_version })
    }
}

/// Something to run on problems.
#[derive(Clone, Debug)]
pub struct Prover {
    name: String,
    identity: Identity,
    pub(super) build: String,
    pub(super) template: Template,
    pub(super) environment: Environment,
    /// The files that the digests were taken of.
    pub(super) files: Vec<Stamp>,
}

impl Prover {
    /// Any command that prints an SZS status. `line` is split like a shell's, and in its words
    /// `{problem}`, `{limit}`, `{limit_ceil}` and `{attachment}` are filled in. A command that is
    /// told the limit is taken to plan by it.
    pub fn command(name: &str, line: &str) -> Result<Self> {
        Self::from_template(name, Template::parse(line)?, false)
    }

    /// Our `eprover` with `options`, which plans by the limit.
    pub fn eprover(name: &str, options: &[&str]) -> Result<Self> {
        Self::eprover_in(&Programs::default(), name, options)
    }

    /// Like [`eprover`](Self::eprover), with the executable from `programs`.
    pub fn eprover_in(programs: &Programs, name: &str, options: &[&str]) -> Result<Self> {
        Self::from_template(name, our_template(&programs.eprover, options)?, true)
    }

    /// `--auto-ml` under the model in `file`.
    pub fn model(name: &str, file: &Path) -> Result<Self> {
        Self::model_in(&Programs::default(), name, file)
    }

    /// Like [`model`](Self::model), with the executable from `programs`.
    pub fn model_in(programs: &Programs, name: &str, file: &Path) -> Result<Self> {
        Self::eprover_in(programs, name, &["--auto-ml", &format!("--ml-model={}", file.display())])
    }

    /// Our `eprover --auto-ml`.
    pub fn auto_ml() -> Result<Self> {
        Self::eprover("auto-ml", &["--auto-ml"])
    }

    /// Our `eprover` on one strategy. It is given the text of each scorer that it names: from
    /// itself, `scorers`, `EPROVER_ML_MODEL` or an embedded model.
    pub fn strategy(
        name: &str,
        strategy: &Strategy,
        scorers: &BTreeMap<String, String>,
    ) -> Result<Self> {
        Self::strategy_in(&Programs::default(), name, strategy, scorers)
    }

    /// Like [`strategy`](Self::strategy), with the executable from `programs`.
    pub fn strategy_in(
        programs: &Programs,
        name: &str,
        strategy: &Strategy,
        scorers: &BTreeMap<String, String>,
    ) -> Result<Self> {
        let text = strategy.to_string();
        // The run gets no model, so that its search depends on nothing but the strategy.
        let mut options = vec![format!("--ml-strategy={text}")];
        let attached = BTreeMap::from_iter(strategy.list_attached_scorers());
        for name in BTreeSet::from_iter(text.split([',', ')']).filter(|it| is_scorer_name(it))) {
            let scorer = match attached.get(name).copied().or(scorers.get(name).map(|it| &**it)) {
                Some(scorer) => scorer.to_owned(),
                None => Environment::capture()?.find_scorer(name)?,
            };
            options.push(format!("--ml-scorer={scorer}"));
        }
        let template = our_template(&programs.eprover, &options)?;
        let mut files = stamp_knowledge_bases(&text)?;
        let mut digest: String = files.iter().map(Stamp::digest).collect::<Result<_>>()?;
        // SEARCH_VERSION says nothing about the hooks of a custom prover.
        if let Some(custom_prover) = programs.identify_custom_prover()? {
            digest.push(CUSTOM_PROVER_SEPARATOR);
            digest.push_str(&custom_prover);
        }
        let binary = Stamp::of(Path::new(&template.0[0]))?;
        let kind = Kind::Strategy { search_version: SEARCH_VERSION };
        let identity = Identity { kind, text, digest, fixed: true };
        let (name, build) = (name.to_owned(), binary.digest()?);
        files.push(binary);
        Ok(Self { name, identity, build, template, environment: Environment::default(), files })
    }

    /// Adds an option that changes what is reported but not the search, and so not the identity,
    /// such as `--proof-object` or `--ml-trace={attachment}`.
    #[must_use]
    pub fn reporting(mut self, option: &str) -> Self {
        self.template.0.insert(1, option.to_owned());
        self
    }

    /// The name in reports.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its runs are stored under.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    fn from_template(name: &str, mut template: Template, is_eprover: bool) -> Result<Self> {
        let Some(program) = find_program(&template.0[0]) else {
            refuse!("prover {name}: `{}` is not a program that can be run", template.0[0]);
        };
        let mut files = vec![Stamp::of(&program)?];
        let build = files[0].digest()?;
        let mut shown = vec![get_file_name(&program)];
        let mut parts = vec![get_file_name(&program), build.clone()];
        for (index, word) in template.0.iter().enumerate().skip(1) {
            let Dependencies { direct, indirect } =
                find_dependencies(&template.0, index, is_eprover)?;
            if let Some((option, stamp)) = direct {
                shown.push(format!("{option}{}", get_file_name(&stamp.path)));
                parts.push(format!("{option}{}", stamp.digest()?));
                files.push(stamp);
            } else {
                shown.push(without_folders(word));
                parts.push(word.clone());
                parts.extend(word.split_whitespace().filter_map(resolve_core_count));
            }
            for stamp in indirect {
                parts.push(stamp.digest()?);
                files.push(stamp);
            }
        }
        let environment = Environment::capture()?;
        if let Some((part, stamp)) = environment.identify_model()? {
            parts.push(part);
            files.extend(stamp);
        }
        let quote = |word: &String| match word.contains(char::is_whitespace) {
            true => format!("'{}'", word.replace('\'', r"'\''")),
            false => word.clone(),
        };
        let identity = Identity {
            kind: Kind::Command,
            text: shown.iter().map(quote).collect::<Vec<_>>().join(" "),
            digest: digest::of_parts(parts),
            fixed: !template.mentions("{limit}") && !template.mentions("{limit_ceil}"),
        };
        template.0[0] = program.display().to_string();
        Ok(Self { name: name.to_owned(), identity, build, template, environment, files })
    }
}

fn our_template(program: &Path, options: &[impl AsRef<str>]) -> Result<Template> {
    let mut words = vec![resolve_executable(program)?.display().to_string()];
    for option in
        options.iter().map(AsRef::as_ref).chain(["-s", "--cpu-limit={limit}", "{problem}"])
    {
        // A Slurm task would resolve `Auto` to another count than the one in the identity.
        words.push(resolve_core_count(option).unwrap_or_else(|| option.to_owned()));
    }
    Ok(Template(words))
}

/// Replaces the core count `Auto` in one of our prover's options by this machine's count.
fn resolve_core_count(word: &str) -> Option<String> {
    let option = word.strip_suffix("=Auto")?;
    let core_count = thread::available_parallelism().map_or(1, usize::from);
    let takes_core_count = ["--auto-ml", "--auto-schedule", "--satauto-schedule"].contains(&option);
    takes_core_count.then(|| format!("{option}={core_count}"))
}

/// Whether `word` has the form of a [`Scorer::name`].
fn is_scorer_name(word: &str) -> bool {
    word.len() == Scorer::name("").len()
        && word
            .strip_prefix('N')
            .is_some_and(|digits| digits.bytes().all(|it| it.is_ascii_hexdigit()))
}
