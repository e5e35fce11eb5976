//! The sizes that shipped files state are those that they have.

use endlore_mining::{
    Document, Scope, rules,
    strategy::{METHODS, Plan, SHIPPED},
};

fn size(name: &str, text: &str) -> usize {
    let document = Document::parse(name, text).unwrap();
    let scope = Scope::new(document.ending.as_ref().unwrap()).unwrap().with(&document).unwrap();
    if document.rule_lists.is_empty() {
        return Plan::from_document(&document).unwrap().size(&scope);
    }
    scope.size(document.rule_lists.iter().flat_map(|list| &list.rules).map(|(condition, _)| condition))
}

#[test]
fn each_shipped_file_states_its_size() {
    let mut wrong = Vec::new();
    for (name, text) in SHIPPED.iter().chain(rules::SHIPPED) {
        let (_, stated) = text.split_once(", size ").unwrap();
        let stated: String = stated.chars().take_while(char::is_ascii_digit).collect();
        if stated != size(name, text).to_string() {
            wrong.push(format!("{name} states {stated}, and has {}", size(name, text)));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn the_methods_from_the_literature_have_the_sizes_in_the_manual() {
    let expected = [
        ("krk-bratko", 56),
        ("krk-huberman", 12),
        ("krk-capablanca", 14),
        ("kqk-staged", 6),
        ("kbbk-staged", 7),
        ("kbnk-staged", 9),
        ("knnnk-staged", 12),
        ("kpk-promotion", 41),
        ("kbbkn-roycroft", 25),
    ];
    let text = |name: &str| METHODS.iter().find(|&&(method, _)| method == name).unwrap().1;
    assert_eq!(expected.map(|(name, _)| (name, size(name, text(name)))), expected);
}
