//! Chooses the fields that hold the text and the id, alike for JSON and tables.

use crate::{ErrorKind, ReadOptions};

/// Names that mean the text. The first wins; among the others there must be no choice.
pub(crate) const TEXT_NAMES: [&str; 7] =
    ["text", "body", "content", "contents", "fulltext", "description", "abstract"];

/// Whether two names differ only in case and in what stands between their words.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        let kept = |c: &char| !(c.is_whitespace() || matches!(c, '_' | '-' | '\u{feff}'));
        name.chars().filter(kept).flat_map(char::to_lowercase)
    }
    a == b || letters(a).eq(letters(b))
}

/// The place of `name` among `names`. An exact match wins over one in another case or spacing.
pub(crate) fn find(names: &[impl AsRef<str>], name: &str) -> Result<Option<usize>, ErrorKind> {
    for matches in [(|a, b| a == b) as fn(&str, &str) -> bool, same_name] {
        let mut places = (0..names.len()).filter(|&place| matches(names[place].as_ref(), name));
        match (places.next(), places.next()) {
            (Some(_), Some(_)) => return Err(ErrorKind::RepeatedField(name.to_owned())),
            (Some(place), None) => return Ok(Some(place)),
            _ => {}
        }
    }
    Ok(None)
}

/// As [`find`], for a name that must be there.
pub(crate) fn require(
    names: &[impl AsRef<str>],
    name: &str,
    option: Option<&'static str>,
) -> Result<usize, ErrorKind> {
    find(names, name)?.ok_or_else(|| missing(names, name, option))
}

pub(crate) fn missing(
    names: &[impl AsRef<str>],
    name: &str,
    option: Option<&'static str>,
) -> ErrorKind {
    ErrorKind::MissingField { name: name.to_owned(), option, found: owned(names) }
}

fn owned(names: &[impl AsRef<str>]) -> Vec<String> {
    names.iter().map(AsRef::as_ref).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// The places of the text and the id among a file's fields.
pub(crate) struct Roles {
    pub(crate) text: Vec<usize>,
    pub(crate) id: Option<usize>,
}

impl Roles {
    pub(crate) fn choose(names: &[String], options: &ReadOptions) -> Result<Self, ErrorKind> {
        let id = match &options.id_field {
            Some(name) => Some(require(names, name, Some("--id-field"))?),
            None => find(names, "id")?,
        };
        let text = if options.text_fields.is_empty() {
            vec![usual_text_field(names, id)?]
        } else {
            let place = |name: &String| require(names, name, Some("--text-field"));
            options.text_fields.iter().map(place).collect::<Result<_, _>>()?
        };
        Ok(Self { text, id })
    }
}

fn usual_text_field(names: &[String], id: Option<usize>) -> Result<usize, ErrorKind> {
    if let Some(place) = find(names, TEXT_NAMES[0])? {
        return Ok(place);
    }
    let others: Vec<usize> = (0..names.len()).filter(|&place| Some(place) != id).collect();
    let usual = |place: &usize| TEXT_NAMES.iter().any(|name| same_name(&names[*place], name));
    match (&others.iter().copied().filter(usual).collect::<Vec<_>>()[..], &others[..]) {
        (&[place], _) => Ok(place),
        ([], &[place]) if id.is_some() => Ok(place),
        _ => Err(ErrorKind::UnclearTextField { found: owned(names) }),
    }
}

/// Adds a field's text to a record's, as a paragraph of its own.
pub(crate) fn append_paragraph(text: &mut String, paragraph: String) {
    if text.is_empty() {
        *text = paragraph;
    } else if !paragraph.is_empty() {
        text.push_str("\n\n");
        text.push_str(&paragraph);
    }
}
