//! A pipeline as one JSON document, for a model's metadata.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Error, Pipeline, Preset, Settings, StopList};

const FORMAT: &str = "geovec-text";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    format: String,
    version: u32,
    lists: BTreeMap<String, String>,
    settings: Settings,
}

/// The editions of the built-in lists that these settings use. A list that changes gets a new one.
fn editions(settings: &Settings) -> BTreeMap<String, String> {
    let cleans = settings.base != Preset::None;
    [
        ("drillers_abbreviations", "geovec-1", settings.drillers_abbreviations),
        ("lemma_corrections", "geovec-1", settings.lemmatize),
        ("no_break_after", "geovec-1", cleans),
        ("stop_words", "nltk-english-198", settings.stop_list != StopList::None),
        ("words", "wordnet-3.0", cleans),
    ]
    .into_iter()
    .filter(|&(_, _, used)| used)
    .map(|(list, edition, _)| (list.into(), edition.into()))
    .collect()
}

impl Pipeline {
    /// A versioned JSON document with every setting, the phrases, and the editions of the built-in
    /// lists. Equal pipelines give equal bytes.
    pub fn to_bytes(&self) -> Vec<u8> {
        let settings = self.settings().clone();
        let saved =
            Saved { format: FORMAT.into(), version: VERSION, lists: editions(&settings), settings };
        serde_json::to_vec(&saved).expect("settings are strings, numbers and flags")
    }

    /// Loads what [`Pipeline::to_bytes`] gave.
    ///
    /// # Errors
    /// The bytes are damaged, or name a version or a word list that this build does not have, so
    /// that its terms would not match the model's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |error: serde_json::Error| Error::Saved(error.to_string());
        let Header { format, version } = serde_json::from_slice(bytes).map_err(damaged)?;
        if (format.as_str(), version) != (FORMAT, VERSION) {
            return Err(Error::Saved(format!(
                "it is {format} {version}, and this build reads {FORMAT} {VERSION}"
            )));
        }
        let Saved { lists, settings, .. } = serde_json::from_slice(bytes).map_err(damaged)?;
        let ours = editions(&settings);
        if lists != ours {
            return Err(Error::Saved(format!(
                "it uses the word lists {lists:?}, and this build has {ours:?}"
            )));
        }
        Self::new(settings)
    }
}
