use geovec_text::{Pipeline, Settings};

use crate::assert_tokens;

fn pipeline(toml: &str) -> Pipeline {
    Pipeline::new(Settings::from_toml(toml).unwrap()).unwrap()
}

const MEDICINE: &str = r#"
stop_words = ["Patient"]
protected = ["COVID-19", "in vitro", "T cell", "IL-6"]
no_break_after = ["b.i.d.", "tabs."]
lemmas = { metastases = "metastasis" }

[abbreviations]
MI = "myocardial infarctions"
"h/o" = "history of"
hx = "hx taken"
"#;

#[test]
fn the_users_lists_serve_another_field() {
    assert_tokens(
        &pipeline(MEDICINE),
        &[
            ("Patients with H/O MI ran 3 mi", "history myocardial infarction ran mi"),
            (
                "COVID-19 raises IL-6, not IL-60, In\nVitro in T-cells",
                "COVID-19 raise IL-6 not il in_vitro T_cell",
            ),
            ("Two tabs. Daily hx of Metastases", "two tab daily hx taken metastasis"),
        ],
    );
}

#[test]
fn each_stage_can_be_switched() {
    for (setting, text, expected) in [
        ("remove_tex = false", r"\emph{rock}", "emph rock"),
        ("mend_characters = false", "ﬂint", "ﬂint"),
        ("mend_broken_words = false", "sedi-\nment", "sedi ment"),
        ("remove_links = false", "http://example.org", "http example org"),
        ("remove_citations = false", "soil (Jenny, 1941)", "soil jenny"),
        ("line_ends = 'sentence'", "red clay\ngrey shale", "red clay | grey shale"),
        ("line_ends = 'space'", "Red clay\nGrey shale", "red clay grey shale"),
        ("keep_symbols = false", "Bt1 CaCO3", "bt caco"),
        ("keep_hyphens = false", "Fe-rich", "Fe rich"),
        ("lemmatize = false", "rocks", "rocks"),
        ("stop_list = 'none'", "the rock", "the rock"),
        ("stop_list = 'nltk'", "no rock", "rock"),
        ("min_word_length = 5", "Fe clay shale", "Fe shale"),
        ("min_sentence_length = 2", "Clay. Red shale.", "red shale"),
        ("drillers_abbreviations = true", "gry", "grey"),
        ("base = 'paper'\nmin_sentence_length = 1", "no Bt clays", "clay"),
        ("base = 'none'\nphrases = ['The Rocks']", "The Rocks The\nRocks", "The_Rocks The | Rocks"),
    ] {
        assert_tokens(&pipeline(setting), &[(text, expected)]);
        assert_ne!(
            pipeline(setting).tokenize(text),
            Pipeline::domain().tokenize(text),
            "{setting}"
        );
    }
}

#[test]
fn faults_name_the_file_the_place_and_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("text.toml");
    let fault = || Settings::from_file(&path).unwrap_err().to_string();
    assert!(fault().starts_with("cannot read"));
    for (toml, expected) in [
        ("\nstopwords = []", "line 2: unknown field `stopwords`, expected one of"),
        ("lemmatize = 'yes'", "line 1: invalid type: string \"yes\", expected a boolean"),
        ("base = 'papers'", "line 1: unknown variant `papers`"),
        ("\n\nprotected = [in situ]", "line 3: "),
        ("stop_words = ['et al']", "stop_words: \"et al\" is not one word"),
        ("protected = ['']", "protected: \"\" does not start with a letter or a digit"),
        ("phrases = ['loam']", "phrases: \"loam\" is not two to five terms"),
        ("min_sentence_length = 11", "min_sentence_length: \"11\" is above 10"),
        ("base = 'none'\nlemmatize = true", "base: \"lemmatize\" cannot be set"),
    ] {
        std::fs::write(&path, toml).unwrap();
        assert!(fault().contains(&format!("text.toml: {expected}")), "{}", fault());
    }
}

#[test]
fn a_file_from_windows_gives_the_same_settings() {
    assert_eq!(
        pipeline(&format!("\u{FEFF}{}", MEDICINE.replace('\n', "\r\n"))),
        pipeline(MEDICINE)
    );
}

#[test]
fn a_saved_pipeline_comes_back_equal() {
    for pipeline in [
        Pipeline::domain().for_borehole_logs(),
        Pipeline::paper(),
        Pipeline::none(),
        pipeline(MEDICINE),
    ] {
        assert_eq!(Pipeline::from_bytes(&pipeline.to_bytes()).unwrap(), pipeline);
    }
    assert_eq!(
        pipeline("stop_words = ['a', 'b']").to_bytes(),
        pipeline("stop_words = ['b', 'a']").to_bytes()
    );
    assert_eq!(
        pipeline("lemmatize = false\nphrases = ['a b']").to_string(),
        "domain, with its own lemmatize, 1 phrase"
    );
}

#[test]
fn other_versions_and_lists_are_refused() {
    let saved = String::from_utf8(Pipeline::paper().to_bytes()).unwrap();
    let fault = |bytes: &str| Pipeline::from_bytes(bytes.as_bytes()).unwrap_err().to_string();
    assert!(fault(&saved.replace("\"version\":1", "\"version\":2")).contains("geovec-text 2"));
    assert!(
        fault(&saved.replace("nltk-english-198", "nltk-english-179")).contains("nltk-english-179")
    );
    assert!(fault(&saved[..40]).starts_with("cannot load the saved text pipeline"));
}
