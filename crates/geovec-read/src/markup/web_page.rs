//! Which parts of a web page are its prose.

use super::Extract;
use super::prose::{self, Role};
use super::tree::{Node, Tree};

pub(super) fn extract(tree: &Tree) -> Extract {
    let root = tree.root();
    let role = |node: Node<'_>| role(node, root.text_bytes());
    let page = prose::write([root], &role);
    // A page that marks its main part is believed, if most of the prose is there.
    let marked = |name: &str| {
        let is_marked =
            |node: Node<'_>| node.name() == name || node.attribute("role") == Some(name);
        let text = prose::write(root.outermost(is_marked), &role);
        (2 * text.len() > page.len()).then_some(text)
    };
    let text = marked("article").or_else(|| marked("main")).unwrap_or(page);
    let doi = root
        .descendants()
        .find(|node| node.name() == "meta" && node.attribute("name") == Some("citation_doi"));
    let doi = doi.and_then(|meta| meta.attribute("content")).unwrap_or_default().to_owned();
    let title = prose::write(root.find("title").or_else(|| root.find("h1")), &role);
    Extract { text, fields: vec![("title", title), ("doi", doi)] }
}

fn role(node: Node<'_>, page_bytes: usize) -> Role {
    let role = role_of_tag(node.name());
    if role == Role::Dropped {
        return role;
    }
    let classes = node.attribute("class").unwrap_or_default().to_ascii_lowercase();
    let words = || classes.split([' ', '-', '_', '\n']);
    let id = node.attribute("id").unwrap_or_default();
    let aria = node.attribute("role").unwrap_or_default();
    let cites = words().any(marks_citation)
        || matches!(aria, "doc-biblioref" | "doc-noteref")
        || (node.name() == "sup" && words().any(|word| word == "reference"));
    if role == Role::Inline && cites {
        return Role::Citation;
    }
    let is_references = words().chain(id.split(['-', '_'])).chain([aria]).any(marks_references);
    let is_furniture = words().chain([id, aria]).any(marks_furniture)
        || matches!(node.name(), "form" | "aside" | "footer")
        || (node.name() == "header" && node.find("h1").is_none())
        || is_hidden(node);
    // A name such as `has-sidebar` may also stand on what wraps the whole page.
    let wraps_page = || {
        2 * node.text_bytes() > page_bytes
            || node.descendants().any(|inner| matches!(inner.name(), "main" | "article"))
    };
    let is_heading = matches!(role, Role::Heading(_));
    if (is_references && !is_heading && node.find("h1").is_none())
        || (is_furniture && !wraps_page())
    {
        return Role::Dropped;
    }
    role
}

fn role_of_tag(name: &str) -> Role {
    match name {
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Heading(name.as_bytes()[1] - b'0'),
        "address" | "article" | "aside" | "blockquote" | "body" | "caption" | "center" | "dd"
        | "details" | "div" | "dl" | "dt" | "fieldset" | "figcaption" | "figure" | "footer"
        | "form" | "header" | "hr" | "legend" | "li" | "main" | "ol" | "p" | "section"
        | "summary" | "table" | "td" | "th" | "tr" | "ul" => Role::Paragraph,
        "pre" | "xmp" | "plaintext" => Role::Preformatted,
        "br" => Role::LineBreak,
        "math" => Role::Math,
        "audio" | "button" | "canvas" | "datalist" | "dialog" | "iframe" | "img" | "menu"
        | "nav" | "noscript" | "object" | "rt" | "script" | "select" | "style" | "svg"
        | "template" | "textarea" | "title" | "video" | "xml" => Role::Dropped,
        _ => Role::Inline,
    }
}

fn marks_citation(word: &str) -> bool {
    matches!(word, "bibr" | "fnanchor" | "noteref" | "pagenum")
}

fn marks_references(word: &str) -> bool {
    matches!(word, "references" | "reflist" | "bibliography" | "doc-bibliography")
}

#[rustfmt::skip]
fn marks_furniture(word: &str) -> bool {
    matches!(
        word,
        "authors" | "banner" | "boilerplate" | "breadcrumb" | "breadcrumbs" | "button" | "btn"
            | "complementary" | "contentinfo" | "cookie" | "copyright" | "dialog" | "dropdown"
            | "editsection" | "footer" | "icons" | "katex" | "mathjax" | "menu" | "mfp" | "modal"
            | "nav" | "navbar" | "navbox" | "navigation" | "pagination" | "search" | "share"
            | "sidebar" | "toc" | "affiliations"
    )
}

fn is_hidden(node: Node<'_>) -> bool {
    let hides = |style: &str| style.replace(' ', "").contains("display:none");
    node.attribute("hidden").is_some_and(|value| value != "until-found")
        || node.attribute("aria-hidden") == Some("true")
        || node.attribute("style").is_some_and(hides)
}
