//! Reads CNF, FOF, TCF, TFF and TXF. It shares nothing with E's parser, whose work it checks.

use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;

use super::term::{BOOL, FALSE, INDIVIDUAL, Name, Op, Quantifier, Symbol, TRUE, Term, Var};
use super::tokens::{is_number, tokens};

type Result<T> = std::result::Result<T, String>;

/// A general term, such as `inference(...)`. A list has an empty head.
#[derive(Clone, Debug, Default)]
pub struct Annotation {
    pub head: String,
    pub args: Vec<Annotation>,
}

#[derive(Clone, Debug)]
pub struct Formula {
    pub name: String,
    pub role: String,
    pub term: Term,
    pub source: Annotation,
}

impl Formula {
    pub fn is_conjecture(&self) -> bool {
        self.role == "conjecture" || self.role == "question"
    }
}

/// The formulas of a problem or a proof.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub formulas: Vec<Formula>,
    pub declared: HashMap<Name, Rc<Symbol>>,
}

impl Document {
    /// Reads a problem. Included files are sought in `folder` and the folders above it.
    pub fn read(text: &str, folder: &Path) -> Result<Self> {
        Self::default().read_on(text, folder)
    }

    /// Reads another document under this one's declarations.
    pub fn read_on(&self, text: &str, folder: &Path) -> Result<Self> {
        let mut tokens = tokens(text)?;
        tokens.reverse();
        let document = Self { formulas: Vec::new(), declared: self.declared.clone() };
        let mut parser = Parser { tokens, document, ..Parser::default() };
        while !parser.tokens.is_empty() {
            parser.statement(folder).map_err(|error| {
                let ahead: Vec<_> = parser.tokens.iter().rev().take(12).cloned().collect();
                format!("{error}, before `{}`", ahead.join(" "))
            })?;
        }
        Ok(parser.document)
    }
}

#[derive(Default)]
struct Parser {
    /// The next token is last.
    tokens: Vec<String>,
    document: Document,
    /// Whether the formula being read is typed. If not, its numerals are individuals.
    typed: bool,
    bound: Vec<(String, Var)>,
    free: Vec<(String, Var)>,
    variables: usize,
    /// The `$let` definitions in scope, which are expanded on sight.
    macros: Vec<(Name, Vec<Var>, Term)>,
}

impl Parser {
    fn next(&mut self) -> Result<String> {
        self.tokens.pop().ok_or_else(|| "unexpected end".into())
    }

    fn sees(&self, choices: &[&str]) -> bool {
        self.tokens.last().is_some_and(|token| choices.contains(&token.as_str()))
    }

    fn eat(&mut self, token: &str) -> bool {
        self.tokens.pop_if(|next| next == token).is_some()
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        self.eat(token).then_some(()).ok_or_else(|| format!("expected `{token}`"))
    }

    fn list<T>(&mut self, end: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn one_or_list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.eat("[") { self.list("]", item) } else { Ok(vec![item(self)?]) }
    }

    fn statement(&mut self, folder: &Path) -> Result<()> {
        let language = self.next()?;
        self.expect("(")?;
        match language.as_str() {
            "include" => self.include(folder)?,
            "cnf" | "fof" | "tcf" | "tff" => {
                self.typed = language.starts_with('t');
                self.annotated()?;
            }
            _ => return Err(format!("unknown language `{language}`")),
        }
        self.expect(".")
    }

    fn include(&mut self, folder: &Path) -> Result<()> {
        let args = self.list(")", Self::annotation)?;
        let file = args[0].head.trim_matches('\'');
        let path = folder.ancestors().map(|folder| folder.join(file)).find(|path| path.exists());
        let path = path.ok_or_else(|| format!("cannot find {file}"))?;
        let text = std::fs::read(&path).map_err(|error| error.to_string())?;
        let text = String::from_utf8_lossy(&text);
        let mut included = self.document.read_on(&text, path.parent().unwrap())?;
        if let Some(selection) = args.get(1) {
            included.formulas.retain(|it| selection.args.iter().any(|name| name.head == it.name));
        }
        self.document.formulas.append(&mut included.formulas);
        self.document.declared = included.declared;
        Ok(())
    }

    fn annotated(&mut self) -> Result<()> {
        let name = self.next()?;
        self.expect(",")?;
        let role = self.annotation()?.head;
        self.expect(",")?;
        self.variables = 0;
        if role == "type" {
            let symbol = self.declaration()?;
            let earlier = self.document.declared.insert(symbol.name.clone(), symbol.clone());
            if earlier.is_some_and(|earlier| earlier != symbol) {
                return Err(format!("{} has two types", symbol.name));
            }
            return self.source().map(drop);
        }
        let term = self.logic()?;
        let free: Vec<_> = self.free.drain(..).map(|(_, var)| var).collect();
        let term = self.of_sort(term, BOOL)?.bind(Quantifier::All, &free);
        let source = self.source()?;
        self.document.formulas.push(Formula { name, role, term, source });
        Ok(())
    }

