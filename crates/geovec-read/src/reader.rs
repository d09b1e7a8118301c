use std::iter;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use geovec_core::TextPiece;

use crate::file::{Context, Item, Items};
use crate::input::{self, Input};
use crate::{Document, Error, ErrorKind, Monitor, ReadOptions, limits, waves};

/// The documents in some files and folders.
///
/// Each call of [`pieces`](Self::pieces) or [`documents`](Self::documents) starts a pass over them,
/// in the same order on any number of threads. A pass ends after its first error.
pub struct Reader {
    inputs: Arc<[Input]>,
    options: ReadOptions,
    monitor: Monitor,
    started: AtomicBool,
}

impl std::fmt::Debug for Reader {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Reader")
            .field("files", &self.inputs.len())
            .field("options", &self.options)
            .finish()
    }
}

impl Reader {
    /// Lists the files at `paths`, each of which is a file, a folder, or `-` for standard input.
    ///
    /// # Errors
    /// If a path does not exist, a folder holds no documents, or an option is invalid.
    pub fn open(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
        options: ReadOptions,
    ) -> Result<Self, Error> {
        let mut inputs: Vec<Input> = Vec::new();
        for path in paths {
            let path = path.as_ref();
            options.check(path)?;
            if path == Path::new("-") && inputs.iter().any(|input| *input.path == *path) {
                return Err(ErrorKind::ReadTwice.in_file(path));
            }
            inputs.extend(input::list(path, &options)?);
        }
        let monitor = Monitor::new(inputs.iter().map(Input::size).sum());
        Ok(Self { inputs: inputs.into(), options, monitor, started: false.into() })
    }

    /// A handle on the progress and the report.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// Whether there can be a second pass, which there cannot if an input is a pipe.
    pub fn can_reread(&self) -> bool {
        self.monitor.total_bytes().is_some()
    }

    /// The text alone. A long file of plain text comes in pieces of about 1 MB; every other
    /// document is one piece.
    pub fn pieces(&self) -> impl Iterator<Item = Result<TextPiece, Error>> + Send + use<> {
        let mut pass = self.start(false);
        iter::from_fn(move || pass.next_part()).map(|part| {
            part.map(|(document, ends_document)| TextPiece { text: document.text, ends_document })
        })
    }

    /// Whole documents, with their ids and fields.
    pub fn documents(&self) -> impl Iterator<Item = Result<Document, Error>> + Send + use<> {
        let mut pass = self.start(true);
        iter::from_fn(move || pass.next_part()).map(|part| part.map(|(document, _)| document))
    }

    fn start(&self, whole: bool) -> Pass {
        let pipe = self.inputs.iter().find(|input| input.size().is_none());
        let mut skip_bad = self.options.skip_bad;
        let items: Items = match (self.started.swap(true, Relaxed), pipe) {
            (true, Some(pipe)) => {
                skip_bad = false;
                Box::new(iter::once(Item::BadFile(ErrorKind::ReadTwice.in_file(&pipe.path))))
            }
            _ => {
                self.monitor.restart();
                let (options, monitor) = (self.options.clone(), self.monitor());
                let context = Context { options, monitor, keeps_fields: whole };
                waves::read_all(self.inputs.clone(), Arc::new(context))
            }
        };
        Pass { items, monitor: self.monitor(), skip_bad, whole, unfinished: None, has_text: false }
    }
}

/// Sorts the items of one pass into documents, errors and entries in the report.
struct Pass {
    items: Items,
    monitor: Monitor,
    skip_bad: bool,
    /// Whether to join the parts of a document, and give it an id.
    whole: bool,
    /// The document whose end is yet to come, with the text that has not been handed on.
    unfinished: Option<Document>,
    has_text: bool,
}

impl Pass {
    /// The next document or part, and whether it ends the document.
    fn next_part(&mut self) -> Option<Result<(Document, bool), Error>> {
        loop {
            let item = self.items.next()?;
            match self.take(item) {
                Ok(None) => {}
                Ok(Some(part)) => return Some(Ok(part)),
                Err(error) => {
                    self.items = Box::new(iter::empty());
                    return Some(Err(error));
                }
            }
        }
    }

    fn take(&mut self, item: Item) -> Result<Option<(Document, bool)>, Error> {
        match item {
            Item::Part(part) if self.whole => self.unfinished = Some(self.join(part)?),
            Item::Part(part) => {
                self.has_text |= !part.text.trim_start().is_empty();
                self.unfinished = Some(Document::new(&part.path, part.line, String::new()));
                return Ok(Some((part, false)));
            }
            Item::Prose(part) => {
                let document = self.join(part)?;
                return Ok(Some(self.finish(document, None)));
            }
            Item::Record(document, number) => return Ok(Some(self.finish(document, Some(number)))),
            Item::BadRecord(error) | Item::BadFile(error) if !self.skip_bad => return Err(error),
            Item::BadRecord(error) => self.monitor.edit().skip_record(error),
            Item::BadFile(error) => {
                self.monitor.edit().skipped_files.push(Arc::new(error));
                return Ok(self.unfinished.take().map(|document| self.finish(document, None)));
            }
            Item::OtherFile(kind) => *self.monitor.edit().other_files.entry(kind).or_default() += 1,
        }
        Ok(None)
    }

    fn join(&mut self, part: Document) -> Result<Document, Error> {
        let Some(mut document) = self.unfinished.take() else { return Ok(part) };
        if document.text.len() + part.text.len() > limits::RECORD_BYTES {
            let what = "document (--input-format lines makes one of each line)";
            return Err(ErrorKind::TooLarge(what).in_file(&document.path));
        }
        document.text.push_str(&part.text);
        Ok(document)
    }

    fn finish(&mut self, mut document: Document, number: Option<u64>) -> (Document, bool) {
        let has_text = std::mem::take(&mut self.has_text) || !document.text.trim_start().is_empty();
        let mut report = self.monitor.edit();
        report.documents += 1;
        report.empty_documents += u64::from(!has_text);
        if self.whole && document.id.is_empty() {
            let path = document.path.display();
            document.id = number.map_or_else(|| path.to_string(), |n| format!("{path}:{n}"));
        }
        (document, true)
    }
}
