//! Turns one JSON record into a document.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::split::Block;
use crate::decode::count_lines;
use crate::fields::{self, Roles, append_paragraph};
use crate::file::{Context, Item};
use crate::{Document, Error, ErrorKind};

/// Objects inside a record become fields named `a.b`, down to this depth; deeper ones stay JSON.
const FLATTENED_LEVELS: usize = 4;

/// How many records are searched for the names of the fields.
const SAMPLED_RECORDS: usize = 200;

/// Which fields of a file's records hold the text and the id.
pub(super) struct Schema {
    path: Arc<Path>,
    context: Arc<Context>,
    /// The field that holds the records, if they come wrapped as in `{"items": [...]}`.
    wrapper: Option<String>,
    text: Vec<String>,
    id: Option<String>,
}

impl Schema {
    pub(super) fn choose(
        block: &Block,
        path: &Arc<Path>,
        context: &Arc<Context>,
    ) -> Result<Self, Error> {
        let (path, context) = (path.clone(), context.clone());
        let mut schema = Self { path, context, wrapper: None, text: Vec::new(), id: None };
        let sample: Vec<_> =
            block.records().take(SAMPLED_RECORDS).map(|r| mend_python_numbers(r.1)).collect();
        let sample: Vec<_> =
            sample.iter().filter_map(|record| Fields::parse(record).ok()).collect();
        let Some(first) = sample.first() else {
            // Strings or broken records: objects further on must have the expected fields.
            schema.text.clone_from(&schema.context.options.text_fields);
            schema.text.extend(schema.text.is_empty().then(|| fields::TEXT_NAMES[0].to_owned()));
            schema.id.clone_from(&schema.context.options.id_field);
            return Ok(schema);
        };
        let Err(mut fault) = schema.assign(&sample) else { return Ok(schema) };
        let holds_records =
            |value: &str| value.starts_with('[') && super::starts_like_records(value);
        let mut lists = (0..first.names.len()).filter(|&place| holds_records(first.values[place]));
        if let (Some(place), None) = (lists.next(), lists.next()) {
            let records = elements(first.values[place]).into_iter().take(SAMPLED_RECORDS);
            let inner: Vec<_> = records.filter_map(|record| Fields::parse(record).ok()).collect();
            schema.wrapper = Some(first.names[place].to_string());
            match schema.assign(&inner) {
                Ok(()) => return Ok(schema),
                Err(inner_fault) if sample.len() == 1 => fault = inner_fault,
                Err(_) => {}
            }
        }
        Err(fault.in_file(&schema.path))
    }

    fn assign(&mut self, sample: &[Fields<'_>]) -> Result<(), ErrorKind> {
        let mut seen = HashSet::new();
        let names = sample.iter().flat_map(|fields| &fields.names);
        let names: Vec<_> = names.filter(|name| seen.insert(*name)).map(Cow::to_string).collect();
        let roles = Roles::choose(&names, &self.context.options)?;
        self.text = roles.text.iter().map(|&place| names[place].clone()).collect();
        self.id = roles.id.map(|place| names[place].clone());
        Ok(())
    }

    pub(super) fn parse(&self, block: &Block) -> Vec<Item> {
        let mut items = Vec::new();
        for (line, record) in block.records() {
            if self.read(record, line, &mut items).is_err()
                && let Err(error) = self.read(&mend_python_numbers(record), line, &mut items)
            {
                items.push(Item::BadRecord(error));
            }
        }
        items
    }

    fn read(&self, record: &str, mut line: u64, items: &mut Vec<Item>) -> Result<(), Error> {
        let Some(wrapper) = &self.wrapper else {
            items.push(Item::Record(self.document(record, line)?, 0));
            return Ok(());
        };
        let outer =
            Fields::parse(record).map_err(|error| syntax_error(&error, &self.path, line))?;
        let place = fields::require(&outer.names, wrapper, None);
        let mut counted = 0;
        for inner in elements(outer.values[place.map_err(|kind| kind.at(&self.path, line))?]) {
            let start = inner.as_ptr().addr() - record.as_ptr().addr();
            line += count_lines(&record[std::mem::replace(&mut counted, start)..start]);
            let document = self.document(inner, line);
            items.push(document.map_or_else(Item::BadRecord, |document| Item::Record(document, 0)));
        }
        Ok(())
    }

    fn document(&self, record: &str, line: u64) -> Result<Document, Error> {
        let syntax = |error| syntax_error(&error, &self.path, line);
        let here = |kind: ErrorKind| kind.at(&self.path, line);
        if record.starts_with('"') {
            let text = serde_json::from_str(record).map_err(syntax)?;
            return Ok(Document::new(&self.path, line, text));
        }
        let Fields { names, values } = Fields::parse(record).map_err(syntax)?;
        let mut document = Document::new(&self.path, line, String::new());
        let mut used = Vec::new();
        for name in &self.text {
            if let Some(place) = fields::find(&names, name).map_err(here)? {
                append_paragraph(&mut document.text, prose(name, values[place]).map_err(here)?);
                used.push(place);
            }
        }
        if used.is_empty() {
            let option = "--text-field; --skip-bad passes over such records";
            return Err(here(fields::missing(&names, &self.text[0], Some(option))));
        }
        if self.context.keeps_fields {
            let id = self.id.as_ref().map(|name| fields::find(&names, name)).transpose();
            if let Some(place) = id.map_err(here)?.flatten() {
                document.id = scalar(values[place]).map_err(here)?.trim().to_owned();
            }
            for (place, name) in names.into_iter().enumerate().filter(|(p, _)| !used.contains(p)) {
                let value = scalar(values[place]).map_err(here)?;
                if !value.is_empty() {
                    document.fields.push((name.into_owned(), value));
                }
            }
        }
        Ok(document)
    }
}

/// A string's characters, nothing for null, and any other value as it is written.
fn scalar(value: &str) -> Result<String, ErrorKind> {
    match value.strip_prefix('"').and_then(|inside| inside.strip_suffix('"')) {
        Some(inside) if memchr::memchr(b'\\', inside.as_bytes()).is_none() => Ok(inside.to_owned()),
        Some(_) => serde_json::from_str(value).map_err(|e| ErrorKind::malformed("JSON", cause(&e))),
        None if value == "null" => Ok(String::new()),
        None => Ok(value.to_owned()),
    }
}

/// The text in a value. An array holds paragraphs, or words if none of its strings has a space.
fn prose(name: &str, value: &str) -> Result<String, ErrorKind> {
    if !value.starts_with(['[', '{']) {
        return scalar(value);
    }
    let parts: Vec<Option<String>> = serde_json::from_str(value).map_err(|_| {
        let cause = format!("the field {name:?} holds nested values; see --text-field");
        ErrorKind::malformed("text", cause)
    })?;
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    Ok(parts.join(if parts.iter().any(|part| part.contains(' ')) { "\n\n" } else { " " }))
}

fn elements(array: &str) -> Vec<&str> {
    let elements = serde_json::from_str::<Vec<&RawValue>>(array);
    // A lone record in the place of the array is judged as a record.
    elements.map_or_else(|_| vec![array], |all| all.into_iter().map(RawValue::get).collect())
}

/// Python writes `NaN` for a missing value, and `Infinity`; JSON has neither.
fn mend_python_numbers(record: &str) -> Cow<'_, str> {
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
struct Fields<'a> {
    names: Vec<Cow<'a, str>>,
    values: Vec<&'a str>,
}

impl<'a> Fields<'a> {
    fn parse(object: &'a str) -> serde_json::Result<Self> {
        Self::flattened(object, FLATTENED_LEVELS)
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
