use geovec_core::TextToTerms;
use geovec_text::Pipeline;

use crate::assert_tokens;

#[test]
fn cleans_as_published() {
    assert_tokens(
        &Pipeline::paper(),
        &[
            (
                "The Bt horizon (10YR 5/3, pH 6.5) has no fine-grained CaCO3.",
                "horizon fine grained caco",
            ),
            ("Granite weathers. Basalt flows cool quickly.", "basalt flow cool quickly"),
            (
                "Bowen's series doesn't explain 30% of Île granites!",
                "bowen series explain île granite",
            ),
            ("", ""),
        ],
    );
}

#[test]
fn sentences_survive_abbreviations_and_wrapping() {
    assert_tokens(
        &Pipeline::paper(),
        &[
            (
                "Dark rocks, e.g. Deccan basalt, weather fast.",
                "dark rock deccan basalt weather fast",
            ),
            (
                "Red beds in Fig. 3 dip steeply. Grey beds lie flat.",
                "red bed fig dip steeply | grey bed lie flat",
            ),
            ("Later work by Smith et al. showed slow uplift.", "later work showed slow uplift"),
            (
                "Maps by Dr. J. W. Powell of the U.S. Geological Survey.",
                "map powell geological survey",
            ),
            (
                "Thick granite of the\nSierra Nevada\r\nintrudes slate.",
                "thick granite sierra nevada intrude slate",
            ),
            ("Old red sandstone\n\nYoung grey shale", "old red sandstone | young grey shale"),
            ("Old red sandstone\r\n \r\nyoung grey shale", "old red sandstone | young grey shale"),
            (
                "Beds hold quartz, mica, etc. The rest seems plain clay.",
                "bed hold quartz mica etc | rest seem plain clay",
            ),
            (
                "Was it \"old red sandstone?\" Nobody could tell.",
                "old red sandstone | nobody could tell",
            ),
        ],
    );
}

#[test]
fn removes_citations_and_nothing_else_in_brackets() {
    assert_tokens(
        &Pipeline::paper(),
        &[
            (
                "Soil has five factors (Jenny, 1941; see also Le Bas et al. 1986a, p. 7).",
                "soil five factor",
            ),
            (
                "Bowen (1928) melted rock.[12] Later work[3-5] agreed fully.",
                "bowen melted rock | later work agreed fully",
            ),
            ("Lava cools (as basalt does; Bowen, 1928) fast (Fig. 3b).", "lava cool basalt fast"),
            (
                "Old gneiss (Archean, 1850 Ma) lies high (Tibet, 2000 m).",
                "old gneiss archean lie high tibet",
            ),
        ],
    );
}

#[test]
fn lemmas_avoid_nltks_mistakes() {
    let changed = "andisols andisol varves varve strata stratum gneisses gneiss doses dose uses use \
        axes axis lenses lens laminae lamina shales shale clasts clast ultisols ultisol fungi fungus \
        bases base masses mass porphyries porphyry cuestas cuesta volcanoes volcano leaves leaf \
        fabrics fabric caliches caliche haploxerolls haploxeroll prairies prairie feet foot";
    let changed: Vec<&str> = changed.split(' ').collect();
    let unchanged = "species facies lithofacies series loess debris mars physics tectonics volcanics alps \
        fines media data pass less assess discuss talus analysis lens gas andes always siliceous specimen";
    let pairs = changed.chunks(2).map(|pair| (pair[0], pair[1]));
    for (word, lemma) in pairs.chain(unchanged.split(' ').map(|word| (word, word))) {
        assert_eq!(Pipeline::paper().terms(word), [lemma]);
    }
}

#[test]
fn short_descriptions_keep_their_terms() {
    assert_eq!(Pipeline::paper().tokenize("Clay, red"), "");
    assert_eq!(Pipeline::paper().terms("Clay, red"), ["clay", "red"]);
}

#[test]
fn none_only_splits() {
    let long = "x".repeat(5000);
    assert_tokens(
        &Pipeline::none(),
        &[
            (
                "  The\tBt,  <unk>\r\n\r\n \nof a\u{A0}b \u{85} ",
                "The Bt, <unk> | of a\u{A0}b \u{85}",
            ),
            (&format!("a {long} b"), &format!("a {long} b")),
            (" \n ", ""),
        ],
    );
}
