//! Running E, and passing its calls on to the hooks.

use std::cell::RefCell;
use std::sync::atomic::Ordering;
use std::thread::{self, ThreadId};

use once_cell::sync::OnceCell;

use super::boundary::{PROVING, guard};
use super::editor::Phase;
use super::idle::SCALE;
use super::{Clause, CommandLine, Editor, Exit, Hooks, Input, OptionSpec, Precedence, Registry};
use super::{OwnedClause, Request, Search, Settings, Start, State, Strategy, StrategyError};
use super::{Verdict, fail};

/// The given-clause loop. It returns its verdict, and the empty clause if there is one.
type Saturate = fn(&mut Search, &Request) -> (Verdict, Option<OwnedClause>);

#[derive(Default)]
pub(super) struct Session {
    pub hooks: Vec<Box<dyn Hooks>>,
    saturate: Option<Saturate>,
    added_options: Vec<OptionSpec>,
    pub strategy: Option<Strategy>,
    /// The strategy that a hook has asked to switch to.
    pub pending: Option<Strategy>,
    /// Clauses that hooks have made, until E can take them.
    made: Vec<e_sys::Clause_p>,
}

impl Session {
    /// Lets the hooks claim the strategy's dotted keys, and drops those that stay out.
    fn configure(&mut self) -> Result<(), StrategyError> {
        let mut settings = Settings::new(self.strategy.as_ref());
        for mut hooks in std::mem::take(&mut self.hooks) {
            if hooks.configure(&mut settings)? {
                self.hooks.push(hooks);
            }
        }
        settings.finish()
    }

    /// Shows an editor to each hook, until one takes the clause on offer. Returns whether one did.
    pub fn edit<'e>(
        &mut self,
        state: State<'e>,
        phase: Phase,
        mut call: impl FnMut(&mut dyn Hooks, &mut Editor<'e>),
    ) -> bool {
        if self.hooks.is_empty() {
            return false;
        }
        let mut editor = Editor::new(state, phase, std::mem::take(&mut self.made));
        for hooks in &mut self.hooks {
            call(&mut **hooks, &mut editor);
            if editor.has_taken() {
                break;
            }
            editor.hand_over();
        }
        let taken = editor.has_taken();
        // SAFETY: the hooks have returned, so no view of theirs is left.
        self.made = unsafe { editor.finish() };
        taken
    }
}

thread_local! {
    // Leaked, because E calls `exit` in the middle of hooks, which would run a destructor.
    static SESSION: &'static RefCell<Session> = Box::leak(Box::default());
}

pub(super) fn with_session<T>(body: impl FnOnce(&mut Session) -> T) -> T {
    guard(|| SESSION.with(|session| body(&mut session.borrow_mut())))
}

/// E's globals have no locks, so the first thread that uses them is the only one that may.
pub(super) fn claim_prover_thread() {
    static OWNER: OnceCell<ThreadId> = OnceCell::new();
    let current = thread::current().id();
    assert!(*OWNER.get_or_init(|| current) == current, "another thread is running E");
}

/// Sets the hook points that E passes for every clause, which a stock run must not pay for.
///
/// # Safety
/// This is the prover's thread, and [`State::begin`] has been called.
unsafe fn watch_clauses() {
    unsafe extern "C" fn precedence(signature: e_sys::Sig_p, array: e_sys::FCodeFeatureArray_p) {
        // SAFETY: E passes its sorted symbols, and waits for this call.
        let mut precedence = unsafe { Precedence::new(signature, array) };
        with_session(|session| {
            session.hooks.iter_mut().for_each(|hooks| hooks.precedence(&mut precedence));
        });
    }

    unsafe extern "C" fn evaluated(queues: e_sys::HCB_p, raw: e_sys::Clause_p) {
        if SCALE.is_idle() {
            return;
        }
        // SAFETY: E passes a clause whose evaluations are in no queue yet.
        with_session(|session| unsafe {
            let (state, clause) = (State::current(), Clause::new(raw));
            // E also sorts the axioms by evaluating them.
            if queues == (*state.control).hcb {
                let factors = session.hooks.iter_mut().map(|hooks| hooks.scale(state, clause));
                clause.scale_weights(factors.product());
                SCALE.settle(&session.hooks);
            }
        });
    }

    // SAFETY: only this thread uses E's globals.
    unsafe {
        e_sys::ProverHooks.precedence = Some(precedence);
        e_sys::ProverHooks.evaluated = Some(evaluated);
    }
}

