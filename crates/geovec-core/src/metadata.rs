use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// No damaged length can make the decoder allocate more than this.
const DECODE_LIMIT: usize = 1 << 28;

fn codec() -> impl bincode::config::Config {
    bincode::config::standard().with_fixed_int_encoding().with_limit::<DECODE_LIMIT>()
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>, String> {
    let bytes = bincode::serde::encode_to_vec(value, codec()).map_err(|error| error.to_string())?;
    if bytes.len() > DECODE_LIMIT {
        return Err("it is past the limit of 256 MiB".into());
    }
    Ok(bytes)
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    match bincode::serde::decode_from_slice(bytes, codec()) {
        Ok((value, used)) if used == bytes.len() => Ok(value),
        Ok(_) => Err("bytes are left over".into()),
        Err(error) => Err(error.to_string()),
    }
}

/// Named values that travel with a file, such as its text pipeline and training parameters.
///
/// The encoding is not self-describing: when a stored type changes shape, give it a new key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Metadata(BTreeMap<String, Vec<u8>>);

impl Metadata {
    /// The tag of the section that holds it in a native file.
    pub const SECTION: &str = "metadata";

    /// Stores `value` under `key`, in place of any earlier one.
    pub fn set(&mut self, key: &str, value: &impl Serialize) -> Result<()> {
        let bytes = encode(value).map_err(|cause| Error::Metadata { key: key.into(), cause })?;
        self.0.insert(key.to_owned(), bytes);
        Ok(())
    }

    /// The value under `key`, if there is one.
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        let value = self.0.get(key).map(|bytes| decode(bytes)).transpose();
        value.map_err(|cause| Error::Metadata { key: key.into(), cause })
    }
}
