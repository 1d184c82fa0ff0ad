//! Measuring and ending all descendants of this process, through `/proc`.
//!
//! Control groups would do both, but users of a laptop or a cluster seldom may create them.

use super::process::{self, Pid, Reaped};
use std::collections::HashMap;
use std::os::unix::fs::DirEntryExt;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fs, thread};

/// What a tree has used so far.
#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub memory_kib: u64,
}

/// The processes that are known not to be ours, so that a sample need not read them again. The
/// inode of `/proc/PID` tells a reused id apart.
pub type Strangers = HashMap<Pid, u64>;

struct Stat {
    pid: Pid,
    parent: Pid,
    /// Its own and those of the children that it has waited for.
    ticks: u32,
    pages: u64,
}

impl Stat {
    fn read(pid: Pid) -> Option<Self> {
        let text = fs::read(format!("/proc/{pid}/stat")).ok()?;
        // The name in parentheses may hold anything. The field after it is the third in proc(5).
        let after_name = str::from_utf8(&text[memchr::memrchr(b')', &text)? + 1..]).ok()?;
        let fields: Vec<_> = after_name.split_ascii_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = (14..=17).map(field).sum::<Option<u64>>()?.try_into().ok()?;
        Some(Self { pid, parent: field(4)? as Pid, ticks, pages: field(24)? })
    }

    /// Resident KiB, with each shared page divided among its users.
    fn proportional_kib(&self) -> Option<u64> {
        let text = fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)).ok()?;
        let line = text.lines().find_map(|line| line.strip_prefix("Pss:"))?;
        line.split_whitespace().next()?.parse().ok()
    }
}

/// A run's processes. Dropping the tree kills them.
pub struct Tree<'a> {
    root: Pid,
    strangers: &'a mut Strangers,
    /// How the first process ended, once it has.
    pub exit: Option<ExitStatus>,
    pub usage: Usage,
    reaped_cpu: Duration,
    /// The sum of resident sizes when shared pages were last counted properly.
    counted_kib: u64,
}

impl<'a> Tree<'a> {
    /// `root` must lead a process group, and be our only child.
    pub fn new(root: Pid, strangers: &'a mut Strangers) -> Self {
        let (usage, reaped_cpu) = Default::default();
        Self { root, strangers, exit: None, usage, reaped_cpu, counted_kib: 0 }
    }

    /// Collects the children that have ended, and tells whether any is left.
    pub fn reap(&mut self) -> bool {
        loop {
            match process::reap() {
                Reaped::Ended { pid, exit, cpu, memory_kib } => {
                    self.reaped_cpu += cpu;
                    self.note(self.reaped_cpu, memory_kib);
                    if pid == self.root {
                        self.exit.get_or_insert(exit);
                    }
                }
                Reaped::Running => return true,
                Reaped::Nothing => return false,
            }
        }
    }

    /// Brings `usage` up to date with the processes that still run.
    pub fn sample(&mut self, memory_limit_kib: u64) {
        let (tick, page_kib) = process::stat_units();
        let members = self.members();
        let cpu = self.reaped_cpu + members.iter().map(|stat| tick * stat.ticks).sum::<Duration>();
        let resident = |stat: &Stat| stat.pages * page_kib;
        let sum: u64 = members.iter().map(resident).sum();
        let mut memory = members.iter().map(resident).max().unwrap_or(0);
        // Forked processes share pages, which the sum counts many times. Counting them once walks
        // page tables, so it is done only after real growth or when the limit is in question.
        if members.len() > 1 && sum > memory_limit_kib.min(self.counted_kib * 9 / 8) {
            self.counted_kib = sum;
            memory = memory.max(members.iter().filter_map(Stat::proportional_kib).sum());
        }
        self.note(cpu, memory);
    }

    /// Kills and collects every process. `usage` is then final.
    pub fn end(&mut self) {
        while self.reap() {
            if self.exit.is_none() {
                process::kill(-self.root);
            }
            self.members().iter().for_each(|stat| process::kill(stat.pid));
            thread::sleep(Duration::from_millis(1));
        }
    }

    fn note(&mut self, cpu: Duration, memory_kib: u64) {
        self.usage.cpu = self.usage.cpu.max(cpu);
        self.usage.memory_kib = self.usage.memory_kib.max(memory_kib);
    }

    /// All our descendants. Parents are read before their children, so one that is waited for in
    /// between goes uncounted for a moment, rather than counted twice.
    fn members(&mut self) -> Vec<Stat> {
        let us = std::process::id() as Pid;
        let known = std::mem::take(self.strangers);
        let mut children: HashMap<Pid, Vec<(Pid, u64)>> = HashMap::new();
        for entry in fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Ok(pid) = entry.file_name().to_string_lossy().parse() else { continue };
            if known.get(&pid) == Some(&entry.ino()) {
                self.strangers.insert(pid, entry.ino());
            } else if let Some(stat) = Stat::read(pid).filter(|_| pid != us) {
                children.entry(stat.parent).or_default().push((pid, entry.ino()));
            }
        }
        let mut take_descendants = |mut open: Vec<Pid>| {
            let mut found = Vec::new();
            while let Some(parent) = open.pop() {
                let next = children.remove(&parent).unwrap_or_default();
                open.extend(next.iter().map(|&(pid, _)| pid));
                found.extend(next);
            }
            found
        };
        let ours = take_descendants(vec![us]);
        // A process whose parent vanished during the scan is neither, and is read again next time.
        let others = take_descendants(self.strangers.keys().copied().chain([0]).collect());
        self.strangers.extend(others);
        ours.into_iter().filter_map(|(pid, _)| Stat::read(pid)).collect()
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        self.end();
    }
}
