//! Reads JSON values as far as a document needs them.

use std::borrow::Cow;
use std::fmt;
use std::path::Path;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::{Error, ErrorKind};

/// Objects inside a record become fields named `a.b`, down to this depth; deeper ones stay JSON.
const FLATTENED_LEVELS: usize = 4;

/// A string's characters, nothing for null, and any other value as it is written.
pub(super) fn scalar(value: &str) -> Result<String, ErrorKind> {
    match value.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')) {
        Some(inside) if memchr::memchr(b'\\', inside.as_bytes()).is_none() => Ok(inside.to_owned()),
        Some(_) => serde_json::from_str(value).map_err(|e| ErrorKind::malformed("JSON", cause(&e))),
        None if value == "null" => Ok(String::new()),
        None => Ok(value.to_owned()),
    }
}

/// The text in the `value` of the field `name`.
pub(super) fn prose(name: &str, value: &str) -> Result<String, ErrorKind> {
    if !value.starts_with(['[', '{']) {
        return scalar(value);
    }
    strings(value).map_err(|_| {
        let cause = format!("the field {name:?} holds nested values; see --text-field");
        ErrorKind::malformed("text", cause)
    })
}

/// An array holds paragraphs, or words if none of its strings has a space.
pub(super) fn strings(array: &str) -> serde_json::Result<String> {
    let parts: Vec<Option<String>> = serde_json::from_str(array)?;
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    Ok(parts.join(if parts.iter().any(|part| part.contains(' ')) { "\n\n" } else { " " }))
}

pub(super) fn elements(array: &str) -> Vec<&str> {
    let elements = serde_json::from_str::<Vec<&RawValue>>(array);
    // A lone record in the place of the array is judged as a record.
    elements.map_or_else(|_| vec![array], |all| all.into_iter().map(RawValue::get).collect())
}

/// Python writes `NaN` for a missing value, and `Infinity`; JSON has neither.
pub(super) fn mend_python_numbers(record: &str) -> Cow<'_, str> {
    if !(record.contains("NaN") || record.contains("Infinity")) {
        return record.into();
    }
    let mut mended = String::with_capacity(record.len());
    let mut in_string = false;
    for part in record.split_inclusive('"') {
        if in_string {
            mended += part;
        } else {
            mended += &part.replace("NaN", "null").replace("Infinity", "1e999");
        }
        let escapes = part.bytes().rev().skip(1).take_while(|&byte| byte == b'\\').count();
        in_string ^= escapes % 2 == 0;
    }
    mended.into()
}

/// The error of a record that starts on `line`.
pub(super) fn syntax_error(error: &serde_json::Error, path: &Path, line: u64) -> Error {
    let cause = format!("{} at column {}", cause(error), error.column());
    ErrorKind::malformed("JSON", cause).at(path, line + error.line().saturating_sub(1) as u64)
}

/// The message without its place, which counts from the record and not from the file.
fn cause(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .rsplit_once(" at line ")
        .map_or(&*message, |(cause, _)| cause)
        .chars()
        .take(200)
        .collect()
}

/// The names of an object's fields, and their values as they are written.
#[derive(Default)]
pub(super) struct Fields<'a> {
    pub(super) names: Vec<Cow<'a, str>>,
    pub(super) values: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    pub(super) fn parse(object: &'a str) -> serde_json::Result<Self> {
        Self::flattened(object, FLATTENED_LEVELS)
    }

    pub(super) fn only_list_of_records(&self) -> Option<usize> {
        let is_list = |value: &str| value.starts_with('[') && super::starts_like_records(value);
        let mut lists = (0..self.values.len()).filter(|&place| is_list(self.values[place]));
        lists.next().filter(|_| lists.next().is_none())
    }

    fn flattened(object: &'a str, levels: usize) -> serde_json::Result<Self> {
        let outer: Self = serde_json::from_str(object)?;
        if levels == 0 || !outer.values.iter().any(|value| value.starts_with('{')) {
            return Ok(outer);
        }
        let mut all = Self::default();
        for (name, value) in outer.names.into_iter().zip(outer.values) {
            // A long name would be copied for every field inside it.
            if value.starts_with('{') && name.len() <= 100 {
                let inner = Self::flattened(value, levels - 1)?;
                all.names.extend(inner.names.iter().map(|part| format!("{name}.{part}").into()));
                all.values.extend(inner.values);
            } else {
                all.names.push(name);
                all.values.push(value);
            }
        }
        Ok(all)
    }
}

impl<'a> Deserialize<'a> for Fields<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'a> Visitor<'a> for Fields<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object or a string")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        #[derive(serde::Deserialize)]
        struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

        while let Some((Name(name), value)) = map.next_entry::<Name<'a>, &RawValue>()? {
            self.names.push(name);
            self.values.push(value.get());
        }
        Ok(self)
    }
}
