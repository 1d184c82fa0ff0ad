//! `eprover-ml train`, from problems to a model that `eprover` uses.

use std::fs;
use std::path::Path;
use std::process::Command;

use eprover_ml::batch::Store;
use eprover_ml::control::{Event, Model};
use eprover_ml::heuristics::Lesson;
use eprover_ml::training::Teaching;

use crate::auto_ml::planning;
use crate::support::{Run, prove};
use crate::{build_chain, traced};

/// A walk of `steps` steps to the goal, beside one that leads nowhere.
fn walk(steps: usize) -> String {
    let far = format!("{}zero{}", "s(".repeat(steps), ")".repeat(steps));
    format!(
        "fof(start, axiom, reaches(zero)). fof(step, axiom, ![X]: (reaches(X) => reaches(s(X)))).
         fof(idle, axiom, strays(home) & ![X]: (strays(X) => strays(t(X)))).
         fof(far, conjecture, reaches({far}))."
    )
}

fn library(lengths: impl Iterator<Item = usize>) -> tempfile::TempDir {
    library_of(build_chain, lengths)
}

fn library_of(
    problem: fn(usize) -> String,
    lengths: impl Iterator<Item = usize>,
) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("problems")).unwrap();
    for steps in lengths {
        fs::write(folder.path().join(format!("problems/{steps}.p")), problem(steps)).unwrap();
    }
    folder
}

fn workbench(folder: &Path, args: &str) -> Run {
    let mut command = Command::new(env!("CARGO_BIN_EXE_eprover-ml"));
    command.current_dir(folder).args(args.split(' ')).env_remove("EPROVER_ML_MODEL");
    command.output().unwrap().into()
}

#[test]
fn a_trained_model_proves_and_is_rebuilt_from_its_exported_runs() {
    for learner in ["svm", "portfolio"] {
        let folder = library(110..134);
        let folder = folder.path();
        fs::write(folder.join("problems/broken.p"), "fof(a, axiom, p").unwrap();
        fs::copy(folder.join("problems/110.p"), folder.join("problems/again.p")).unwrap();
        let options = format!("--learner {learner} --from paper --limit 5");
        let run =
            workbench(folder, &format!("train problems --out a.model --no-validation {options}"));
        assert_eq!(run.code, Some(0), "{run:?}");
        assert!(run.stderr.contains("1 of 26 files repeat") && run.stderr.contains("broken.p"));

        let model = format!("--ml-model={}", folder.join("a.model").display());
        let run = prove(&["--auto-ml", &model], &build_chain(140));
        assert!(run.status() == "Theorem" && run.stdout.contains("# auto-ml: "), "{run:?}");

        assert_eq!(workbench(folder, "export --db a.model.db --out a.runs").code, Some(0));
        let run = workbench(folder, &format!("train --db a.runs --out b.model {options}"));
        assert_eq!(run.code, Some(0), "{run:?}");
        assert!(
            fs::read(folder.join("a.model")).unwrap() == fs::read(folder.join("b.model")).unwrap()
        );
        assert!(workbench(folder, "inspect b.model").stdout.contains("24 problems"));
    }
}

#[test]
fn the_starting_model_is_kept_if_no_held_out_problem_speaks_against_it() {
    let folder = library(110..150);
    let train = "train problems --out a.model --learner trees --limit 5 --from paper";
    assert_eq!(workbench(folder.path(), &format!("{train} --no-validation")).code, Some(0));
    fs::remove_file(folder.path().join("a.model")).unwrap();
    // With the runs stored and no time, a model can be fitted but not compared.
    let run = workbench(folder.path(), &format!("{train} --budget 0s"));
    assert!(run.stdout.contains("no gain"), "{run:?}");
    assert!(fs::read_to_string(folder.path().join("a.model.html")).unwrap().contains("no gain"));
    assert_eq!(Model::open(folder.path().join("a.model")).unwrap(), Model::open("paper").unwrap());
}

