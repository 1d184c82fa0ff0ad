//! The little of TPTP that a batch reads itself: `include` directives and the `Status` header.

use super::Status;
use memchr::{memchr, memmem};

/// The status that the comments at the top of a problem claim, if it is an answer.
pub fn expected_status(text: &[u8]) -> Option<Status> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    text.split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .take_while(|line| matches!(line.first(), None | Some(b'%' | b'#')))
        .find_map(|line| {
            let field = line.get(1..)?.trim_ascii_start().strip_prefix(b"Status")?;
            let value = str::from_utf8(field.trim_ascii_start().strip_prefix(b":")?).ok()?;
            Status::from_szs(value.split_whitespace().next()?)
        })
        .filter(|status| status.is_solved())
}

/// The files that `text` includes, in order. Malformed text is the prover's to reject.
pub fn includes(text: &[u8]) -> Vec<String> {
    let mut names = Vec::new();
    // Includes stand at the top as a rule, which spares scanning the formulas.
    let Some(last) = memmem::rfind(text, b"include") else { return names };
    let mut tokens = Tokens(text);
    let mut depth = 0usize;
    while text.len() - tokens.0.len() <= last
        && let Some(token) = tokens.next()
    {
        match token {
            b"(" => depth += 1,
            b")" => depth = depth.saturating_sub(1),
            b"include" if depth == 0 => {
                let mut ahead = Tokens(tokens.0);
                if let (Some(b"("), Some([b'\'', name @ .., b'\''])) = (ahead.next(), ahead.next())
                {
                    let name = String::from_utf8_lossy(name);
                    names.push(name.replace("\\'", "'").replace("\\\\", "\\"));
                }
            }
            _ => {}
        }
    }
    names
}

/// Whether `text` contains nothing but comments and `include` directives.
pub fn has_no_formulas(text: &[u8]) -> bool {
    let mut tokens = Tokens(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text));
    while let Some(token) = tokens.next() {
        if token != b"include" || !matches!(tokens.nth(1), Some([b'\'', ..])) {
            return false;
        }
        tokens.find(|&token| token == b".");
    }
    true
}

/// Words, quoted strings and single signs, without the comments.
struct Tokens<'a>(&'a [u8]);

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a [u8];

    fn next(&mut self) -> Option<&'a [u8]> {
        let in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        loop {
            let text = self.0.trim_ascii_start();
            let (length, comment) = match text {
                [] => return None,
                [b'%' | b'#', ..] => (memchr(b'\n', text), true),
                [b'/', b'*', rest @ ..] => (memmem::find(rest, b"*/").map(|end| end + 4), true),
                [quote @ (b'\'' | b'"'), rest @ ..] => {
                    let mut escaped = false;
                    let end = rest.iter().position(|byte| {
                        let closes = byte == quote && !escaped;
                        escaped = *byte == b'\\' && !escaped;
                        closes
                    });
                    (end.map(|end| end + 2), false)
                }
                [first, ..] if in_word(first) => (text.iter().position(|b| !in_word(b)), false),
                _ => (Some(1), false),
            };
            let (token, rest) = text.split_at(length.unwrap_or(text.len()));
            self.0 = rest;
            if !comment {
                return Some(token);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_real_directives_are_includes() {
        let text = br"% include('comment.ax').
            /* include('block.ax'). */ include /* here */ ( 'a b.ax' , [x, y]).
            fof(include, axiom, include('term') & p('it\'s ) include(')).
            include('it\'s.ax').";
        assert_eq!(includes(text), ["a b.ax", "it's.ax"]);
    }

    #[test]
    fn the_header_is_read_however_it_was_saved() {
        for text in ["% Status   : Theorem\n", "\u{feff}%---\r\n\r\n%Status: Theorem (Rel)\r\n"] {
            assert_eq!(expected_status(text.as_bytes()), Some(Status::Theorem));
        }
        for text in ["% Status : Open\n", "cnf(a, axiom, p).\n% Status : Theorem\n", ""] {
            assert_eq!(expected_status(text.as_bytes()), None);
        }
    }
}
