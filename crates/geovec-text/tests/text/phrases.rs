use geovec_core::MemoryBudget;
use geovec_core::{TextPiece, TextToTerms};
use geovec_text::{Error, PhraseOptions, Pipeline};

use crate::assert_tokens;

const SAMPLE: &str = include_str!("../../../../testdata/geology.txt");

fn learn(
    base: &Pipeline,
    text: &str,
    change: impl Fn(&mut PhraseOptions),
) -> Result<Pipeline, Error> {
    let mut options = PhraseOptions::default();
    change(&mut options);
    base.learn_phrases(
        [Ok(TextPiece::document(text))].into_iter(),
        &options,
        &MemoryBudget::default(),
    )
}

#[test]
fn learns_neighbours_but_not_lists() {
    let text = "Banded iron formations hold quartz, hematite and chert.\n\nSandy loam.\n\n"
        .repeat(12)
        + SAMPLE;
    let learned = learn(&Pipeline::domain(), &text, |_| {}).unwrap();
    let reloaded = Pipeline::from_bytes(&learned.to_bytes()).unwrap();
    for pipeline in [learned, reloaded] {
        assert_tokens(
            &pipeline,
            &[
                (
                    "A banded iron formation under sandy loams",
                    "banded_iron_formation under sandy_loam",
                ),
                ("quartz, hematite and chert", "quartz hematite chert"),
                ("sandy, loam. Sandy or loam", "sandy loam | sandy loam"),
            ],
        );
        assert_eq!(pipeline.terms("Sandy loam"), ["sandy_loam"]);
    }
}

#[test]
fn the_threshold_is_npmi_at_the_weakest_split() {
    // Of 10 terms: a b 2, a 3, b 2, so ln(0.2 / 0.06) / -ln 0.2 = 0.748. b c likewise with c 4: 0.569,
    // as is a b | c, while a | b c is 0.748.
    let text = "a b c\na b c\na\nc\nc\nd";
    let phrases = |threshold| {
        let learned = learn(&Pipeline::none(), text, |options| {
            (options.threshold, options.min_count) = (threshold, 2)
        });
        learned.unwrap().settings().phrases.clone()
    };
    assert_eq!(phrases(0.749), [""; 0]);
    assert_eq!(phrases(0.748), ["a b"]);
    assert_eq!(phrases(0.570), ["a b"]);
    assert_eq!(phrases(0.569), ["a b", "a b c", "b c"]);
}

#[test]
fn neither_threads_nor_memory_change_the_phrases() {
    let text = SAMPLE.repeat(20);
    let learn_on = |threads, memory| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut options = PhraseOptions::default();
            options.min_count = 60;
            let pieces = [Ok::<_, Error>(TextPiece::document(&text))].into_iter();
            Pipeline::domain().learn_phrases(pieces, &options, &MemoryBudget::new(memory)).unwrap()
        })
    };
    let in_memory = learn_on(1, u64::MAX);
    assert!(in_memory.settings().phrases.contains(&"parent material".to_owned()));
    assert_eq!(learn_on(7, 0), in_memory);
}

#[test]
fn bad_options_are_refused() {
    let fault = |change: fn(&mut PhraseOptions)| {
        learn(&Pipeline::paper(), "", change).unwrap_err().to_string()
    };
    assert!(
        fault(|options| options.threshold = f64::NAN).contains("\"NaN\" is not between -1 and 1")
    );
    assert!(fault(|options| options.max_words = 1).contains("between 2 and 5"));
    assert!(fault(|options| options.min_count = 0).contains("at least 1"));
}