#[test]
fn an_existing_model_is_replaced_only_by_a_better_one() {
    let directory = library(110..150);
    let output = directory.path().join("a.model");
    // Its only strategy is the model finder, which proves no theorem.
    let (weak_model, _) = planning(&["model.search=true"]);
    let strong_model = Model { provenance: "existing".into(), ..Model::open("paper").unwrap() };
    fs::copy(&weak_model, directory.path().join("weak.model")).unwrap();
    let train = |options: &str| {
        let command =
            "train problems --out a.model --learner trees --limit 5 --validation-limit 0.5";
        let run = workbench(directory.path(), &format!("{command} {options}"));
        assert_eq!(run.code, Some(0), "{run:?}");
        run.stdout
    };

    fs::copy(&weak_model, &output).unwrap();
    let verdict = train("--from a.model");
    assert!(verdict.contains("a.model solves 0 ") && verdict.contains("is a gain"), "{verdict}");
    assert!(Model::open(&output).unwrap().provenance.contains("Trees"));

    fs::copy(&weak_model, &output).unwrap();
    let verdict = train("--from paper");
    assert!(verdict.contains("the existing model a.model solves 0 "), "{verdict}");
    assert_eq!(Model::open(&output).unwrap().strategies, strong_model.strategies);

    // Without time for the race, nothing shows that another model is better.
    fs::write(&output, strong_model.to_bytes()).unwrap();
    let verdict = train("--from weak.model --budget 0s");
    assert!(verdict.contains("no gain, so the file holds the existing model"), "{verdict}");
    assert_eq!(Model::open(&output).unwrap(), strong_model);
}

#[test]
fn the_counts_of_patterns_are_features_inside_the_prover() {
    let folder = library(110..125);
    let folder = folder.path();
    for steps in 110..125 {
        fs::write(folder.join(format!("problems/walk-{steps}.p")), walk(steps)).unwrap();
    }
    let train =
        "train problems --out a.model --learner trees --limit 5 --no-validation --distill 4";
    let run = workbench(folder, train);
    assert_eq!(run.code, Some(0), "{run:?}");
    let model = Model::open(folder.join("a.model")).unwrap();
    assert_eq!((model.patterns.len(), model.features.len()), (4, 53 + 4));

    let (problem, file) = (walk(130), folder.join("structure.json"));
    let probe = format!("--ml-strategy={}", model.strategies[0].strategy);
    prove(&[&probe, &format!("--ml-structure={}", file.display())], &problem);
    let structure = serde_json::from_str(&fs::read_to_string(file).unwrap()).unwrap();
    let option = format!("--ml-model={}", folder.join("a.model").display());
    let counts = traced(&["--auto-ml", &option], &problem).1.into_iter().find_map(|line| {
        let Event::Checkpoint { features, .. } = line.event else { return None };
        Some(features.row(&model.features[53..]))
    });
    let expected = model.patterns.iter().map(|pattern| f64::from(pattern.count(&structure)));
    assert_eq!(counts, Some(expected.collect()));
    assert!(counts.unwrap().iter().any(|&count| count > 0.0));
}

#[test]
fn data_that_teaches_nothing_is_explained() {
    for (lengths, message) in [(1..6, "nothing to choose"), (110..113, "needs 20 problems")] {
        let folder = library(lengths);
        let run = workbench(folder.path(), "train problems --out a.model --learner svm --limit 5");
        assert!(run.code == Some(1) && run.stderr.contains(message), "{run:?}");
        assert!(!folder.path().join("a.model").exists());
    }
}

