use std::fmt;

use serde::Serialize;

/// A layout of vector file. It prints and serialises as its [`name`](Self::name).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// geovec's own file, the only one that keeps counts and the text pipeline.
    Native,
    /// Text under a line that gives the number of words and dimensions; also fastText's `.vec`.
    Word2vec,
    /// The same first line, then each word with its numbers as little-endian `f32`.
    Word2vecBinary,
    /// Text with no header line.
    Glove,
    /// A NumPy matrix, with its words in a file beside it.
    Npy,
    /// The HDF5 layout of the released GeoVec model. It is read with the `hdf5` feature, and
    /// never written.
    Hdf5,
}

impl Format {
    /// The formats that [`write`](crate::write()) takes.
    pub const WRITABLE: [Self; 5] =
        [Self::Native, Self::Word2vec, Self::Word2vecBinary, Self::Glove, Self::Npy];

    /// The name on a command line, such as `word2vec-binary`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Native => "native",
            Self::Word2vec => "word2vec",
            Self::Word2vecBinary => "word2vec-binary",
            Self::Glove => "glove",
            Self::Npy => "npy",
            Self::Hdf5 => "hdf5",
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
