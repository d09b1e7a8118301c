//! TeX. What spells a term is flattened (`Bi$_2$Se$_3$`, `$\delta^{18}$O`, `Schr\"odinger`);
//! other mathematics and all commands are removed.

use super::{Editor, count_back, has_empty_line, within_span};
use crate::words::symbols::{is_element, is_symbol};

const GREEK: [(&str, char); 30] = [
    ("alpha", 'α'),
    ("beta", 'β'),
    ("gamma", 'γ'),
    ("delta", 'δ'),
    ("epsilon", 'ε'),
    ("varepsilon", 'ε'),
    ("zeta", 'ζ'),
    ("eta", 'η'),
    ("theta", 'θ'),
    ("kappa", 'κ'),
    ("lambda", 'λ'),
    ("mu", 'μ'),
    ("nu", 'ν'),
    ("xi", 'ξ'),
    ("pi", 'π'),
    ("rho", 'ρ'),
    ("sigma", 'σ'),
    ("tau", 'τ'),
    ("phi", 'φ'),
    ("varphi", 'φ'),
    ("chi", 'χ'),
    ("psi", 'ψ'),
    ("omega", 'ω'),
    ("Gamma", 'Γ'),
    ("Delta", 'Δ'),
    ("Lambda", 'Λ'),
    ("Sigma", 'Σ'),
    ("Phi", 'Φ'),
    ("Psi", 'Ψ'),
    ("Omega", 'Ω'),
];
/// Commands whose argument is upright text.
const UPRIGHT: [&str; 8] =
    ["ce", "mathrm", "mbox", "rm", "text", "textrm", "textsubscript", "textsuperscript"];
/// Commands that only choose a font.
const FONTS: [&str; 10] =
    ["bf", "emph", "it", "mathbb", "mathbf", "mathcal", "mathit", "mathsf", "textbf", "textit"];
/// Commands whose argument is not prose.
const POINTERS: [&str; 12] = [
    "begin",
    "cite",
    "citealp",
    "citep",
    "citet",
    "end",
    "eqref",
    "href",
    "includegraphics",
    "label",
    "ref",
    "url",
];
const MATH_ENVIRONMENTS: [&str; 6] =
    ["align", "array", "displaymath", "eqnarray", "equation", "gather"];
const ACCENTS: [(char, char); 8] = [
    ('`', '\u{300}'),
    ('\'', '\u{301}'),
    ('^', '\u{302}'),
    ('~', '\u{303}'),
    ('"', '\u{308}'),
    ('H', '\u{30B}'),
    ('v', '\u{30C}'),
    ('c', '\u{327}'),
];

pub(super) fn remove(editor: &mut Editor) {
    let text = editor.text;
    for at in memchr::memchr3_iter(b'$', b'\\', b'_', text.as_bytes()) {
        if at < editor.done {
            continue;
        }
        let (before, rest) = (&text[..at], within_span(&text[at..]));
        if let Some((len, math)) = math(rest) {
            editor.replace(
                at..at + len,
                &inline(before, math, &text[at + len..]).unwrap_or_else(|| " ".into()),
            );
        } else if let Some((len, replacement)) = accent(before, rest)
            .or_else(|| subscript(before, rest))
            .or_else(|| command(before, rest))
        {
            // The braces of {\"o} go with it.
            let braces = usize::from(before.ends_with('{') && rest[len..].starts_with('}'));
            editor.replace(at - braces..at + len + braces, &replacement);
        }
    }
}

/// The length and the inside of the mathematics that `text` starts with.
fn math(text: &str) -> Option<(usize, &str)> {
    if let Some(name) = text.strip_prefix("\\begin{") {
        let name = MATH_ENVIRONMENTS.iter().find(|environment| name.starts_with(*environment))?;
        let end = text.find(&format!("\\end{{{name}"))?;
        return Some((end + text[end..].find('}')? + 1, ""));
    }
    if text.starts_with("\\displaystyle") || text.starts_with("\\textstyle") {
        // Wikipedia's extracts hold {\displaystyle ...}; its first brace has been passed.
        return Some((group_length(text)?, ""));
    }
    let (open, close) = [("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")]
        .into_iter()
        .find(|(open, _)| text.starts_with(open))?;
    let (inside, after) = text[open.len()..].split_once(close)?;
    // Between two prices lies prose: "$5 a ton, or $9".
    let has_markup = inside.contains(['\\', '^', '_', '=']);
    let is_padded =
        inside.starts_with(char::is_whitespace) || inside.ends_with(char::is_whitespace);
    let is_price = inside.starts_with(|c: char| c.is_ascii_digit())
        && after.starts_with(|c: char| c.is_ascii_digit());
    let is_prose = (open == "$" && !has_markup && (is_padded || is_price))
        || has_empty_line(inside)
        || count_prose_words(inside) > 3;
    (!is_prose).then_some((text.len() - after.len(), inside))
}

