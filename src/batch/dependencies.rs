//! The files that a command reads. Other files that it names do not count, since the prover may
//! well be writing to them.

use super::command::is_shell_script;
use super::digest::Stamp;
use super::error::Result;
use super::problem::stamp_includes;
use super::programs::find_program;
use std::path::{self, Path, PathBuf};

const SCRIPT_EXTENSIONS: &[&str] = &["sh", "bash", "py", "pl", "rb", "js", "jar"];
const INTERPRETERS: &[&str] = &["sh", "bash", "python", "python3", "perl"];
/// E's options that name an input file.
const INPUT_OPTIONS: &[&str] = &["--parse-strategy=", "--watchlist=", "--static-watchlist="];
/// The files of a knowledge base that `TSMWeight` and `TSMRWeight` read.
const KNOWLEDGE_BASE_FILES: &[&str] = &["signature", "problems", "clausepatterns"];

/// The files that one argument makes a command read.
pub struct Dependencies<'a> {
    /// The file that the argument names, and the `--option=` before it.
    pub direct: Option<(&'a str, Stamp)>,
    /// The includes of that file, or the files that the text of the argument refers to.
    pub indirect: Vec<Stamp>,
}

/// The dependencies of `words[index]`, which is an argument. `is_eprover` says that `words[0]` is
/// our prover, whatever its file name.
pub fn find_dependencies(
    words: &[String],
    index: usize,
    is_eprover: bool,
) -> Result<Dependencies<'_>> {
    let (previous, word) = (words[index - 1].as_str(), words[index].as_str());
    let separator = word.find('=').filter(|_| !Path::new(word).is_file());
    let (option, value) = word.split_at(separator.map_or(0, |position| position + 1));
    let has_extension = |own: &str| Path::new(value).extension().is_some_and(|it| it == own);

    let names_model = |option: &str| option.to_lowercase().trim_end_matches('=').ends_with("model");
    let is_model = names_model(option) || (previous.starts_with('-') && names_model(previous));
    let is_script = SCRIPT_EXTENSIONS.iter().copied().any(has_extension)
        || INTERPRETERS.contains(&&*get_file_name(previous));
    let is_eprover =
        is_eprover || words[..index].iter().any(|word| get_file_name(word).starts_with("eprover"));
    let is_output =
        previous.starts_with('-') && !previous.starts_with("--") && previous.ends_with('o');
    let is_input = INPUT_OPTIONS.contains(&option)
        || (option.is_empty() && !is_output && (is_eprover || has_extension("ax")));

    let file = match (is_model || is_script || is_input) && Path::new(value).is_file() {
        true => path::absolute(value).ok(),
        false => option.is_empty().then(|| find_program(value)).flatten(),
    };
    Ok(match file {
        Some(file) => Dependencies {
            direct: Some((option, Stamp::of(&file)?)),
            indirect: if is_input { stamp_includes(&file)? } else { Vec::new() },
        },
        None if is_shell_script(words, index) => {
            Dependencies { direct: None, indirect: stamp_script_dependencies(word)? }
        }
        None => Dependencies { direct: None, indirect: stamp_knowledge_bases(word)? },
    })
}

/// The programs of the simple commands in a `sh -c` script, and the dependencies of their
/// arguments. Variables and other expansions are not evaluated.
fn stamp_script_dependencies(script: &str) -> Result<Vec<Stamp>> {
    let mut stamps = stamp_knowledge_bases(script)?;
    for command in script.split([';', '|', '&', '(', ')', '`', '\n']) {
        let command = command.replace('>', " > ").replace('<', " ");
        let words = shlex::split(&command)
            .unwrap_or_else(|| command.split_whitespace().map(str::to_owned).collect());
        let is_redirection =
            |index: usize| words[index.saturating_sub(1)..=index].contains(&">".into());
        let indices = (0..words.len()).filter(|&index| !is_redirection(index));
        // With a leading word, the program and any assignments before it are arguments too.
        let words = Vec::from_iter(
            ["env".to_owned()].into_iter().chain(indices.map(|index| words[index].clone())),
        );
        for index in 1..words.len() {
            let Dependencies { direct, indirect } = find_dependencies(&words, index, false)?;
            stamps.extend(direct.map(|(_, stamp)| stamp).into_iter().chain(indirect));
        }
    }
    Ok(stamps)
}

/// The files of the knowledge bases that a heuristic definition in `text` names.
pub fn stamp_knowledge_bases(text: &str) -> Result<Vec<Stamp>> {
    let Some((_, arguments)) = text.split_once("TSM") else { return Ok(Vec::new()) };
    let directories = arguments.split(',').map(|argument| PathBuf::from(argument.trim()));
    directories
        .flat_map(|directory| KNOWLEDGE_BASE_FILES.iter().map(move |name| directory.join(name)))
        .filter(|file| file.is_file())
        .map(|file| Stamp::of(&path::absolute(file)?))
        .collect()
}

pub fn get_file_name(path: impl AsRef<Path>) -> String {
    path.as_ref().file_name().unwrap_or_default().to_string_lossy().into_owned()
}