    fn source(&mut self) -> Result<Annotation> {
        self.eat(",");
        Ok(self.list(")", Self::annotation)?.into_iter().next().unwrap_or_default())
    }

    fn annotation(&mut self) -> Result<Annotation> {
        let mut annotation = Annotation::default();
        while !self.sees(&[",", ")", "]"]) {
            match self.next()?.as_str() {
                "(" => annotation.args.extend(self.list(")", Self::annotation)?),
                "[" => annotation.args.extend(self.list("]", Self::annotation)?),
                word if annotation.head.is_empty() => annotation.head = word.into(),
                _ => {}
            }
        }
        Ok(annotation)
    }

    fn declaration(&mut self) -> Result<Rc<Symbol>> {
        if self.eat("(") {
            let symbol = self.declaration()?;
            return self.expect(")").map(|()| symbol);
        }
        let name = self.next()?.into();
        self.expect(":")?;
        let mut args = self.sorts()?;
        let result = args.pop().unwrap();
        Ok(Rc::new(Symbol { name, args, result }))
    }

    /// The sorts in a first-order type, from left to right.
    fn sorts(&mut self) -> Result<Vec<Name>> {
        let mut sorts = Vec::new();
        loop {
            if self.eat("(") {
                sorts.extend(self.sorts()?);
                self.expect(")")?;
            } else {
                sorts.push(self.next()?.into());
            }
            if !self.eat("*") && !self.eat(">") {
                return Ok(sorts);
            }
        }
    }

    /// Checks a term's sort. An undeclared symbol is a predicate where a formula is needed.
    fn of_sort(&self, term: Term, sort: &str) -> Result<Term> {
        match term {
            _ if &*term.sort() == sort => Ok(term),
            Term::App(symbol, args)
                if sort == BOOL
                    && !symbol.is_value()
                    && !self.document.declared.contains_key(&symbol.name) =>
            {
                Ok(Term::App(Rc::new(Symbol { result: BOOL.into(), ..(*symbol).clone() }), args))
            }
            Term::Op(Op::Ite, args) => {
                let sorts = [BOOL, sort, sort];
                Ok(Term::Op(Op::Ite, self.of_sorts(args, &sorts)?))
            }
            _ => Err(format!("expected sort {sort}, not {}", term.sort())),
        }
    }

    fn of_sorts(&self, terms: Vec<Term>, sorts: &[impl AsRef<str>]) -> Result<Vec<Term>> {
        if terms.len() != sorts.len() {
            return Err(format!("expected {} arguments", sorts.len()));
        }
        terms.into_iter().zip(sorts).map(|(term, sort)| self.of_sort(term, sort.as_ref())).collect()
    }

    fn of_one_sort(&self, terms: Vec<Term>) -> Result<Vec<Term>> {
        let sort = terms.iter().map(Term::sort).find(|sort| &**sort != INDIVIDUAL);
        let sorts = vec![sort.unwrap_or_else(|| INDIVIDUAL.into()); terms.len()];
        self.of_sorts(terms, &sorts)
    }

    fn formula(&mut self) -> Result<Term> {
        let term = self.unit()?;
        self.of_sort(term, BOOL)
    }

    fn logic(&mut self) -> Result<Term> {
        let mut term = self.unit()?;
        while self.sees(&["&", "|", "=>", "<=", "<=>", "<~>", "~|", "~&"]) {
            let connective = self.next()?;
            let (left, right) = (self.of_sort(term, BOOL)?, self.formula()?);
            term = match connective.as_str() {
                "&" => Term::binary(Op::And, left, right),
                "|" => Term::binary(Op::Or, left, right),
                "=>" => Term::binary(Op::Or, !left, right),
                "<=" => Term::binary(Op::Or, !right, left),
                "<=>" => Term::binary(Op::Eq, left, right),
                "<~>" => !Term::binary(Op::Eq, left, right),
                "~|" => !Term::binary(Op::Or, left, right),
                _ => !Term::binary(Op::And, left, right),
            };
        }
        Ok(term)
    }

    fn unit(&mut self) -> Result<Term> {
        if self.eat("~") {
            return Ok(!self.formula()?);
        }
        if self.sees(&["!", "?"]) {
            let quantifier = if self.next()? == "!" { Quantifier::All } else { Quantifier::Exists };
            self.expect("[")?;
            let vars = self.list("]", Self::binder)?;
            self.expect(":")?;
            let body = self.formula()?;
            self.bound.truncate(self.bound.len() - vars.len());
            return Ok(body.bind(quantifier, &vars));
        }
        let left = self.primary()?;
        if !self.sees(&["=", "!="]) {
            return Ok(left);
        }
        let equal = self.next()? == "=";
        let sides = vec![left, self.primary()?];
        let equation = Term::Op(Op::Eq, self.of_one_sort(sides)?);
        Ok(if equal { equation } else { !equation })
    }