#[test]
fn a_network_learns_from_proofs_to_leave_the_idle_walk_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let base = "--ml-strategy=selection_strategy=SelectNegativeLiterals heuristic_def=";
    let given = |queues: &str, steps| {
        let examples = format!("--ml-examples={}", file.path().display());
        let run = prove(
            &[&format!("{base}({queues})"), &examples, "-s", "--print-statistics"],
            &walk(steps),
        );
        assert_eq!(run.status(), "Theorem");
        run.statistic("Processed clauses")
    };
    let fifo = "1.FIFOWeight(ConstPrio)";
    let examples = |steps| {
        assert!(given(fifo, steps) >= 2.0 * steps as f64);
        [serde_json::from_str::<Lesson>(&fs::read_to_string(&file).unwrap()).unwrap()]
    };
    let lessons: Vec<_> = (20..50).map(examples).collect();
    let problems = Vec::from_iter(lessons.iter().map(|lessons| &lessons[..]));
    let teaching = Teaching { scorers: 1, ..Teaching::default() };
    let elders = teaching.fit(&problems, &[], 0);
    // One lesson would teach a new scorer little, but one that carries on forgets nothing.
    let heirs = teaching.fit(&problems[..1], &elders, 0);
    assert_eq!(heirs[0].reputations.iter().len(), elders[0].reputations.iter().len());
    for scorer in [&elders[0], &heirs[0]] {
        assert!(given(&format!("9.LearnedWeight(ConstPrio,{scorer}),{fifo}"), 60) < 80.0);
    }
}

#[test]
fn a_lesson_does_not_depend_on_names() {
    let lesson = |problem: &str| {
        let file = tempfile::NamedTempFile::new().unwrap();
        prove(&["--ml-strategy=", &format!("--ml-examples={}", file.path().display())], problem);
        serde_json::from_str::<Lesson>(&fs::read_to_string(&file).unwrap()).unwrap()
    };
    let renamed = walk(9).replace("reaches", "zz").replace("home", "a").replace('X', "Other");
    assert_eq!(lesson(&walk(9)), lesson(&renamed));
    assert!(lesson(&walk(9)).shapes.iter().filter(|(_, served)| *served).count() >= 9);
}

#[test]
fn scorers_are_learned_in_training_and_travel_with_the_runs() {
    // Learning needs 40 proofs, and on a loaded machine a few of the short runs time out.
    let folder = library_of(walk, 110..160);
    let folder = folder.path();
    let run = workbench(folder, "train problems --out a.model --no-validation --limit 5");
    assert!(run.stderr.contains("learning clause selection from"), "{run:?}");
    assert_eq!(workbench(folder, "export --db a.model.db --out a.runs").code, Some(0));
    let scorers = |file: &str| Store::read(folder.join(file)).unwrap().scorers().unwrap();
    assert_eq!(scorers("a.runs"), scorers("a.model.db"));
    let old = Model::open("default").unwrap().scorers;
    assert!(
        scorers("a.runs").len() > 1 && scorers("a.runs").keys().all(|it| !old.contains_key(it))
    );
}

#[test]
fn a_table_of_anyones_runs_is_cross_validated_and_learned_from() {
    let folder = tempfile::tempdir().unwrap();
    let row =
        |k: u32| if k < 30 { format!("p{k},{k},1,NA\n") } else { format!("p{k},{},,2\n", k + 100) };
    let table =
        "problem,size,time:small,time:large\n".to_owned() + &String::from_iter((0..50).map(row));
    fs::write(folder.path().join("runs.csv"), table).unwrap();
    let tallies = |how: &str| {
        let run = workbench(folder.path(), &format!("evaluate --limit 10 --csv {how}"));
        let lines = run.stdout.lines().map(|l| Vec::from_iter(l.split_whitespace()).join(" "));
        Vec::from_iter(lines.skip(1).take(3))
    };
    let expected = ["small 30 230.0", "large 20 340.0", "learned pick 50 70.0"];
    assert_eq!(tallies("runs.csv --learner nearest"), expected);

    let run = workbench(folder.path(), "train --csv runs.csv --limit 10 --out a.model");
    assert!(run.code == Some(0) && run.stderr.contains("no strategy is called small"), "{run:?}");
    fs::write(folder.path().join("new.csv"), "time:large,time:small,size\n,3,5\n4,,140\n").unwrap();
    assert_eq!(tallies("new.csv --model a.model")[2], "learned pick 2 7.0");
}
