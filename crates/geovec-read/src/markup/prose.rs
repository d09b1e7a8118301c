//! Writes a tree as paragraphs with blank lines between them.

use super::math;
use super::tree::Node;

/// What an element is to the prose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Joins its neighbours without a space.
    Inline,
    Paragraph,
    /// A paragraph that heads a section of this level, 1 being the highest.
    Heading(u8),
    /// A paragraph that keeps its line ends.
    Preformatted,
    LineBreak,
    /// MathML.
    Math,
    /// A pointer to a reference, dropped together with the brackets that it leaves empty.
    Citation,
    Dropped,
}

/// The prose in `nodes`, each of which starts a paragraph.
pub(super) fn write<'a>(
    nodes: impl IntoIterator<Item = Node<'a>>,
    role: &dyn Fn(Node<'_>) -> Role,
) -> String {
    let mut prose = Prose { role, text: String::new(), gap: "", after_citation: false };
    for node in nodes {
        prose.paragraph(node, false);
    }
    prose.text
}

struct Prose<'r> {
    role: &'r dyn Fn(Node<'_>) -> Role,
    text: String,
    /// The white space that is due before the next word.
    gap: &'static str,
    after_citation: bool,
}

impl Prose<'_> {
    fn paragraph(&mut self, node: Node<'_>, keeps_lines: bool) {
        self.gap = "\n\n";
        self.children(node, keeps_lines);
        self.gap = "\n\n";
    }

    fn children(&mut self, parent: Node<'_>, keeps_lines: bool) {
        // The level of the heading whose list of references is being passed over.
        let mut references = None;
        for node in parent.children() {
            let role = if node.text().is_some() { Role::Inline } else { (self.role)(node) };
            if let Role::Heading(level) = role
                && references.is_none_or(|outer| level <= outer)
            {
                references = heads_references(node).then_some(level);
            }
            match (node.text(), role) {
                _ if references.is_some() => {}
                (Some(text), _) if keeps_lines => self.lines(text),
                (Some(text), _) => self.words(text),
                (_, Role::Inline) => self.children(node, keeps_lines),
                (_, Role::Paragraph | Role::Heading(_)) => self.paragraph(node, keeps_lines),
                (_, Role::Preformatted) => self.paragraph(node, true),
                (_, Role::LineBreak) => self.break_line(),
                (_, Role::Math) => self.words(&math::as_word(node).unwrap_or_else(|| " ".into())),
                (_, Role::Citation) => self.after_citation = true,
                (_, Role::Dropped) => self.space(),
            }
        }
    }

    fn space(&mut self) {
        if self.gap.is_empty() {
            self.gap = " ";
        }
    }

    fn break_line(&mut self) {
        self.gap = if self.gap.starts_with('\n') { "\n\n" } else { "\n" };
    }

    fn lines(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            self.words(line);
            if line.ends_with('\n') {
                self.break_line();
            }
        }
    }

    fn words(&mut self, mut text: &str) {
        if self.after_citation {
            text = self.close_citation(text);
        }
        for (index, word) in text.split([' ', '\n', '\t', '\u{a0}']).enumerate() {
            if index > 0 {
                self.space();
            }
            if !word.is_empty() {
                let gap = std::mem::take(&mut self.gap);
                self.text.push_str(if self.text.is_empty() { "" } else { gap });
                self.text.push_str(word);
            }
        }
    }

    /// What is left of the `text` after a citation, without the punctuation that belonged to it.
    fn close_citation<'t>(&mut self, mut text: &'t str) -> &'t str {
        let separates = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '-' | '–');
        let rest = text.trim_start_matches(separates);
        if rest.is_empty() {
            self.space();
            return rest;
        }
        self.after_citation = false;
        for (open, close) in [('[', ']'), ('(', ')')] {
            if let Some(after) = rest.strip_prefix(close) {
                self.text.truncate(self.text.trim_end_matches(separates).len());
                text = if self.text.ends_with(open) { after } else { rest };
                if self.text.ends_with(open) {
                    self.text.pop();
                    self.text.truncate(self.text.trim_end_matches(' ').len());
                }
            }
        }
        if self.gap == " " && text.starts_with(['.', ',', ';', ':', ')', ']']) {
            self.gap = "";
        }
        text
    }
}

fn heads_references(heading: Node<'_>) -> bool {
    const TITLES: &str = "references,references cited,bibliography,literature cited,works cited,\
                          cited by,how to cite,share and cite,article metrics";
    if heading.text_bytes() > 30 {
        return false;
    }
    let title: String = heading.descendants().filter_map(Node::text).collect();
    let title = title.trim_matches(|c: char| !c.is_alphabetic());
    TITLES.split(',').any(|known| known.eq_ignore_ascii_case(title))
}
