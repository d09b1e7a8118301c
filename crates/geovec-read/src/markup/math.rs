//! Tells the MathML that is part of a word from formulae.

use super::tree::Node;

/// The characters of MathML that only sets scripts, as for the `2` of `CO2` or the `13` of `13C`,
/// or a unit or a sign. None for a formula, or for a variable: a letter in italics.
pub(super) fn as_word(math: Node<'_>) -> Option<String> {
    if math.attribute("display") == Some("block") {
        return None;
    }
    let mut word = String::new();
    let is_leaf = |node: Node<'_>| {
        let layout = ["mrow", "msub", "msup", "msubsup", "mstyle", "semantics", "mmultiscripts"];
        !layout.contains(&node.name())
    };
    for leaf in math.outermost(is_leaf) {
        let text: String = leaf.children().filter_map(Node::text).collect();
        let text = text.trim();
        let is_variable = || {
            matches!(text.as_bytes(), [letter] if letter.is_ascii_alphabetic())
                && leaf.attribute("mathvariant") != Some("normal")
        };
        match leaf.name() {
            "" | "annotation" | "annotation-xml" | "none" => {}
            "mspace" => word.push(' '),
            "mi" if is_variable() => return None,
            "mo" if text == "=" && math.text_bytes() > 1 => return None,
            "mo" if text.contains(['∑', '∫', '∂', '∈', '→']) => return None,
            "mi" | "mn" | "mo" | "mtext" => word.push_str(text),
            _ => return None,
        }
    }
    Some(word)
}
