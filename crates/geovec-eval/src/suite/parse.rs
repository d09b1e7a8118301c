//! Lines to items. What a file holds is told from its content.

use super::line::Line;
use super::{Analogy, CategoryTest, Member, Pair, Suite, groups, label};
use crate::Result;

/// How far down a header may be.
const TITLE_LINES: usize = 10;

pub(super) fn items(mut lines: Vec<Line<'_>>) -> Result<Suite> {
    lines.retain(|line| !line.says_nothing());
    let mut suite = Suite::default();
    let Some(first) = lines.first() else { return Ok(suite) };
    // What names a section or a test that has no name of its own.
    let stem = first.path.file_stem().unwrap_or_default().to_string_lossy();

    for (place, header) in lines.iter().enumerate().take(TITLE_LINES) {
        let below = || lines[place + 1..].iter().filter(|line| line.text() != header.text());
        let category = header.column(&["category", "cluster", "group"]);
        let columns = [category, header.column(&["word"])];
        // The rated pair "category word 3.5" is no header.
        let is_data = header.cells_from(0).any(|cell| mark(cell).is_some());
        if let ([Some(category), Some(word)], false) = (columns, is_data) {
            suite.tests = tests(below(), header.column(&["test"]), category, word, &stem)?;
            return Ok(suite);
        }
        if let ([Some(a), Some(b), Some(c), Some(d)], 0) =
            (["a", "b", "c", "d"].map(|name| header.column(&[name])), place)
        {
            let section = header.column(&["section", "relation", "theme"]);
            suite.analogies = in_columns(below(), section, [a, b, c, d], &stem)?;
            return Ok(suite);
        }
        match ["a", "x", "b", "y"].map(|name| header.column(&[name])) {
            [Some(a), Some(x), Some(b), Some(y)] => {
                let theme = header.column(&["theme"]);
                suite.analogies = in_columns(below(), theme, [a, x, b, y], &stem)?;
                return Ok(suite);
            }
            [Some(a), Some(x), None, _] if !is_data => {
                suite.related = related(below(), a, x)?;
                return Ok(suite);
            }
            _ => {}
        }
    }

    if lines.iter().any(|line| section(line).is_some()) {
        suite.analogies = in_sections(&lines, &stem)?;
    } else if let Some(start) = lines.iter().position(|line| line.cell(1).contains(" is to ")) {
        let read = |line| sentence(line).ok_or_else(|| line.error("\"A is to B as C is to D\""));
        suite.analogies = lines[start..].iter().map(read).collect::<Result<_>>()?;
    } else if let Some(line) = first_if_most(&lines, starts_with_number) {
        return Err(line.error("two words before any number"));
    } else if let Some(first) = lines.iter().position(is_rated) {
        suite.pairs = pairs(&lines, first)?;
    } else if let Some(line) = first_if_most(&lines, has_number) {
        return Err(line.error("two words, and then only their marks"));
    } else if first_if_most(&lines, |line| line.fields().len() == 4).is_some() {
        suite.analogies = in_sections(&lines, &stem)?;
    } else {
        return Err(first.error(
            "the four words of an analogy, two words and their marks, or the header test,category,word",
        ));
    }
    Ok(suite)
}

/// The first line that passes `test`, if most do.
fn first_if_most<'a>(lines: &'a [Line<'a>], test: fn(&Line<'_>) -> bool) -> Option<&'a Line<'a>> {
    let passed: Vec<_> = lines.iter().filter(|line| test(line)).collect();
    (2 * passed.len() > lines.len()).then(|| passed[0])
}

/// Row numbers, or marks out of place, must not pass for words.
fn starts_with_number(line: &Line<'_>) -> bool {
    line.fields().iter().take(2).any(|field| mark(field).is_some())
}

fn has_number(line: &Line<'_>) -> bool {
    line.fields().iter().any(|field| mark(field).is_some())
}

/// Exactly `N` words.
fn words<const N: usize>(fields: &[&str]) -> Option<[String; N]> {
    let words: [&str; N] = fields.try_into().ok()?;
    (!words.contains(&"")).then(|| words.map(str::to_owned))
}

