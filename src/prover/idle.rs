//! Skipping the hook points that no hook uses.
//!
//! Three points are passed for every new clause, where even empty calls add up. Rust cannot ask
//! whether a type overrides a method, so the defaults report in when they first run.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Hooks;

pub(super) static SCALE: Point = Point::new();
pub(super) static SIMPLIFIED: Point = Point::new();
pub(super) static ADMIT: Point = Point::new();

pub(super) struct Point {
    is_settled: AtomicBool,
    is_idle: AtomicBool,
    /// The types whose default has run. By type, so that a wrapper is not taken for what it wraps.
    defaulted: Mutex<Vec<&'static str>>,
}

impl Point {
    const fn new() -> Self {
        Self {
            is_settled: AtomicBool::new(false),
            is_idle: AtomicBool::new(false),
            defaulted: Mutex::new(Vec::new()),
        }
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.is_idle.load(Relaxed)
    }

    #[inline]
    pub fn note_default(&self, type_name: &'static str) {
        if !self.is_settled.load(Relaxed) {
            self.defaulted.lock().expect("a push does not panic").push(type_name);
        }
    }

    /// Call this when the hooks have been called.
    #[inline]
    pub fn settle(&self, hooks: &[Box<dyn Hooks>]) {
        if !self.is_settled.load(Relaxed) {
            let defaulted = self.defaulted.lock().expect("a push does not panic");
            self.is_idle.store(hooks.iter().all(|it| defaulted.contains(&it.type_name())), Relaxed);
            self.is_settled.store(true, Relaxed);
        }
    }
}
