//! The table of parameters as text, for `--ml-strategy=help`.

use std::io::{self, Write};

use super::{CompletenessEffect, CompletenessLoss, Domain, Logic, Parameter, Stage};

const LINE_WIDTH: usize = 100;
const INDENT: &str = "    ";

const INTRODUCTION: &str = "\
A strategy is a line of key=value words. Each entry below starts with a key and its default.
Other keys with a dot belong to added hooks. A switch cannot change the stage 'preprocessing'.";

/// Describes every parameter.
pub fn write_help(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{INTRODUCTION}")?;
    for parameter in super::list_parameters() {
        writeln!(out, "\n{}={}", parameter.key, parameter.default)?;
        for paragraph in describe_parameter(parameter) {
            write_wrapped(out, &paragraph)?;
        }
    }
    out.flush()
}

fn describe_parameter(parameter: &Parameter) -> Vec<String> {
    let mut accepted = format!("Accepts {}", parameter.describe_accepted());
    if !matches!(parameter.domain, Domain::Boolean | Domain::Choice) && !parameter.values.is_empty()
    {
        accepted += &format!("; for example {}", parameter.values.join(" or "));
    }
    let stage = match parameter.stage {
        Stage::Preprocessing => "preprocessing",
        Stage::Calculus => "calculus",
        Stage::Selection => "clause selection",
    };
    let mut usage = format!("Stage: {stage}.");
    usage += match parameter.logic {
        Logic::Any => "",
        Logic::FirstOrder => " For first-order problems.",
        Logic::HigherOrder => " For higher-order problems.",
    };
    if !parameter.prerequisites.is_empty() {
        usage += &format!(" Takes effect with, for example, {}.", parameter.prerequisites);
    }
    let losses = parameter.losses.iter().filter_map(describe_loss);
    [parameter.help.to_owned(), accepted + ".", usage].into_iter().chain(losses).collect()
}

fn describe_loss(loss: &CompletenessLoss) -> Option<String> {
    let values = match loss.values {
        [] => "any value but the default".to_owned(),
        values => values.join(", "),
    };
    let combination = loss.combined_with.map(|key| format!(" and {key} set")).unwrap_or_default();
    match loss.effect {
        CompletenessEffect::Kept => None,
        CompletenessEffect::LostWhen(event) => {
            Some(format!("Incomplete with {values}{combination}, once {event}."))
        }
        CompletenessEffect::Lost => Some(format!("Incomplete with {values}{combination}.")),
    }
}

fn write_wrapped(out: &mut impl Write, paragraph: &str) -> io::Result<()> {
    let mut line = String::new();
    for word in paragraph.split_whitespace() {
        if !line.is_empty() && INDENT.len() + line.len() + word.len() > LINE_WIDTH {
            writeln!(out, "{INDENT}{}", line.trim_end())?;
            line.clear();
        }
        line.extend([word, " "]);
    }
    writeln!(out, "{INDENT}{}", line.trim_end())
}