fn mark(field: &str) -> Option<f64> {
    field.replace(',', ".").parse().ok().filter(|mark: &f64| mark.is_finite())
}

fn section(line: &Line<'_>) -> Option<String> {
    line.text().strip_prefix(':').map(|name| name.trim().to_owned())
}

/// Google's format: four words a line, and `: name` before each section.
fn in_sections(lines: &[Line<'_>], stem: &str) -> Result<Vec<Analogy>> {
    let (mut analogies, mut name) = (Vec::new(), None);
    // A lone line above the first section is a title, even if it has four words.
    let titled = matches!(lines, [first, second, ..] if section(first).is_none() && section(second).is_some());
    for line in &lines[usize::from(titled)..] {
        if let Some(next) = section(line) {
            name = Some(next);
        } else if analogies.is_empty() && is_heading(&line.fields()) && name.is_none() {
            continue;
        } else if let Some(words) = words(&line.fields()) {
            analogies.push(Analogy { section: name.as_deref().unwrap_or(stem).to_owned(), words });
        } else if name.is_some() || !analogies.is_empty() {
            return Err(line.error("the four words of an analogy"));
        }
    }
    Ok(analogies)
}

/// A section's name, and then "A is to B as C is to D".
fn sentence(line: &Line<'_>) -> Option<Analogy> {
    let (given, asked) = line.cell(1).split_once(" as ")?;
    let ((a, b), (c, d)) = (given.split_once(" is to ")?, asked.split_once(" is to ")?);
    Some(Analogy { section: line.cell(0).to_owned(), words: words(&[a, b, c, d].map(str::trim))? })
}

fn in_columns<'a>(
    lines: impl Iterator<Item = &'a Line<'a>>,
    theme: Option<usize>,
    columns: [usize; 4],
    stem: &str,
) -> Result<Vec<Analogy>> {
    let analogy = |line: &Line<'_>| {
        let words = words(&columns.map(|column| line.cell(column)));
        let words = words.ok_or_else(|| line.error("a word in each of the four columns"))?;
        Ok(Analogy { section: theme.map_or(stem, |theme| line.cell(theme)).to_owned(), words })
    };
    lines.map(analogy).collect()
}

/// The word in column `cue` with each word from column `first` on.
fn related<'a>(
    lines: impl Iterator<Item = &'a Line<'a>>,
    cue: usize,
    first: usize,
) -> Result<Vec<[String; 2]>> {
    let mut related = Vec::new();
    for line in lines {
        if line.cell(cue).is_empty() || line.cells_from(first).next().is_none() {
            return Err(line.error("a word under a, and its related words from x on"));
        }
        related
            .extend(line.cells_from(first).map(|word| [line.cell(cue), word].map(str::to_owned)));
    }
    Ok(related)
}

/// Whether the fields start like "Word 1, Word 2". Such a header may number its raters.
fn is_heading(fields: &[&str]) -> bool {
    let starts = |field: &str| field.to_lowercase().starts_with("word");
    matches!(fields, [a, b, ..] if starts(a) && starts(b) && a != b)
}

fn is_rated(line: &Line<'_>) -> bool {
    let fields = line.fields();
    fields.get(2).is_some_and(|third| mark(third).is_some()) && !is_heading(&fields)
}

/// Whether the line above the first rated pair is a pair with a faulty mark, not a title or header.
fn is_spoilt_pair(line: &Line<'_>, next: &Line<'_>) -> bool {
    let is_name = |field: &str| {
        let is_nothing = ["na", "n/a", "nan", "inf", "infinity", "null", "none"];
        field.starts_with(char::is_alphabetic)
            && !is_nothing.contains(&&*field.to_lowercase())
            && !field.split(' ').any(|part| part.contains(['.', ',']) && mark(part).is_some())
    };
    let fields = line.fields();
    let is_like_next = match line.cell(1) {
        "" => next.cell(1).is_empty() && fields.len() == next.fields().len(),
        _ => true,
    };
    is_like_next && !is_heading(&fields) && !fields.get(2).is_some_and(|third| is_name(third))
}

