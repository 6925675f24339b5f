//! Caffe2's sources against its published catalogue.
//!
//! `OPDOC_CAFFE2` names a checkout of facebookarchive/caffe2 at a63ed730f3, which no package holds.

use std::collections::BTreeMap;

use opdoc_conformance::{corpus, opdoc, read, succeed};
use serde_json::Value;

/// The original's parser reorders text and adds markup, so a doc is compared as a bag of words.
fn words(text: &str) -> Vec<&str> {
    let mut words: Vec<&str> =
        text.split(|it: char| !it.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.sort_unstable();
    words
}

/// The original writes a URL twice, as `[url](url)`.
fn without_link_targets(text: &str) -> String {
    let mut parts = text.split("](http");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |mut text, part| {
        let label = text.rfind("[http").map_or(0, |at| text.len() - at - "[http".len());
        text.push(' ');
        text + part.get(label..).unwrap_or_default()
    })
}

fn sections(page: &str) -> BTreeMap<&str, &str> {
    page.split("\n## ").skip(1).filter_map(|section| section.split_once('\n')).collect()
}

/// The table of the published catalogue, as it would print an operator of our JSON.
fn interface(operator: &Value) -> String {
    let mut table = String::new();
    for (title, key) in [("Arguments", "attributes"), ("Inputs", "inputs"), ("Outputs", "outputs")] {
        for (nth, item) in operator[key].as_array().unwrap().iter().enumerate() {
            table += &if nth == 0 { format!("*{title}* | \n") } else { String::new() };
            table += &format!(
                "`{}` | {}\n",
                item["name"].as_str().unwrap(),
                item["description"].as_str().unwrap()
            );
        }
    }
    table
}

#[test]
#[ignore = "needs a Caffe2 checkout in OPDOC_CAFFE2"]
fn every_published_operator_has_the_same_parameters_words_and_link() {
    let tree = std::env::var("OPDOC_CAFFE2").expect("OPDOC_CAFFE2 names the checkout");
    let json = succeed(opdoc().args(["render", &tree, "--format", "json"])).json();
    assert_eq!(json["unresolved"], Value::Array(Vec::new()));
    let operators: BTreeMap<&str, &Value> =
        json["operators"].as_array().unwrap().iter().map(|it| (it["name"].as_str().unwrap(), it)).collect();
    let (page, published) =
        (succeed(opdoc().args(["render", &tree])).stdout, read(corpus("caffe2/operators-catalogue.md")));
    let (ours, published) = (sections(&page), sections(&published));
    assert_eq!(published.len(), 554);

    let (mut differences, mut private) = (Vec::new(), 0);
    for (name, section) in published {
        let operator = operators[name];
        let (head, code) = section.split_once("### Code").unwrap();
        let (doc, table) = head.split_once("### Interface").unwrap_or((head, ""));
        let doc = without_link_targets(&doc.replace("No documentation yet.", ""));
        let table = table.replace("---------- | ----------", "").replace("`None` | \n", "");
        let link = code.split_whitespace().next().unwrap();
        let mut check =
            |what: &str, is_same: bool| differences.extend((!is_same).then(|| format!("{name}: {what}")));
        check("doc", words(&doc) == words(operator["doc"].as_str().unwrap()));
        check("parameters", table.split_whitespace().eq(interface(operator).split_whitespace()));
        if operator["private"] == true {
            private += 1;
            check("is shown although private", !ours.contains_key(name));
        } else {
            let (shown, _) = ours[name].split_once("### Code").unwrap();
            let shown = words(shown);
            check("page", words(&doc).iter().all(|word| shown.binary_search(word).is_ok()));
            check("link", ours[name].contains(link));
        }
    }
    assert_eq!((differences, private), (Vec::new(), 2));
}