fn count_prose_words(math: &str) -> usize {
    math.split_ascii_whitespace()
        .filter(|word| word.len() > 2 && word.bytes().all(|b| b.is_ascii_lowercase()))
        .count()
}

/// The length of `text` up to and with the brace that closes the group that it is in.
fn group_length(text: &str) -> Option<usize> {
    let mut depth = 1;
    let closes = |byte: u8| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        depth == 0
    };
    text.bytes().position(closes).map(|at| at + 1)
}

/// What mathematics adds to the words around it, if anything.
fn inline(before: &str, math: &str, after: &str) -> Option<String> {
    let flat = flatten(math)?;
    let is_joint = |c: char| c.is_alphanumeric() || c == '-';
    let is_attached = before.ends_with(is_joint)
        || (before.ends_with(')') && math.starts_with('_'))
        || after.starts_with(is_joint);
    let is_upright = UPRIGHT.iter().any(|name| math.contains(name))
        && !math.contains("_{\\")
        && !math.contains("_\\");
    // $T_c$ is not technetium, nor $H$ hydrogen.
    let is_term = is_upright
        || (flat.matches(char::is_uppercase).count() > 1 && is_symbol(&flat))
        || (flat.starts_with(|c: char| !c.is_ascii_alphabetic())
            && is_symbol(&flat)
            && !is_element(&flat));
    (is_attached || is_term).then_some(flat)
}

/// Mathematics without its markup, if it has only letters, numbers, fonts and scripts.
fn flatten(math: &str) -> Option<String> {
    let (mut flat, mut rest) = (String::new(), math);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match c {
            '\\' => {
                let name;
                (name, rest) = split_name(rest);
                if name.is_empty() {
                    rest = rest.strip_prefix([',', ';', ' ', '!'])?;
                    flat.push(' ');
                } else if !UPRIGHT.contains(&name) && !FONTS.contains(&name) {
                    flat.push(greek(name)?);
                }
            }
            '{' | '}' | '_' | '^' | ' ' => {}
            '~' => flat.push(' '),
            _ if c.is_alphanumeric() || "+-.()/".contains(c) => flat.push(c),
            _ => return None,
        }
    }
    Some(flat)
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count())
}

fn greek(name: &str) -> Option<char> {
    GREEK.iter().find(|(greek, _)| *greek == name).map(|&(_, letter)| letter)
}

/// `\"o` or `\v{c}` as a letter and a combining accent.
fn accent(before: &str, text: &str) -> Option<(usize, String)> {
    let mark = text.strip_prefix('\\')?.chars().next()?;
    let &(_, accent) = ACCENTS.iter().find(|(command, _)| *command == mark)?;
    let (len, letter) = match text.as_bytes()[2..] {
        [b'{', letter, b'}', ..] => (5, letter),
        // At the start of a word, \" is more often an escaped quotation mark.
        [letter, ..]
            if !mark.is_alphabetic()
                && (letter.is_ascii_uppercase() && b"AEIOU".contains(&letter)
                    || before.ends_with(|c: char| c.is_alphabetic() || c == '{')) =>
        {
            (3, letter)
        }
        _ => return None,
    };
    letter.is_ascii_alphabetic().then(|| (len, [char::from(letter), accent].into_iter().collect()))
}

/// The subscript of `CO_2` or `CO_{2}`, written without dollar signs.
fn subscript(before: &str, text: &str) -> Option<(usize, String)> {
    let script = text.strip_prefix('_')?;
    let word = &before[before.len() - count_back(before, |c| c.is_ascii_alphanumeric())..];
    let word = word.trim_start_matches(|c: char| c.is_ascii_digit());
    if !word.starts_with(|c: char| c.is_ascii_uppercase())
        || !(is_symbol(word) || is_symbol(&format!("{word}2")))
    {
        return None;
    }
    match script.strip_prefix('{') {
        Some(group) => group_length(group).and_then(|len| Some((2 + len, flatten(&group[..len])?))),
        None => script.starts_with(|c: char| c.is_ascii_digit()).then(|| (1, String::new())),
    }
}

/// A command outside mathematics.
fn command(before: &str, text: &str) -> Option<(usize, String)> {
    let (name, rest) = split_name(text.strip_prefix('\\')?);
    let len = 1 + name.len();
    let argument = rest.strip_prefix('{').and_then(|group| Some(&group[..group_length(group)?]));
    match argument {
        _ if name.is_empty() => rest.starts_with('$').then(|| (2, " ".into())),
        Some(argument) if POINTERS.contains(&name) => Some((len + 1 + argument.len(), " ".into())),
        Some(argument) if UPRIGHT.contains(&name) && !argument.contains(' ') => {
            Some((len + 1 + argument.len(), flatten(argument).unwrap_or_else(|| " ".into())))
        }
        // In sand\clay the backslash is a slash.
        None if before.ends_with(char::is_alphabetic)
            && crate::lists::is_english(&name.to_ascii_lowercase())
            && greek(name).is_none() =>
        {
            None
        }
        _ => Some((len, greek(name).map_or(' ', |letter| letter).into())),
    }
}