fn pairs(lines: &[Line<'_>], first: usize) -> Result<Vec<Pair>> {
    let raters = lines[first].fields().len() - 2;
    let spoilt = first.checked_sub(1).filter(|&above| is_spoilt_pair(&lines[above], &lines[first]));
    let mut pairs: Vec<Pair> = Vec::new();
    for line in &lines[spoilt.unwrap_or(first)..] {
        let fields = line.fields();
        let pair = fields.split_at_checked(2).and_then(|(two, marks)| {
            let marks = marks.iter().map(|field| mark(field)).collect::<Option<Vec<_>>>()?;
            Some(Pair { words: words(two)?, marks }).filter(|pair| pair.marks.len() == raters)
        });
        pairs.push(pair.ok_or_else(|| match raters {
            1 => line.error("two words and a number"),
            _ => line.error(format!("two words and {raters} numbers, one for each rater")),
        })?);
    }
    let header = first.checked_sub(1).map(|above| lines[above].fields());
    if let Some(header) = header.filter(|header| header.len() == raters + 2) {
        let columns = rater_columns(&header[2..]);
        for pair in &mut pairs {
            pair.marks = columns.iter().map(|&column| pair.marks[column]).collect();
        }
    }
    Ok(pairs)
}

/// The columns that are not summaries of the others; or, if all are, the mean.
fn rater_columns(names: &[&str]) -> Vec<usize> {
    let says = |column: usize, words: &[&str]| {
        let mut parts = names[column].split(|c: char| !c.is_alphabetic());
        parts.any(|part| words.iter().any(|word| word.eq_ignore_ascii_case(part)))
    };
    let spread = ["sd", "std", "stdev", "stddev", "deviation", "variance"];
    let marks: Vec<_> = (0..names.len()).filter(|&column| !says(column, &spread)).collect();
    let is_rater = |&column: &usize| !says(column, &["mean", "average", "avg", "median"]);
    let raters: Vec<_> = marks.iter().copied().filter(is_rater).collect();
    if raters.is_empty() { vec![marks.first().copied().unwrap_or(0)] } else { raters }
}

fn tests<'a>(
    lines: impl Iterator<Item = &'a Line<'a>>,
    test: Option<usize>,
    category: usize,
    word: usize,
    stem: &'a str,
) -> Result<Vec<CategoryTest>> {
    let name = |line: &&'a Line<'a>| test.map_or(stem, |test| line.cell(test));
    let member = |line: &&'a Line<'a>| {
        if name(line).is_empty() || line.cell(category).is_empty() {
            return Err(line.error("a test and a category for the word"));
        }
        Ok(Member { category: line.cell(category).to_owned(), word: line.cell(word).to_owned() })
    };
    // Some public sets end each category with a row that has no word.
    let tests = groups(lines.filter(|line| !line.cell(word).is_empty()), |line| label(name(line)));
    let test = |lines: &Vec<_>| {
        let members = lines.iter().map(member).collect::<Result<_>>()?;
        Ok(CategoryTest { name: name(&lines[0]).to_owned(), members })
    };
    tests.iter().map(test).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Suite {
        let line =
            |(number, text): (u64, &str)| Line::new("suite".as_ref(), number, text.split('\t'));
        items((1..).zip(text.lines()).map(line).collect()).unwrap()
    }

    #[test]
    fn a_mean_or_a_spread_is_not_a_rater() {
        let marks = |text| parsed(text).pairs.remove(0).marks;
        assert_eq!(
            marks("Word 1\tWord 2\tHuman (mean)\t1\t2\tSD\nsand\tsilt\t3\t2\t4\t1.4"),
            [2.0, 4.0]
        );
        assert_eq!(marks("word1\tword2\tmean\tsd\nsand\tsilt\t3\t1.4"), [3.0]);
    }

    #[test]
    fn a_title_of_four_words_is_not_an_analogy() {
        let suite =
            parsed("Analogies of sedimentary rocks\n: grains\nclay claystone sand sandstone");
        assert_eq!(suite.analogies.len(), 1);
    }
}
