use std::path::Path;

use super::line::Line;
use super::{Suite, parse};

/// A half of the built-in suite. The two share no word pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Half {
    /// For choosing settings.
    Tuning,
    /// For the figures to publish once they are chosen.
    Reporting,
}

macro_rules! files_of {
    ($half:literal) => {
        [
            (include_str!(concat!("../../suite/", $half, "/analogy.txt")), '\t'),
            (include_str!(concat!("../../suite/", $half, "/relatedness.tsv")), '\t'),
            (include_str!(concat!("../../suite/", $half, "/categorisation.csv")), ','),
        ]
    };
}

impl Suite {
    /// The whole built-in geoscience suite. It is model-labelled, and has one rater.
    pub fn geoscience() -> Self {
        let mut suite = Self::geoscience_half(Half::Tuning);
        suite.extend(Self::geoscience_half(Half::Reporting));
        Self { name: name("suite"), ..suite }
    }

    /// Half of the [built-in suite](Self::geoscience).
    pub fn geoscience_half(half: Half) -> Self {
        let (part, files) = match half {
            Half::Tuning => ("suite's tuning half", files_of!("tuning")),
            Half::Reporting => ("suite's reporting half", files_of!("reporting")),
        };
        let mut suite = Self { name: name(part), ..Self::default() };
        for (text, delimiter) in files {
            let lines = (1..)
                .zip(text.lines())
                .map(|(number, line)| Line::new(Path::new(part), number, line.split(delimiter)));
            suite.extend(parse::items(lines.collect()).expect("the built-in suite is tested"));
        }
        suite
    }
}

fn name(part: &str) -> String {
    format!("built-in geoscience {part} (model-labelled, one rater)")
}
