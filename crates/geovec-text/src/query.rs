use geovec_core::TextToTerms;

use crate::words::symbols::{formula_spellings, horizon_parts};
use crate::{Pipeline, Preset};

impl Pipeline {
    /// The vocabulary entries that a typed word or term may mean, best first and without repeats.
    ///
    /// Take the first that the model has. If it has none and the term has several words,
    /// [`TextToTerms::terms`] gives the words.
    ///
    /// ```
    /// let pipeline = geovec_text::Pipeline::domain();
    /// assert_eq!(pipeline.candidates("Andisols")[0], "andisol");
    /// assert_eq!(pipeline.candidates("Sandy loams")[..2], ["sandy_loam", "sandy-loam"]);
    /// assert!(pipeline.candidates("caco3").contains(&"CaCO3".to_owned()));
    /// ```
    pub fn candidates(&self, query: &str) -> Vec<String> {
        let words: Vec<&str> = query.split_ascii_whitespace().collect();
        let (typed, terms) = (words.join("_"), self.terms(query));
        let lower = typed.to_lowercase();
        let parts: Vec<&str> = terms.iter().flat_map(|term| term.split(['-', '_'])).collect();
        let symbols = self.settings().keep_symbols;

        let mut candidates = Vec::new();
        // As and K are elements here, though at the start of a sentence they would not be.
        if symbols && self.0.words.is_ambiguous(&typed) {
            candidates.push(typed.clone());
        }
        // What is spelled as a vocabulary spells it goes first, and so does a term that would lose
        // a word: "in situ" must not find situ before in-situ.
        if query.contains('_') || parts.len() < words.len() {
            candidates.extend([typed.clone(), lower.clone(), lower.replace('_', "-")]);
        }
        match terms.as_slice() {
            [ph, class] if ph == "pH" && class.starts_with("pH_") => candidates.push(class.clone()),
            [term] => candidates.extend([term.clone(), typed.clone(), lower.clone()]),
            _ => candidates.push(terms.join("_")),
        }
        if self.settings().base != Preset::None || words.len() > 1 {
            candidates.extend(["_", "-", ""].map(|joint| parts.join(joint)));
        }
        candidates.extend([typed, lower.clone()]);
        if symbols {
            candidates.extend(symbol_spellings(&lower));
        }

        let mut seen = foldhash::HashSet::default();
        candidates.retain(|candidate| !candidate.is_empty() && seen.insert(candidate.clone()));
        candidates
    }
}

/// How a symbol that was typed in lower case may be spelled: Bt, pH, CaCO3, 10YR_5/3, K-feldspar.
fn symbol_spellings(lower: &str) -> Vec<String> {
    let capitals = |count: usize, skip: usize| {
        let start = lower.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(0) + skip;
        let mut spelling = lower.to_owned();
        if let Some(letters) = spelling.get_mut(start..start + count) {
            letters.make_ascii_uppercase();
        }
        spelling
    };
    let mut spellings = formula_spellings(lower);
    spellings.push(capitals(1, 0));
    spellings.extend(
        Some(capitals(2, 0))
            .filter(|spelling| lower.len() <= 4 || horizon_parts(spelling).is_some()),
    );
    if lower.len() <= 4 || lower.starts_with("ph_") {
        spellings.push(capitals(1, 1));
    }
    if lower.starts_with(|c: char| c.is_ascii_digit()) {
        spellings.push(lower.to_ascii_uppercase());
    }
    spellings
}
