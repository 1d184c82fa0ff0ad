//! Reading a database needs no write permission.

use crate::bench::{Bench, SHELL, THEOREM, WORKBENCH, succeed};
use eprover_ml::batch::Store;
use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

const NOBODY: u32 = 65534;

#[test]
fn a_read_only_database_is_reported_exported_and_merged() {
    let bench = Bench::new();
    let set_mode = |name: &str, mode| {
        fs::set_permissions(bench.path(name), Permissions::from_mode(mode)).unwrap()
    };
    bench.write("a.p", THEOREM);
    // Root ignores permissions, so it runs a copy of the program as another user.
    succeed(bench.program("cp", "").args([WORKBENCH, "workbench"]));
    set_mode("", 0o777);
    set_mode("workbench", 0o755);
    let create_command = |line: &str| {
        let mut command = bench.program(bench.path("workbench").to_str().unwrap(), line);
        if fs::metadata(bench.path("a.p")).unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    };

    // While a connection is open, the run stays in the log.
    let store = Store::open(bench.path("runs.db")).unwrap();
    bench.made(&format!("a.p {SHELL}"));
    let expected = bench.ok("export");
    succeed(&mut bench.program(
        "sh",
        "-c 'mkdir killed no-index; cp runs.db* killed; cp runs.db runs.db-wal no-index'",
    ));
    drop(store);
    succeed(
        &mut bench
            .program("sh", "-c 'mkdir closed? rollback; cp runs.db closed?; cp runs.db rollback'"),
    );
    let connection = rusqlite::Connection::open(bench.path("rollback/runs.db")).unwrap();
    connection.pragma_update(None, "journal_mode", "delete").unwrap();
    drop(connection);

    for directory in ["closed?", "killed", "no-index", "rollback"] {
        let list_files = || succeed(&mut bench.program("ls", directory));
        let files = list_files();
        for (directory_mode, file_mode) in [(0o555, 0o444), (0o555, 0o666), (0o777, 0o444)] {
            files.lines().for_each(|name| set_mode(&format!("{directory}/{name}"), file_mode));
            set_mode(directory, directory_mode);
            let run =
                |line: &str| succeed(&mut create_command(&format!("{line} {directory}/runs.db")));
            assert_eq!(run("export --db"), expected, "{directory}");
            assert!(run("report --format csv --db").contains("Theorem"));
            assert!(run("merge --db merged.db").ends_with(": 1 new\n"));
            fs::remove_file(bench.path("merged.db")).unwrap();
            let output = create_command(&format!("batch a.p {SHELL} --db {directory}/runs.db"))
                .output()
                .unwrap();
            assert!(String::from_utf8_lossy(&output.stderr).contains("is read-only"), "{output:?}");
            assert_eq!(list_files(), files);
        }
    }
}
