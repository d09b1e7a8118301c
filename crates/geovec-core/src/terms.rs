/// Turns text into the terms that a model's vocabulary holds.
///
/// `geovec-text` implements it. Crates that need terms take it from their caller, so they do not
/// depend on that crate.
pub trait TextToTerms: Sync {
    /// Calls `each` with every term of `text`, in order. No sentence is dropped for being short.
    fn for_each_term(&self, text: &str, each: &mut dyn FnMut(&str));

    /// The terms of `text`, in order.
    fn terms(&self, text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        self.for_each_term(text, &mut |term| terms.push(term.to_owned()));
        terms
    }

    /// The vocabulary entries that a typed word or term may mean, best first.
    fn candidates(&self, typed: &str) -> Vec<String> {
        Some(self.terms(typed)).filter(|terms| terms.len() == 1).unwrap_or_default()
    }
}

/// A document, or a part of a long one, on its way from a reader to a text pipeline.
///
/// A document may be cut between any two characters, so that none has to fit in memory.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TextPiece {
    /// The text.
    pub text: String,
    /// Whether the next piece starts another document.
    pub ends_document: bool,
}

impl TextPiece {
    /// A whole document.
    pub fn document(text: impl Into<String>) -> Self {
        Self { text: text.into(), ends_document: true }
    }
}
