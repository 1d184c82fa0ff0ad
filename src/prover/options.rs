//! The command line, read by E's own parser so that added options behave like E's.

use std::ffi::{CStr, OsStr, OsString, c_char};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::Path;
use std::ptr;

use super::boundary::leak_c_string;
use super::{Exit, fail};
use crate::output::{FileKind, OutputFile, OutputGuard};

/// E's options whose argument is a file to read.
const INPUT_OPTIONS: [&str; 3] = ["watchlist", "static-watchlist", "parse-strategy"];

/// Whether an option takes an argument.
#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// It takes none.
    None,
    /// It has this one unless another is given.
    Optional(&'static str),
    /// It needs one.
    Required,
}

/// A long option that is added to E's.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    /// Without the dashes.
    pub name: &'static str,
    /// What follows the `=`.
    pub argument: Argument,
    /// For `--help`.
    pub help: &'static str,
}

impl OptionSpec {
    pub(super) fn cell(&self) -> e_sys::OptCell {
        let (type_, arg_default) = match self.argument {
            Argument::None => (e_sys::NoArg, ptr::null_mut()),
            Argument::Optional(default) => (e_sys::OptArg, leak_c_string(default)),
            Argument::Required => (e_sys::ReqArg, ptr::null_mut()),
        };
        let (longopt, desc) = (leak_c_string(self.name), leak_c_string(self.help));
        e_sys::OptCell { option_code: -1, shortopt: 0, longopt, type_, arg_default, desc }
    }
}

/// Options by their long names, in order, and files.
#[derive(Clone, Debug)]
pub struct CommandLine {
    options: Vec<(String, Option<OsString>)>,
    files: Vec<OsString>,
    pub(super) added: Vec<OptionSpec>,
    pub(super) output_guard: OutputGuard,
    /// What `--output-file` names, unless that is standard output.
    pub(super) main_output: Option<OutputFile>,
}

impl CommandLine {
    /// Reads this process's arguments. A mistake in them ends it, with E's message, and so
    /// does an output file that the [`OutputGuard`] refuses.
    pub fn from_env(added: &[OptionSpec]) -> Self {
        let mut argv = to_argv(std::env::args_os());
        let mut table: Vec<_> = added.iter().map(OptionSpec::cell).collect();
        let (mut options, mut files) = (Vec::new(), Vec::new());
        // SAFETY: E's table ends in an entry with code 0, which is copied too. `argv` and the
        // parser's own list end in a null, and every other pointer in them is a C string.
        // Only one thread ever gets past the claim.
        unsafe {
            let text =
                |raw: *const c_char| OsStr::from_bytes(CStr::from_ptr(raw).to_bytes()).to_owned();
            let stock = (&raw const e_sys::opts).cast::<e_sys::OptCell>();
            let count = (0..).take_while(|&k| (*stock.add(k)).option_code != 0).count();
            table.extend(std::slice::from_raw_parts(stock, count + 1));

            super::session::claim_prover_thread();
            e_sys::InitError(c"eprover".as_ptr().cast_mut());
            let parser = e_sys::CLStateAlloc(argv.len() as i32 - 1, argv.as_mut_ptr());
            let mut argument = ptr::null_mut();
            while let Some(option) =
                e_sys::CLStateGetOpt(parser, &raw mut argument, table.as_mut_ptr()).as_ref()
            {
                let name = text(option.longopt).to_string_lossy().into_owned();
                options.push((name, (option.type_ != e_sys::NoArg).then(|| text(argument))));
            }
            let rest = (0..).map(|k| *(*parser).argv.add(k)).take_while(|raw| !raw.is_null());
            files.extend(rest.map(|raw| text(raw)));
            e_sys::CLStateFree(parser);
        }
        let (added, output_guard) = (added.to_vec(), OutputGuard::default());
        let mut line = Self { options, files, added, output_guard, main_output: None };
        line.declare_stock_files();
        line
    }

    /// Declares the files that E's own options and operands name.
    fn declare_stock_files(&mut self) {
        let arguments = self.options().filter(|(name, _)| INPUT_OPTIONS.contains(name));
        let inputs = arguments.filter_map(|(_, path)| path.map(OsStr::to_owned));
        let default_input = self.files.is_empty().then(|| "-".into());
        for path in Vec::from_iter(inputs.chain(self.files.clone()).chain(default_input)) {
            self.declare_input(if path == "-" { "/dev/stdin".as_ref() } else { path.as_ref() });
        }
        if let Err(error) = self.output_guard.add_standard_output(FileKind::Other) {
            fail(Exit::File, error);
        }
        let output = self.options.iter().rfind(|(name, _)| name == "output-file");
        let output = output.and_then(|(_, path)| path.clone()).filter(|path| path != "-");
        self.main_output = output.map(|path| self.declare_output(path.as_ref()));
    }

    /// Declares a file that an added option reads. Ends the process if it is an output.
    pub fn declare_input(&mut self, path: &Path) {
        self.output_guard.add_inputs([path]).unwrap_or_else(|error| fail(Exit::File, error));
    }

    /// Declares a file that an added option writes. Ends the process if the [`OutputGuard`]
    /// refuses it, now or when the problem turns out to include it.
    pub fn declare_output(&mut self, path: &Path) -> OutputFile {
        let output = self.output_guard.add_output(path, FileKind::Other);
        output.unwrap_or_else(|error| fail(Exit::File, error))
    }

    /// The options that are left, with their arguments.
    pub fn options(&self) -> impl Iterator<Item = (&str, Option<&OsStr>)> {
        self.options.iter().map(|(name, argument)| (name.as_str(), argument.as_deref()))
    }

    /// Removes an option, and returns its last argument: empty if it takes none.
    pub fn take(&mut self, name: &str) -> Option<OsString> {
        let taken = self.options.extract_if(.., |option| option.0 == name).last();
        taken.map(|(_, argument)| argument.unwrap_or_default())
    }

    /// Removes the options that `unwanted` holds for.
    pub fn remove(&mut self, unwanted: impl Fn(&str, Option<&OsStr>) -> bool) {
        self.options.retain(|(name, argument)| !unwanted(name, argument.as_deref()));
    }

    /// What is left for E, as `main` takes it.
    pub(super) fn into_argv(self) -> Vec<*mut c_char> {
        let word = |(name, argument): (String, Option<OsString>)| {
            let mut word = OsString::from(format!("--{name}"));
            word.extend(argument.into_iter().flat_map(|argument| ["=".into(), argument]));
            word
        };
        let options = self.options.into_iter().map(word).chain(["--".into()]);
        to_argv(["eprover".into()].into_iter().chain(options).chain(self.files))
    }
}

fn to_argv(words: impl Iterator<Item = OsString>) -> Vec<*mut c_char> {
    words.map(|word| leak_c_string(word.into_vec())).chain([ptr::null_mut()]).collect()
}
