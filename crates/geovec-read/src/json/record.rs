//! Turns one JSON record into a document.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::split::Block;
use super::value::{Fields, elements, mend_python_numbers, prose, scalar, strings, syntax_error};
use crate::decode::count_lines;
use crate::fields::{self, Roles, append_paragraph, same_name};
use crate::file::{Context, Item};
use crate::{Document, Error, ErrorKind};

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
        let outer = schema.assign(&sample);
        let is_guess = schema.context.options.text_fields.is_empty()
            && !schema.text.iter().any(|name| same_name(name, fields::TEXT_NAMES[0]));
        let is_alone = sample.len() == 1;
        let list =
            first.only_list_of_records().filter(|_| outer.is_err() || (is_guess && is_alone));
        let Some(place) = list else {
            outer.map_err(|kind| kind.in_file(&schema.path))?;
            return Ok(schema);
        };
        let records = elements(first.values[place]).into_iter().take(SAMPLED_RECORDS);
        let inner: Vec<_> = records.filter_map(|record| Fields::parse(record).ok()).collect();
        let outer_text = schema.text.clone();
        let fault = match (outer, schema.assign(&inner)) {
            (Ok(()), Err(_)) => return Ok(schema),
            (Err(_), Ok(())) => {
                return Ok(Self { wrapper: Some(first.names[place].to_string()), ..schema });
            }
            // As in `{"description": "My data", "items": [{"text": ...}]}`.
            (Ok(()), Ok(())) => {
                ErrorKind::UnclearTextField { found: [outer_text, schema.text].concat() }
            }
            (Err(_), Err(inner)) if is_alone => inner,
            (Err(outer), Err(_)) => outer,
        };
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
        if record.starts_with('[') {
            let text = strings(record).map_err(syntax)?;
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
