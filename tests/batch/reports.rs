//! Reports in every format, on runs whose figures are easy to work out by hand.

use crate::bench::{Bench, SHELL, THEOREM, succeed};
use serde_json::{Value, json};

const HOSTILE: &str = "=1+1</script><img src=x onerror=document.title=1>,\"x\".p";

/// Two provers under a limit of 2 s: `a` solves p1 to p3, and `b` p1 and the hostile name.
fn bench(more: &str) -> Bench {
    let bench = Bench::new();
    let export = format!(
        "eprover-ml runs|1
         setup|A|a|-|fixed|a {{problem}}|da|ba|Abacus
         setup|B|b|-|scheduled|b {{limit}}|db|bb|Abacus
         series|a|A|2000|9000|100
         series|b|B|2000|9000|100
         problem|1|X|p1.p|Theorem
         a|Theorem|100|100|1
         b|ContradictoryAxioms|1500|1500|1
         problem|2|X|p2.p|-
         a|Satisfiable|1200|1200|1
         b|Timeout|2000|2000|1
         problem|3|Y|p3.p|-
         a|Theorem|20|20|1
         b|Crash|5|5|1|message=-oops
         problem|4|Y|{HOSTILE}|-
         a|GaveUp|1|1|1
         b|Theorem|500|500|1
         {more}
         end"
    );
    let lines: Vec<_> = export.lines().map(|line| line.trim().replace('|', "\t")).collect();
    bench.write("runs.txt", &lines.join("\n"));
    bench.ok("import runs.txt");
    bench
}

fn report(bench: &Bench, options: &str) -> Value {
    serde_json::from_str(&bench.ok(&format!("report --format json {options}"))).unwrap()
}

fn column(report: &Value, key: &str) -> Value {
    report["provers"].as_array().unwrap().iter().map(|prover| prover[key].clone()).collect()
}

#[test]
fn the_table_has_the_right_figures() {
    let bench = bench("");
    let expected = "\
4 problems, 2 s of CPU time each, on Abacus

prover        runs  solved  proofs  models  unique  failed  wall out   PAR2
a                4       3       2       1       2       0         0  1.330
b                4       2       2       0       1       1         0  2.500
virtual best     4       4       3       1       -       -         -  0.455

folder  problems  a  b  virtual best
X              2  2  1             2
Y              2  1  1             2
";
    assert_eq!(bench.ok("report"), expected);
    assert_eq!(bench.ok("report --db runs.txt"), expected);
    let report = report(&bench, "");
    assert_eq!(column(&report, "par2"), json!([1.33, 2.5]));
    assert_eq!(
        report["problems"][1]["results"][0],
        json!({"prover": "a", "status": "Satisfiable", "cpu": 1.2})
    );
}

#[test]
fn another_limit_keeps_only_what_is_settled() {
    let bench = bench("");
    let shorter = report(&bench, "--limit 1");
    assert_eq!((column(&shorter, "name"), column(&shorter, "solved")), (json!(["a"]), json!([2])));
    assert!(shorter["notes"][0].as_str().unwrap().contains("other limits, such as 2 s: 4"));
    assert!(bench.fails("report --prover c").contains("a prover called c"));
}

#[test]
fn a_limit_that_needed_no_new_run_is_still_the_one_reported() {
    let bench = Bench::new();
    bench.write("a.p", THEOREM);
    bench.write("b.p", "");
    assert_eq!([7, 9].map(|limit| bench.made(&format!(". {SHELL} --limit {limit}"))), [2, 0]);
    assert_eq!(report(&bench, "")["limit"], 9.0);
    assert_eq!(column(&report(&bench, "b.p"), "par2"), json!([18.0]));
}

#[test]
fn builds_and_machines_are_never_mixed_unasked() {
    let bench = bench(
        "setup|C|a|-|fixed|a {problem}|da|rebuilt|Abacus
         setup|D|a|-|fixed|a {problem}|da|ba|Slide rule
         series|c|C|2000|9000|100
         series|d|D|2000|9000|100
         c|Theorem|1|1|1
         problem|5|Y|p5.p|-
         d|Theorem|1|1|1",
    );
    let usual = report(&bench, "");
    assert_eq!(column(&usual, "name"), json!(["a#1", "b", "a#2"]));
    assert_eq!(column(&usual, "runs"), json!([4, 4, 1]));
    assert!(usual["notes"].to_string().contains("Slide rule"));
    assert_eq!(column(&report(&bench, "--common"), "runs"), json!([1, 1, 1]));
    assert_eq!(column(&report(&bench, "--machine Slide"), "runs"), json!([1]));
    assert_eq!(column(&report(&bench, "--training"), "runs"), json!([5, 4]));
}

