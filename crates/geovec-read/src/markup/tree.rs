//! A tree of elements and text, held in two flat buffers.

use std::ops::Range;

pub(super) struct Tree {
    strings: String,
    /// In document order, so that a node's descendants follow it. The first is the root.
    nodes: Vec<Entry>,
    open: Vec<usize>,
    text_bytes: usize,
}

struct Entry {
    /// Empty for text.
    name: Range<usize>,
    /// Where the text, or the attributes as `name\0value\0`, end. They start after the name.
    data_end: usize,
    /// The index after its last descendant, or `usize::MAX` if it was never closed.
    end: usize,
    text_before: usize,
}

impl Tree {
    pub(super) fn new() -> Self {
        let mut tree =
            Self { strings: String::new(), nodes: Vec::new(), open: Vec::new(), text_bytes: 0 };
        tree.add("#root", "", usize::MAX);
        tree
    }

    fn add(&mut self, name: &str, data: &str, end: usize) {
        let start = self.strings.len();
        self.strings.push_str(name);
        self.strings.push_str(data);
        let (name, data_end) = (start..start + name.len(), self.strings.len());
        self.nodes.push(Entry { name, data_end, end, text_before: self.text_bytes });
    }

    pub(super) fn add_text(&mut self, text: &str) {
        self.add("", text, self.nodes.len() + 1);
        self.text_bytes += text.trim_ascii().len();
    }

    pub(super) fn open(&mut self, name: &str) {
        self.open.push(self.nodes.len());
        self.add(name, "", usize::MAX);
    }

    /// Adds an attribute to the element that has just been opened.
    pub(super) fn add_attribute(&mut self, name: &str, value: &str) {
        self.strings.extend([name, "\0", value, "\0"]);
        if let Some(element) = self.nodes.last_mut() {
            element.data_end = self.strings.len();
        }
    }

    /// Closes elements until `depth` are open.
    pub(super) fn close_to(&mut self, depth: usize) {
        for index in self.open.drain(depth.min(self.open.len())..) {
            self.nodes[index].end = self.nodes.len();
        }
    }

    pub(super) fn close(&mut self) {
        self.close_to(self.depth().saturating_sub(1));
    }

    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// The names of the open elements, innermost first, each with the depth outside it.
    pub(super) fn open_names(&self) -> impl Iterator<Item = (usize, &str)> {
        let name = |(depth, &index)| (depth, Node { tree: self, index }.name());
        self.open.iter().enumerate().rev().map(name)
    }

    pub(super) fn root(&self) -> Node<'_> {
        Node { tree: self, index: 0 }
    }
}

/// An element or a run of text.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    tree: &'a Tree,
    index: usize,
}

impl<'a> Node<'a> {
    /// The name without its prefix; empty for text.
    pub(super) fn name(self) -> &'a str {
        &self.tree.strings[self.tree.nodes[self.index].name.clone()]
    }

    fn data(self) -> &'a str {
        let entry = &self.tree.nodes[self.index];
        &self.tree.strings[entry.name.end..entry.data_end]
    }

    fn end(self) -> usize {
        self.tree.nodes[self.index].end.min(self.tree.nodes.len())
    }

    pub(super) fn text(self) -> Option<&'a str> {
        self.name().is_empty().then(|| self.data())
    }

    pub(super) fn attribute(self, name: &str) -> Option<&'a str> {
        let (data, mut start) = (self.data(), 0);
        let mut parts = memchr::memchr_iter(0, data.as_bytes())
            .map(|end| &data[std::mem::replace(&mut start, end + 1)..end]);
        std::iter::from_fn(|| parts.next().zip(parts.next()))
            .find_map(|(key, value)| (key == name).then_some(value))
    }

    /// How much text lies below it.
    pub(super) fn text_bytes(self) -> usize {
        let after = self.tree.nodes.get(self.end());
        after.map_or(self.tree.text_bytes, |next| next.text_before)
            - self.tree.nodes[self.index].text_before
    }

    pub(super) fn children(self) -> impl Iterator<Item = Self> {
        self.outermost(|_| true)
    }

    pub(super) fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    pub(super) fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.end()).map(move |index| Self { index, ..self })
    }

    /// The first descendant called `name`.
    pub(super) fn find(self, name: &str) -> Option<Self> {
        self.descendants().find(|node| node.name() == name)
    }

    /// The descendants that are `wanted` and lie in no other that is.
    pub(super) fn outermost(self, wanted: impl Fn(Self) -> bool) -> impl Iterator<Item = Self> {
        let mut next = self.index + 1;
        std::iter::from_fn(move || {
            let found =
                (next..self.end()).map(|index| Self { index, ..self }).find(|n| wanted(*n))?;
            next = found.end();
            Some(found)
        })
    }
}