    fn variable(&mut self, sort: Name) -> Var {
        self.variables += 1;
        Var { id: self.variables, sort }
    }

    fn binder(&mut self) -> Result<Var> {
        let name = self.next()?;
        let sort = if self.eat(":") { self.next()?.into() } else { INDIVIDUAL.into() };
        let var = self.variable(sort);
        self.bound.push((name, var.clone()));
        Ok(var)
    }

    fn primary(&mut self) -> Result<Term> {
        let word = self.next()?;
        if word == "(" {
            let term = self.logic()?;
            return self.expect(")").map(|()| term);
        }
        if word == "$let" {
            return self.let_term();
        }
        if word.starts_with(|first: char| first.is_ascii_uppercase()) {
            let known = self.free.iter().chain(&self.bound).rfind(|(name, _)| *name == word);
            return Ok(Term::Var(known.map(|(_, var)| var.clone()).unwrap_or_else(|| {
                let var = self.variable(INDIVIDUAL.into());
                self.free.push((word, var.clone()));
                var
            })));
        }
        if !word.starts_with(|first: char| first.is_ascii_alphanumeric() || "$'\"-".contains(first))
        {
            return Err(format!("unexpected `{word}`"));
        }
        let mut args = if self.eat("(") { self.list(")", Self::logic)? } else { Vec::new() };
        Ok(match word.as_str() {
            "$true" => TRUE,
            // An answer literal only takes notes, and is false in the logic.
            "$false" | "$answer" => FALSE,
            "$distinct" if args.len() < 2 => TRUE,
            "$distinct" => Term::Op(Op::Distinct, self.of_one_sort(args)?),
            "$ite" if args.len() == 3 => {
                let branches = self.of_one_sort(args.split_off(1))?;
                Term::Op(Op::Ite, [self.of_sorts(args, &[BOOL])?, branches].concat())
            }
            _ => self.application(word.into(), args)?,
        })
    }

    fn application(&self, name: Name, args: Vec<Term>) -> Result<Term> {
        if let Some((_, vars, body)) = self.macros.iter().rfind(|(other, ..)| *other == name) {
            let sorts: Vec<_> = vars.iter().map(|var| &var.sort).collect();
            let values: Vec<_> = vars.iter().cloned().zip(self.of_sorts(args, &sorts)?).collect();
            return Ok(body.substitute(&values));
        }
        if let Some(symbol) = self.document.declared.get(&name) {
            return Ok(Term::App(symbol.clone(), self.of_sorts(args, &symbol.args)?));
        }
        let result = match () {
            () if !self.typed || !is_number(&name) => INDIVIDUAL,
            () if name.contains('/') => "$rat",
            () if name.contains('e') => "$real",
            () => "$int",
        };
        let sorts = args.iter().map(Term::sort).collect();
        Ok(Term::App(Rc::new(Symbol { name, args: sorts, result: result.into() }), args))
    }

    /// `$let(types, definitions, body)`. The definitions are simultaneous, and not recursive.
    fn let_term(&mut self) -> Result<Term> {
        self.expect("(")?;
        let types = self.one_or_list(Self::declaration)?;
        self.expect(",")?;
        let (listed, outer) = (self.eat("["), self.macros.len());
        let mut definitions = Vec::new();
        loop {
            let head = self.annotation_before(":=")?;
            let symbol = types.iter().find(|symbol| *symbol.name == *head.head);
            let symbol = symbol.ok_or_else(|| format!("{} has no type", head.head))?;
            let vars: Vec<_> = symbol.args.iter().map(|sort| self.variable(sort.clone())).collect();
            let scope = self.bound.len();
            self.bound.extend(head.args.into_iter().map(|arg| arg.head).zip(vars.clone()));
            let body = self.logic()?;
            self.bound.truncate(scope);
            definitions.push((symbol.name.clone(), vars, self.of_sort(body, &symbol.result)?));
            if !listed || self.eat("]") {
                break;
            }
            self.expect(",")?;
        }
        self.expect(",")?;
        self.macros.extend(definitions);
        let body = self.logic()?;
        self.macros.truncate(outer);
        self.expect(")").map(|()| body)
    }

    /// A symbol and its arguments, and then `end`.
    fn annotation_before(&mut self, end: &str) -> Result<Annotation> {
        let head = self.next()?;
        let args = if self.eat("(") { self.list(")", Self::annotation)? } else { Vec::new() };
        self.expect(end).map(|()| Annotation { head, args })
    }
}