#[test]
fn csv_has_a_row_a_run_and_no_formulas() {
    let text = bench("").ok("report --format csv");
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let rows: Vec<std::collections::HashMap<String, String>> =
        reader.deserialize().map(Result::unwrap).collect();
    let fields = |row: usize, names: [&str; 4]| names.map(|name| rows[row][name].clone());
    assert_eq!(rows.len(), 8);
    assert_eq!(
        fields(0, ["problem", "status", "cpu", "machine"]),
        ["p1.p", "Theorem", "0.1", "Abacus"]
    );
    assert_eq!(rows[5]["message"], "'-oops");
    assert_eq!(rows[7]["problem"], format!("'{HOSTILE}"));
}

#[test]
fn contradictions_come_first_and_fail_every_format() {
    // One against a header, and one between provers under different limits.
    let bench = bench(
        "series|b1|B|1000|9000|100
         b1|CounterSatisfiable|1|1|1
         problem|5|Z|p5.p|Satisfiable
         a|Unsatisfiable|1|1|1",
    );
    let output = |format| {
        let output = bench.command(&format!("report --format {format}")).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains("2 contradictions"));
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(output("table").starts_with(&format!(
        "CONTRADICTION Y/{HOSTILE}: Theorem by b; CounterSatisfiable by b
CONTRADICTION Z/p5.p: Satisfiable in its header; Unsatisfiable by a\n"
    )));
    assert!(output("json").starts_with(r#"{"contradictions":[{"#));
    assert!(
        output("csv")
            .lines()
            .skip(1)
            .map(|row| row.contains(",true,"))
            .eq((0..10).map(|row| row < 4))
    );
    let page = output("html");
    assert!(page.contains("<body>\n<section id=\"alarms\">") && !page.contains("<img"));

    bench.write("a.p", &format!("# Status : CounterSatisfiable\n{THEOREM}"));
    assert!(bench.ok(&format!("batch a.p {SHELL}")).contains("CONTRADICTION"));
    assert!(bench.fails(&format!("batch a.p {SHELL} --strict")).contains("Theorem by sh"));
}

#[test]
fn the_page_draws_sorts_and_filters_in_a_browser() {
    let bench = bench("");
    let user = r##"<script>
        const all = (query) => [...document.querySelectorAll(query)];
        const texts = (query) => all(query).map((node) => node.textContent);
        const order = () => texts("#problems td:first-child").map((t) => t.slice(0, 2)).join();
        const seen = { curves: texts("#cactus path title"), duel: texts("#duel") };
        Object.assign(seen, { points: all("#scatter circle").length, orders: [order()] });
        for (const column of [3, 3, 4]) {
            all("#problems th button")[column].click();
            seen.orders.push(order());
        }
        const filter = document.querySelector("#filter");
        filter.value = "ONERROR";
        filter.dispatchEvent(new Event("input"));
        all("#legend input")[0].click();
        Object.assign(seen, { row: texts("#problems td"), images: all("img").length });
        document.body.textContent = JSON.stringify(seen);
        </script></body>"##;
    let page = bench.write("page.html", &bench.ok("report --format html").replace("</body>", user));
    let mut browser = bench.program(
        "chromium",
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
         --disable-component-update --disable-sync --user-data-dir=profile --dump-dom",
    );
    // Chromium refuses to start its sandbox as root.
    let as_root = succeed(&mut bench.program("id", "-u")) == "0\n";
    let dom = succeed(browser.args(as_root.then_some("--no-sandbox")).arg(page));
    let seen = dom.split_once("<body>").unwrap().1.split_once("</body>").unwrap().0;
    let seen = seen.replace("&lt;", "<").replace("&gt;", ">");
    let expected = json!({
        "curves": ["virtual best: 4 solved", "b: 2 solved", "a: 3 solved"],
        "duel": ["Above the diagonal a is faster. It alone solves 2, and b alone 1."],
        "points": 4,
        "orders": ["p1,p2,=1,p3", "p3,p1,p2,=1", "=1,p2,p1,p3", "=1,p1,p2,p3"],
        "row": [HOSTILE, "Y", "", "0.500 s"],
        "images": 0,
    });
    assert_eq!(serde_json::from_str::<Value>(&seen).expect(&seen), expected);
}
