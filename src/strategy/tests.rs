use super::*;

fn parse(text: &str) -> Strategy {
    text.parse().unwrap()
}

/// Stored strategies omit defaults, so a changed default changes what they mean: migrate them
/// before you edit a line of this file. A new parameter only adds its line.
#[test]
fn no_default_has_changed() {
    let format_default = |row: &Parameter| format!("{}={}", row.key, row.default);
    let expected = Vec::from_iter(include_str!("released_defaults.txt").lines());
    assert_eq!(Vec::from_iter(list_parameters().map(format_default)), expected);
}

#[test]
fn every_row_is_consistent_with_the_table() {
    for row in list_parameters() {
        assert!(std::ptr::eq(find_parameter(row.key).unwrap(), row), "{} is repeated", row.key);
        assert!(!row.values.contains(&row.default), "{}", row.key);
        let sampled = row.samplings.iter().flat_map(|it| it.values.split_whitespace());
        let lossy = row.losses.iter().flat_map(|loss| loss.values.iter().copied());
        for text in row.values.iter().copied().chain(sampled).chain(lossy).chain([row.default]) {
            let canonical_text = row.parse(text).map(|value| value.to_string());
            assert_eq!(canonical_text.as_deref(), Some(text), "{}", row.key);
        }
        for (key, _) in parse(row.prerequisites).settings() {
            assert!(key != row.key && find_parameter(key).is_some(), "{}: {key}", row.key);
        }
        for key in row.losses.iter().filter_map(|loss| loss.combined_with) {
            assert!(find_parameter(key).is_some(), "{}: {key}", row.key);
        }
        for sampling in row.samplings {
            if let Trigger::With(key) = sampling.trigger {
                let triggers = find_parameter(key).unwrap().samplings.iter().map(|it| it.trigger);
                let leading_count = triggers.filter(|it| !matches!(it, Trigger::With(_))).count();
                assert_eq!(leading_count, 1, "{}: {key}", row.key);
            }
        }
    }
}

#[test]
fn values_are_typed_and_their_text_is_canonical() {
    let strategy = parse("goal.factor=0.50 lrs.seconds=limit bce=true lit_cmp=01 my.key=01");
    assert_eq!(strategy.to_string(), "bce=true goal.factor=0.5 lrs.seconds=limit my.key=01");
    for (key, expected) in [
        ("goal.factor", Some(Value::Real(0.5))),
        ("lrs.seconds", Some(Value::Text("limit"))),
        ("bce", Some(Value::Boolean(true))),
        ("lit_cmp", Some(Value::Integer(1))),
        ("ext.length", Some(Value::Integer(5))),
        ("my.key", Some(Value::Text("01"))),
        ("my.other", None),
    ] {
        assert_eq!(strategy.get_value(key), expected, "{key}");
    }
}

#[test]
fn a_key_with_a_dot_stays_in_the_text_at_its_default() {
    let strategy = parse("split.parts=any split_method=0");
    assert_eq!(strategy.to_string(), "split.parts=any");
    assert_eq!((strategy.get("split_method"), strategy.get("split.clauses")), (Some("0"), None));
}

#[test]
fn the_earliest_difference_decides_how_to_switch() {
    let base = parse("ordertype=LPO4");
    let get_difference = |text| base.difference(&parse(text));
    assert_eq!(get_difference("ordertype=LPO4 split_clauses=+0"), None);
    assert_eq!(get_difference("ordertype=LPO4 heuristic_name=FIFO"), Some(Stage::Selection));
    assert_eq!(get_difference("heuristic_name=FIFO"), Some(Stage::Calculus));
    for text in ["pred_elim_gates=true", "goal.defs=top", "ordertype=LPO4 my.option=1"] {
        assert_eq!(get_difference(text), Some(Stage::Preprocessing), "{text}");
    }
}

#[test]
fn an_error_names_the_key_the_value_and_what_is_accepted() {
    let get_error = |text: &str| text.parse::<Strategy>().unwrap_err();
    assert_eq!(get_error("condensing"), StrategyError::Word("condensing".into()));
    assert_eq!(get_error("condense=true"), StrategyError::Key("condense".into()));
    for (key, value, expected) in [
        ("condensing", "1", "; expected true or false"),
        ("split_clauses", "32", "; expected an integer from 0 to 31"),
        ("neg_ext", "some", "; expected one of off, all, max"),
        ("lrs.seconds", "NaN", "; expected a number from 0 to 1000000, or limit"),
        ("heuristic_name", "a}", "; expected an identifier"),
        ("sine", "\"}", "; expected letters, digits and the characters _.,:*+-()<>=~"),
        ("my.key", "\"", ""),
    ] {
        let message = get_error(&format!("{key}={value}")).to_string();
        assert_eq!(message, format!("`{value}` is not a value for `{key}`{expected}"));
    }
}

#[test]
fn queues_are_parsed_and_formatted_without_loss() {
    let text = "heuristic_def=(4.Refinedweight(SimulateSOS,3,2,2,1.5,2),1.FIFOWeight(ConstPrio))";
    let queues = parse(text).get_queues();
    assert_eq!(queues[1], Queue { turns: 1, function: "FIFOWeight(ConstPrio)".into() });
    let mut strategy = Strategy::default();
    strategy.set_queues(&queues).unwrap();
    assert_eq!(strategy.to_string(), text);
}

#[test]
fn scorers_that_are_written_out_are_replaced_by_their_names() {
    let format_strategy = |[first, second]: [&str; 2]| {
        format!(
            "heuristic_def=(3*LearnedWeight(ConstPrio,{first}),2*LearnedWeight(PreferGoals,\
             {second}),1*LearnedWeight(DeferSOS,{first}))"
        )
    };
    // The text of the first is a prefix of that of the second.
    let bank = "nb".repeat(72);
    let texts = [bank.clone(), format!("{bank},{bank},Rabcdez")];
    let names = texts.each_ref().map(|text| name_scorer(text));
    let named_text = format_strategy([&names[0], &names[1]]);

    let mut strategy = parse(&format_strategy([&texts[0], &texts[1]]));
    assert_eq!((strategy.to_string(), &strategy), (named_text.clone(), &parse(&named_text)));
    let attached = BTreeMap::from_iter(strategy.list_attached_scorers());
    assert_eq!(attached, BTreeMap::from([(&*names[0], &*texts[0]), (&*names[1], &*texts[1])]));

    strategy.set_queues(&strategy.get_queues()[..1]).unwrap();
    assert_eq!(Vec::from_iter(strategy.list_attached_scorers()), [(&*names[0], &*texts[0])]);
    strategy.reset(QUEUES_KEY);
    assert_eq!(strategy.list_attached_scorers().count(), 0);
}
