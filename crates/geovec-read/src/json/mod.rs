//! JSON Lines, JSON arrays, and JSON values one after another.

mod record;
mod split;
mod value;

use std::iter;
use std::sync::Arc;

use rayon::prelude::*;
use serde::de::IgnoredAny;

use self::record::Schema;
use self::split::{Block, Splitter};
use crate::decode::Text;
use crate::file::{Context, Item, Items};

/// Whether a text of unknown format starts with a JSON object, alone or in an array.
pub(crate) fn starts_like_records(head: &str) -> bool {
    let head = head.trim_start();
    let first = head.strip_prefix('[').unwrap_or(head).trim_start();
    first.strip_prefix('{').is_some_and(|inside| {
        let mut values = serde_json::Deserializer::from_str(inside).into_iter::<IgnoredAny>();
        inside.trim_start().starts_with('"')
            && values.next().is_some_and(|key| key.is_ok())
            && inside[values.byte_offset()..].trim_start().starts_with(':')
    })
}

/// The records of `text`. One thread cuts it into blocks, and all parse them.
pub(crate) fn read(text: Text, context: &Arc<Context>) -> Items {
    let (path, context) = (text.path.clone(), context.clone());
    let mut splitter = Some(Splitter::new(text));
    let mut schema = None;
    let mut number = 0;
    let waves = iter::from_fn(move || {
        // The first block comes alone: it may be all that is read ahead of this file.
        let wanted = if schema.is_some() { 2 * rayon::current_num_threads() } else { 1 };
        let mut blocks: Vec<Block> = Vec::new();
        let mut fault = None;
        for block in splitter.as_mut()?.take(wanted) {
            match block {
                Ok(block) => blocks.push(block),
                Err(error) => fault = Some(error),
            }
        }
        if schema.is_none() && !blocks.is_empty() {
            match Schema::choose(&blocks[0], &path, &context) {
                Ok(chosen) => schema = Some(chosen),
                Err(error) => fault = Some(error),
            }
        }
        if blocks.is_empty() || fault.is_some() {
            splitter = None;
        }
        let mut items: Vec<Vec<Item>> = match &schema {
            Some(schema) => blocks.par_iter().map(|block| schema.parse(block)).collect(),
            None => Vec::new(),
        };
        items.extend(fault.map(|error| vec![Item::BadFile(error)]));
        Some(items)
    });
    Box::new(waves.flatten().flatten().map(move |item| {
        number += 1;
        match item {
            Item::Record(document, _) => Item::Record(document, number),
            other => other,
        }
    }))
}
