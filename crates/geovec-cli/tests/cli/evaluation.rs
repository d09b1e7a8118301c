use crate::Folder;

const VECTORS: &str = "clay 1 0 0\nclaystone 1 0 1\nsand 0 1 0\nsandstone 0 1 1\nice -1 -1 0\n";

fn folder_with_suite() -> Folder {
    let folder = Folder::new();
    folder.write("model.txt", VECTORS);
    folder.write("small.txt", VECTORS.replace("ice", "firn"));
    std::fs::create_dir(folder.path("suite")).unwrap();
    folder.write("suite/analogy.txt", ": rock\nClay claystone sand sandstone\nclay shale a b\n");
    folder.write("suite/relatedness.tsv", "clay\tclaystone\t0\nclay\tsand\t1\nice\tclay\t2\n");
    let words = "t,a,clay\nt,a,claystone\nt,b,sand\nt,b,sandstone\n";
    folder.write("suite/categorisation.csv", format!("test,category,word\n{words}"));
    folder
}

#[test]
fn json_has_the_fixed_keys_and_only_the_paper_drops_the_sign() {
    let folder = folder_with_suite();
    let report = folder.json("eval model.txt --suite suite --top 2");
    for key in ["top1", "top2", "top3", "top5", "top10", "coverage"] {
        assert_eq!(report["analogy"][key], 0.5, "{key}");
    }
    let number = |report: &serde_json::Value, key| report.pointer(key).unwrap().as_f64().unwrap();
    assert!(number(&report, "/relatedness/pearson") < -0.999);
    assert!(number(&report, "/relatedness/spearman") < -0.999);
    let sum = 0.5 - 1.0 + number(&report, "/categorisation/v_measure");
    assert!((number(&report, "/overall") - sum / 3.0).abs() < 1e-6);
    assert!(report.get("items").is_none());

    let paper = folder.json("eval model.txt --suite suite --preset paper --items");
    assert_eq!(paper["analogy"]["method"], "pair-direction");
    assert!(number(&paper, "/relatedness/pearson") > 0.999);
    assert_eq!(paper["items"]["unknown_words"], serde_json::json!(["a", "b", "shale"]));
}

#[test]
fn a_baseline_is_compared_on_all_items_and_on_common_ones() {
    let folder = folder_with_suite();
    let command = "eval model.txt --suite suite --baseline small.txt";
    let report = folder.json(command);
    assert_eq!(report["overall"], folder.json("eval model.txt --suite suite")["overall"]);
    assert_eq!(report["comparison"]["common"]["reports"][1]["relatedness"]["items"], 2);
    let csv = folder.ok(&format!("{command} --csv"));
    assert!(csv.contains("\nsmall.txt,all,analogy,top1,0.5,0.5,0.5,0.5,0,,,0,,"), "{csv}");
}

#[test]
fn every_output_says_that_the_built_in_suite_is_model_labelled() {
    let folder = folder_with_suite();
    for option in ["--json", "--csv", "--markdown", "--sections", "--items --csv", "--half tuning"]
    {
        let output = folder.ok(&format!("eval model.txt --resamples 10 {option}"));
        assert!(output.contains("model-labelled, one rater"), "{option}");
    }
}

#[test]
fn the_curve_grows_to_the_model_that_train_makes() {
    let folder = Folder::with_sample();
    let recipe = "sample.txt --dim 8 --epochs 3";
    let curve = folder.json(&format!("curve {recipe} --half tuning --shares 0.00001,0.5,1"));
    folder.ok(&format!("train {recipe} -o model"));
    let [none, half, whole] = &curve["points"].as_array().unwrap()[..] else { panic!() };
    assert!(none["overall"].is_null());
    let share = half["tokens"].as_f64().unwrap() / whole["tokens"].as_f64().unwrap();
    assert!((0.3..0.52).contains(&share), "{share}");
    assert!(whole["overall"].is_number());
    assert_eq!(whole["overall"], folder.json("eval model --half tuning")["overall"]);
}

#[test]
fn bad_suites_and_parameters_are_refused() {
    let folder = folder_with_suite();
    folder.write("suite/analogy.txt", ": rock\nclay claystone sand\n");
    folder.refuses("eval model.txt --suite suite", "analogy.txt, line 2");
    folder.refuses("eval model.txt --suite missing", "missing");
    folder.refuses("eval model.txt --top 0", "rank");
    folder.refuses("curve model.txt --shares 1.5", "share");
}
