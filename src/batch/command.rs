//! Command lines with placeholders. No shell reads a path, so paths stay data.

use super::error::{Result, refuse};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// A prover's command line, split into words.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Template(pub Vec<String>);

impl Template {
    /// Splits `line` by the shell's quoting rules.
    pub fn parse(line: &str) -> Result<Self> {
        let Some(words) = shlex::split(line) else { refuse!("unbalanced quotes in `{line}`") };
        if words.is_empty() {
            refuse!("a prover needs a command");
        }
        let operators = ["|", "||", "&&", ";", "<", ">", ">>", "2>&1"];
        if let Some(operator) = words.iter().find(|word| operators.contains(&word.as_str())) {
            refuse!("no shell reads `{line}`: for `{operator}`, write sh -c '...'");
        }
        Ok(Self(words))
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.0.iter().any(|word| word.contains(placeholder))
    }

    /// The command for one run.
    pub fn fill(&self, problem: &Path, limit: Duration, attachment: Option<&Path>) -> Command {
        let seconds = super::run::seconds(limit);
        let attachment = attachment.unwrap_or(Path::new(""));
        let values = [
            ("{problem}", "BATCH_PROBLEM", problem.display().to_string()),
            ("{attachment}", "BATCH_ATTACHMENT", attachment.display().to_string()),
            ("{limit}", "BATCH_LIMIT", seconds.to_string()),
            ("{limit_ceil}", "BATCH_LIMIT_CEIL", seconds.ceil().to_string()),
        ];
        let mut command = Command::new(&self.0[0]);
        for (index, word) in self.0.iter().enumerate().skip(1) {
            let script = is_shell_script(&self.0, index);
            let (mut filled, mut rest) = (String::new(), word.as_str());
            while let Some(next) = rest.chars().next() {
                let Some((name, variable, value)) = values.iter().find(|v| rest.starts_with(v.0))
                else {
                    filled.push(next);
                    rest = &rest[next.len_utf8()..];
                    continue;
                };
                // Text inside a script would be code, so there a variable stands for it.
                if script && value.parse::<f64>().is_err() {
                    filled += &reference(variable, &filled);
                    command.env(variable, value);
                } else {
                    filled += value;
                }
                rest = &rest[name.len()..];
            }
            command.arg(filled);
        }
        command
    }
}

/// Whether the argument `words[index]` is the script of `sh -c` or its like.
pub fn is_shell_script(words: &[String], index: usize) -> bool {
    let shells = ["sh", "bash", "dash", "ash", "ksh", "zsh"];
    let is_shell = |word: &String| shells.iter().any(|shell| Path::new(word).ends_with(shell));
    let before = &words[index - 1];
    let after_c = before.starts_with('-') && !before.starts_with("--") && before.contains('c');
    after_c && words[..index].iter().any(is_shell)
}

/// Expands a variable as one word, within whichever quotes `script` has left open.
fn reference(variable: &str, script: &str) -> String {
    // One entry for the script, and one more for each open parenthesis, where quoting starts anew.
    let (mut quote, mut outer) = (None, Vec::new());
    let mut signs = script.chars().peekable();
    while let Some(sign) = signs.next() {
        match (quote, sign) {
            (Some(open), _) if sign == open => quote = None,
            (Some('\''), _) => {}
            (_, '\\') => drop(signs.next()),
            (None, '\'' | '"') => quote = Some(sign),
            (_, '$') if signs.next_if_eq(&'(').is_some() => outer.push(quote.take()),
            (None, '(') => outer.push(None),
            (None, ')') => quote = outer.pop().flatten(),
            _ => {}
        }
    }
    match quote {
        None => format!("\"${{{variable}}}\""),
        Some('"') => format!("${{{variable}}}"),
        Some(_) => format!("'\"${{{variable}}}\"'"),
    }
}

/// Cuts absolute paths down to file names, so that stored text says nothing about the host.
pub fn without_folders(text: &str) -> String {
    let separates = |sign: char| sign.is_whitespace() || "='\"`<>(),;:".contains(sign);
    let shorten = |piece| match str::rsplit_once(piece, '/') {
        Some((_, name)) if piece.starts_with('/') && piece.len() > 2 => name,
        _ => piece,
    };
    text.split_inclusive(separates).map(shorten).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_stays_one_word_of_data() {
        let path = "/a  b/it's \"$(echo x)\" `y` * {limit}.p";
        for line in [
            "printf [%s] {problem}",
            "sh -c 'printf [%s] {problem}'",
            "sh -ec 'printf [%s] \"{problem}\"'",
            "sh -c \"printf [%s] '{problem}'\"",
            "sh -c 'printf [%s] \"$(printf %s {problem})\"'",
            "sh -c 'printf [%s] \"$1\"' sh {problem}",
        ] {
            let mut command =
                Template::parse(line).unwrap().fill(Path::new(path), Duration::ZERO, None);
            assert_eq!(command.output().unwrap().stdout, format!("[{path}]").as_bytes(), "{line}");
        }
    }

    #[test]
    fn limits_are_written_as_provers_read_them() {
        let template = Template::parse("p -t={limit} {limit_ceil}").unwrap();
        for (millis, expected) in [(250, ["-t=0.25", "1"]), (5000, ["-t=5", "5"])] {
            let command = template.fill(Path::new(""), Duration::from_millis(millis), None);
            assert_eq!(command.get_args().collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn absolute_paths_lose_their_folders() {
        let text = "/usr/bin/e: --in=/home/me/x.p:3 'Axioms/y.ax' 1 / 2";
        assert_eq!(without_folders(text), "e: --in=x.p:3 'Axioms/y.ax' 1 / 2");
    }
}
