//! `--db` and `--keep` overwrite no input, database or model.

use crate::bench::{Bench, SHELL, THEOREM};
use eprover_ml::batch::load_problems;
use eprover_ml::control::Model;
use rusqlite::Connection;
use std::fs;
use std::os::unix::fs::symlink;

#[test]
fn long_and_similar_names_get_their_own_kept_files() {
    let bench = Bench::new();
    for suffix in ["a", "b"] {
        bench.write(
            &format!("set/x{}{suffix}.p", "é".repeat(125)),
            &format!("{THEOREM} # {suffix}"),
        );
    }
    let names = ["p".repeat(300), "p".repeat(301), "a/b".into(), "a_b".into(), "..".into()];
    let provers = names
        .iter()
        .enumerate()
        .map(|(index, name)| format!(" --prover '{name}=sh {{problem}} {index}'"));
    assert_eq!(bench.made(&format!("set --keep out {}", provers.collect::<String>())), 10);
    let directories = fs::read_dir(bench.path("out")).unwrap();
    let file_counts = directories.map(|entry| fs::read_dir(entry.unwrap().path()).unwrap().count());
    assert_eq!(Vec::from_iter(file_counts), [2; 5]);
}

#[test]
fn kept_files_replace_no_input_database_or_model() {
    let bench = Bench::new();
    let problem = bench.write("a.p", THEOREM);
    let digest = load_problems(&[&problem]).unwrap()[0].info.digest.clone();
    bench.write("list.txt", "a.p");
    bench.write("out/sh/.keep", "");
    bench.made(&format!("a.p {SHELL} --db other.db"));
    bench.ok("export --db other.db --out runs.txt");
    fs::write(bench.path("my.model"), Model::open("paper").unwrap().to_bytes()).unwrap();
    let line = format!("batch list.txt {SHELL} --keep out/../out");
    let kept = |extension| bench.path(format!("out/sh/a.p-{}-5s.{extension}", &digest[..8]));
    for name in ["a.p", "list.txt", "other.db", "runs.txt", "my.model"] {
        let original = fs::read(bench.path(name)).unwrap();
        for path in ["out", "proof"].map(kept) {
            fs::hard_link(bench.path(name), &path).unwrap();
            assert!(bench.fails(&line).contains(": it is "));
            assert_eq!(fs::read(&path).unwrap(), original, "{name}");
            fs::remove_file(path).unwrap();
        }
    }
    symlink(bench.write("notes", "text"), kept("out")).unwrap();
    bench.ok(&line);
    assert_eq!(bench.read("notes"), "text");
}

#[test]
fn a_file_that_is_no_run_database_stays_untouched() {
    let bench = Bench::new();
    bench.write("a.p", THEOREM);
    bench.write("empty.p", "");
    bench.write("new.db-wal", &format!("{THEOREM} # 2"));
    symlink("empty.p", bench.path("link")).unwrap();
    bench.write("newline", "\n");
    bench.write("text", &"text\n".repeat(100));
    // Copies of open databases, with the schema in the log and in the main file.
    let foreign = Connection::open(bench.path("open.db")).unwrap();
    for (name, sql) in [
        ("logged.db", "PRAGMA journal_mode = WAL; CREATE TABLE t (x)"),
        ("foreign.db", "PRAGMA wal_checkpoint; INSERT INTO t VALUES (1)"),
    ] {
        foreign.execute_batch(sql).unwrap();
        for suffix in ["", "-wal"] {
            fs::copy(bench.path(format!("open.db{suffix}")), bench.path(format!("{name}{suffix}")))
                .unwrap();
        }
    }
    for name in ["link", "new.db", "newline", "text", "logged.db", "foreign.db"] {
        let read_files =
            || ["", "-wal"].map(|suffix| fs::read(bench.path(format!("{name}{suffix}"))).ok());
        let original = read_files();
        assert!(
            bench
                .fails(&format!("batch a.p empty.p new.db-wal {SHELL} --db {name}"))
                .contains(name)
        );
        assert!(read_files() == original, "{name}");
    }
}