/// Runs E with `hooks` and with `saturate` as its search, and ends the process with E's exit code.
pub fn run(command_line: CommandLine, mut hooks: Vec<Box<dyn Hooks>>, saturate: Saturate) -> ! {
    unsafe extern "C" fn help(out: *mut e_sys::FILE) {
        with_session(|session| {
            for option in &session.added_options {
                // SAFETY: E passes an open stream, and the cell's strings are never freed.
                unsafe { e_sys::PrintOption(out, &mut option.cell()) }
            }
        });
    }

    unsafe extern "C" fn parsed(
        state: e_sys::ProofState_p,
        parms: e_sys::HeuristicParms_p,
    ) -> bool {
        // SAFETY: E passes its live state and parameters, and waits for this call.
        with_session(|session| unsafe {
            let mut wishes = session.hooks.iter_mut().map(|hooks| hooks.parsed(Input::new(state)));
            match wishes.find(|wish| !matches!(wish, Start::AsAsked)) {
                Some(Start::Strategy(strategy)) => {
                    strategy.write(parms);
                    session.strategy = Some(strategy);
                }
                Some(Start::Schedule(cores)) => {
                    e_sys::strategy_scheduling = true;
                    e_sys::num_cpus = cores as i32;
                }
                _ => {}
            }
            session.configure().unwrap_or_else(|error| fail(Exit::Usage, error));
            session.strategy.is_some()
        })
    }

    unsafe extern "C" fn clausified(state: e_sys::ProofState_p, control: e_sys::ProofControl_p) {
        // SAFETY: E passes the one search of this process, and waits for this call.
        with_session(|session| unsafe {
            State::begin(state, control);
            State::current().record_input_incompleteness();
            if !session.hooks.is_empty() {
                watch_clauses();
                let phase = Phase::Preprocessing;
                session.edit(State::current(), phase, |hooks, editor| hooks.preprocess(editor));
            }
        });
    }

    unsafe extern "C" fn search(cell: *mut e_sys::SearchRequestCell) -> e_sys::Clause_p {
        // SAFETY: E passes its request once, after `clausified`, and waits for this call.
        let (mut search, request, cell) =
            unsafe { (Search::current(), Request::new(*cell), &mut *cell) };
        let saturate = with_session(|session| session.saturate).expect("`run` has set it");
        guard(|| {
            let (verdict, empty_clause) = saturate(&mut search, &request);
            let raw = empty_clause.map(|clause| search.hand_over_refutation(clause));
            search.publish_verdict(verdict, cell);
            with_session(|session| {
                let state = search.state();
                session
                    .hooks
                    .iter_mut()
                    .for_each(|hooks| hooks.searched(state, verdict.is_final()));
            });
            raw.unwrap_or_default()
        })
    }

    claim_prover_thread();
    assert!(!PROVING.swap(true, Ordering::Relaxed), "a process runs one prover");
    let mut registry = Registry::new();
    guard(|| hooks.iter_mut().for_each(|hooks| hooks.register(&mut registry)));
    with_session(|session| {
        let (added_options, saturate) = (command_line.added.clone(), Some(saturate));
        *session = Session { hooks, added_options, saturate, ..Session::default() };
    });
    let (output_guard, main_output) =
        (command_line.output_guard.clone(), command_line.main_output.clone());
    let mut argv = command_line.into_argv();
    // SAFETY: this is the only call of E's `main`, on the thread that owns E's globals. `argv`
    // holds C strings that are never freed, and a null.
    let code = unsafe {
        // Rust's runtime ignores this signal; E expects to end when its reader has gone.
        libc::signal(libc::SIGPIPE, libc::SIG_DFL);
        e_sys::ProverHooks.help = Some(help);
        e_sys::ProverHooks.parsed = Some(parsed);
        e_sys::ProverHooks.clausified = Some(clausified);
        e_sys::ProverHooks.search = Some(search);
        super::files::install_hooks(output_guard, main_output);
        registry.install();
        e_sys::EProverMain(argv.len() as i32 - 1, argv.as_mut_ptr())
    };
    std::process::exit(code)
}
