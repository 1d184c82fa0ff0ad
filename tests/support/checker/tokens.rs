//! TPTP's tokens, each in one canonical spelling.

const OPERATORS: [&str; 8] = ["<=>", "<~>", "=>", "<=", "~|", "~&", "!=", ":="];

pub fn tokens(text: &str) -> Result<Vec<String>, String> {
    let mut rest = text.trim_start_matches('\u{feff}');
    let mut tokens = Vec::new();
    while let Some(first) = {
        rest = rest.trim_start();
        rest.chars().next()
    } {
        if "%#".contains(first) {
            rest = rest.split_once('\n').map_or("", |(_, rest)| rest);
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").ok_or("a comment has no end")?.1;
        } else {
            let (token, after) = rest.split_at(length(rest, first)?);
            tokens.push(canonical(token).ok_or_else(|| format!("cannot read `{token}`"))?);
            rest = after;
        }
    }
    Ok(tokens)
}

fn in_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_$".contains(c)
}

pub fn is_number(text: &str) -> bool {
    text.strip_prefix(['+', '-']).unwrap_or(text).starts_with(|c: char| c.is_ascii_digit())
}

fn length(text: &str, first: char) -> Result<usize, String> {
    let mut previous = first;
    let mut until = |mut goes_on: Box<dyn FnMut(char, char) -> bool>| {
        let ends = |&(_, c): &(usize, char)| !goes_on(std::mem::replace(&mut previous, c), c);
        text.char_indices().skip(1).find(ends).map(|(at, _)| at)
    };
    Ok(if "'\"".contains(first) {
        let mut escaped = false;
        let inside = move |previous, c| {
            escaped = previous == '\\' && !escaped;
            escaped || c != first
        };
        1 + until(Box::new(inside)).ok_or("a quotation has no end")?
    } else if is_number(text) {
        let inside = |previous, c: char| {
            c.is_ascii_digit() || "./eE".contains(c) || "eE".contains(previous) && "+-".contains(c)
        };
        until(Box::new(inside)).unwrap_or(text.len())
    } else if in_word(first) {
        text.find(|c| !in_word(c)).unwrap_or(text.len())
    } else {
        OPERATORS.iter().find(|op| text.starts_with(**op)).map_or(first.len_utf8(), |op| op.len())
    })
}

fn canonical(token: &str) -> Option<String> {
    if is_number(token) {
        return number(token);
    }
    let bare = token.strip_prefix('\'').and_then(|token| token.strip_suffix('\''));
    let is_word = |word: &&str| {
        word.starts_with(|c: char| c.is_ascii_lowercase()) && word.chars().all(in_word)
    };
    Some(bare.filter(is_word).unwrap_or(token).into())
}

/// Spells equal numbers of one sort alike: `7`, `1/2`, and `15e-1` for 1.5.
fn number(token: &str) -> Option<String> {
    let digits = token.trim_start_matches(['+', '-']).to_lowercase();
    let magnitude = if let Some((top, bottom)) = digits.split_once('/') {
        let (top, bottom): (u128, u128) = (top.parse().ok()?, bottom.parse().ok()?);
        let (mut divisor, mut rest) = (top, bottom);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        format!("{}/{}", top.checked_div(divisor)?, bottom / divisor)
    } else if digits.contains(['.', 'e']) {
        let (mantissa, exponent) = digits.split_once('e').unwrap_or((&digits, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = format!("{whole}{fraction}");
        let significant = all.trim_end_matches('0');
        let exponent = exponent.parse::<i64>().ok()? + significant.len().abs_diff(all.len()) as i64;
        match significant.trim_start_matches('0') {
            "" => "0e0".into(),
            significant => format!("{significant}e{}", exponent - fraction.len() as i64),
        }
    } else {
        format!("{:0>1}", digits.trim_start_matches('0'))
    };
    let negative = token.starts_with('-') && !magnitude.starts_with('0');
    Some(if negative { format!("-{magnitude}") } else { magnitude })
}
