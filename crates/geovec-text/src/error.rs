use std::io;
use std::path::PathBuf;

/// Why a pipeline could not be built, loaded or taught phrases.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A settings file could not be read.
    #[error("cannot read {}: {source}", path.display())]
    Read {
        /// The file.
        path: PathBuf,
        /// The cause.
        source: io::Error,
    },
    /// Settings are not valid TOML, or hold an unknown key or a value of the wrong type.
    #[error("line {line}: {cause}")]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A setting has a value that cannot work.
    #[error("{setting}: {value:?} {cause}")]
    Setting {
        /// The setting's name.
        setting: &'static str,
        /// The offending value.
        value: String,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// A settings file is at fault.
    #[error("{}: {error}", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// The fault.
        error: Box<Error>,
    },
    /// A saved pipeline is damaged, or was made by a version with other rules or word lists.
    #[error("cannot load the saved text pipeline: {0}")]
    Saved(String),
    /// Counts that outgrew the memory limit could not be kept on disk.
    #[error("cannot keep phrase counts in {}: {source}", folder.display())]
    Spill {
        /// The folder for temporary files.
        folder: PathBuf,
        /// The cause.
        source: io::Error,
    },
}

impl Error {
    pub(crate) fn setting(
        setting: &'static str,
        value: impl ToString,
        cause: &'static str,
    ) -> Self {
        Self::Setting { setting, value: value.to_string(), cause }
    }
}
