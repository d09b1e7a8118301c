//! Notation that is recognised from its spelling: elements, formulae, isotopes, horizons and hues.

use crate::lists::{STOP_WORDS, is_english};

/// In order of atomic number. The heavier ones occur only as words and initials: No, Mt, Mc.
const ELEMENTS: [&str; 98] = [
    "H", "He", "Li", "Be", "B", "C", "N", "O", "F", "Ne", "Na", "Mg", "Al", "Si", "P", "S", "Cl",
    "Ar", "K", "Ca", "Sc", "Ti", "V", "Cr", "Mn", "Fe", "Co", "Ni", "Cu", "Zn", "Ga", "Ge", "As",
    "Se", "Br", "Kr", "Rb", "Sr", "Y", "Zr", "Nb", "Mo", "Tc", "Ru", "Rh", "Pd", "Ag", "Cd", "In",
    "Sn", "Sb", "Te", "I", "Xe", "Cs", "Ba", "La", "Ce", "Pr", "Nd", "Pm", "Sm", "Eu", "Gd", "Tb",
    "Dy", "Ho", "Er", "Tm", "Yb", "Lu", "Hf", "Ta", "W", "Re", "Os", "Ir", "Pt", "Au", "Hg", "Tl",
    "Pb", "Bi", "Po", "At", "Rn", "Fr", "Ra", "Ac", "Th", "Pa", "U", "Np", "Pu", "Am", "Cm", "Bk",
    "Cf",
];

/// Elements whose isotopes are often written by name: carbon-14.
const NAMED_ISOTOPES: [(&str, &str); 18] = [
    ("aluminium", "Al"),
    ("aluminum", "Al"),
    ("argon", "Ar"),
    ("beryllium", "Be"),
    ("caesium", "Cs"),
    ("carbon", "C"),
    ("cesium", "Cs"),
    ("chlorine", "Cl"),
    ("helium", "He"),
    ("iodine", "I"),
    ("lead", "Pb"),
    ("nitrogen", "N"),
    ("oxygen", "O"),
    ("potassium", "K"),
    ("radon", "Rn"),
    ("strontium", "Sr"),
    ("thorium", "Th"),
    ("uranium", "U"),
];

/// Formulae that look like acronyms, and units that look like capitalised words.
const CASED: [&str; 15] = [
    "CO", "OH", "HF", "KOH", "HCN", "COOH", "Ma", "Myr", "Gyr", "Eh", "Hz", "1D", "2D", "3D", "4D",
];

const HUES: [&str; 10] = ["YR", "R", "Y", "GY", "G", "BG", "B", "PB", "P", "RP"];

const TRANSITIONAL_HORIZONS: [&str; 13] =
    ["AB", "BA", "AE", "EA", "EB", "BE", "BC", "CB", "AC", "CA", "OA", "EC", "CR"];

/// Whether `word` is notation, whose case carries meaning.
pub(crate) fn is_symbol(word: &str) -> bool {
    word.bytes().any(|b| b.is_ascii_uppercase())
        && (CASED.contains(&word)
            || is_formula(word)
            || is_isotope(word)
            || is_hue(word)
            || is_horizon(word)
            || is_cased_unit(word))
}

fn atomic_number(symbol: &str) -> Option<usize> {
    /// By the first and the second letter.
    static NUMBERS: [u8; 26 * 27] = {
        let (mut numbers, mut index) = ([0; 26 * 27], 0);
        while index < ELEMENTS.len() {
            numbers[slot(ELEMENTS[index].as_bytes()).unwrap()] = index as u8 + 1;
            index += 1;
        }
        numbers
    };
    const fn slot(symbol: &[u8]) -> Option<usize> {
        match *symbol {
            [first @ b'A'..=b'Z'] => Some(27 * (first - b'A') as usize + 26),
            [first @ b'A'..=b'Z', second @ b'a'..=b'z'] => {
                Some(27 * (first - b'A') as usize + (second - b'a') as usize)
            }
            _ => None,
        }
    }
    Some(usize::from(NUMBERS[slot(symbol.as_bytes())?])).filter(|&number| number > 0)
}

pub(crate) fn is_element(word: &str) -> bool {
    atomic_number(word).is_some()
}

/// Splits off the digits, and the decimal points among them, that `text` starts with.
pub(crate) fn split_number(text: &str) -> (&str, &str) {
    let number = &text[..text.bytes().take_while(|&b| b.is_ascii_digit() || b == b'.').count()];
    text.split_at(if number.starts_with('.') { 0 } else { number.trim_end_matches('.').len() })
}

/// Fe, Fe3+, CaCO3, Ca(OH)2, La0.7Sr0.3MnO3, Bi1-xSbx.
pub(crate) fn is_formula(word: &str) -> bool {
    let word = word.trim_end_matches('+');
    let (mut rest, mut elements, mut depth, mut variables) = (word, 0, 0, false);
    while !rest.is_empty() {
        if let Some(inner) = rest.strip_prefix('(') {
            (rest, depth) = (inner, depth + 1);
            continue;
        }
        if depth > 0 && rest.starts_with(')') {
            (rest, depth) = (&rest[1..], depth - 1);
        } else if let Some(len) =
            [2, 1].into_iter().find(|&len| rest.get(..len).is_some_and(is_element))
        {
            (rest, elements) = (&rest[len..], elements + 1);
        } else {
            return false;
        }
        let (count, after) = split_number(rest);
        let signed = after.strip_prefix('-').filter(|_| !count.is_empty());
        match signed.unwrap_or(after).strip_prefix(['x', 'y', 'δ']) {
            Some(after) => (rest, variables) = (after, true),
            // Nobody writes a count of one: NW1 is a quarter of a land section.
            None if count == "1" => return false,
            None => rest = after,
        }
    }
    let acronym = word.trim_end_matches('s').bytes().all(|b| b.is_ascii_uppercase());
    depth == 0 && if elements == 1 { !variables } else { elements > 1 && !acronym }
}

/// Whether an element, by symbol or by name, can have an isotope of this mass.
pub(crate) fn has_isotope(element: &str, mass: &str) -> bool {
    let named = NAMED_ISOTOPES.iter().find(|(name, _)| name.eq_ignore_ascii_case(element));
    let number = atomic_number(named.map_or(element, |(_, symbol)| symbol));
    number.zip(mass.parse::<usize>().ok()).is_some_and(|(z, mass)| {
        // The valley of stability, with room on both sides.
        mass.abs_diff(2 * z + z * z / 150) <= 2 + z / 7
    })
}

/// 14C, 137Cs, δ18O, δD, 13CO2, C-14.
fn is_isotope(word: &str) -> bool {
    if let Some((element, mass)) = word.split_once('-') {
        return is_element(element) && has_isotope(element, mass);
    }
    let bare = word.strip_prefix(['δ', 'Δ', 'ε', 'd']).unwrap_or(word);
    let (mass, formula) = split_number(bare);
    if mass.is_empty() {
        return !word.is_ascii() && (bare == "D" || is_element(bare));
    }
    let leads = |len| formula.get(..len).is_some_and(|element| has_isotope(element, mass));
    (leads(2) || leads(1)) && is_formula(formula)
}

/// A Munsell hue: 10YR, 7.5YR, 5GY.
pub(crate) fn is_hue(word: &str) -> bool {
    let (step, hue) = split_number(word);
    ["2.5", "5", "7.5", "10"].contains(&step) && HUES.contains(&hue)
}

/// The master horizon and the suffixes of a word shaped like 2Btk1 or B't.
pub(crate) fn horizon_parts(word: &str) -> Option<(&str, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let letters = word.trim_start_matches(is_digit);
    if word.len() - letters.len() > 1 || word.len() > 12 {
        return None;
    }
    let (master, rest) =
        letters.split_at(letters.bytes().take_while(u8::is_ascii_uppercase).count());
    let is_master = (master.len() == 1 && "OAEBCRLMWVH".contains(master))
        || TRANSITIONAL_HORIZONS.contains(&master);
    // Older descriptions put digits before the suffixes: B22t.
    let suffixes = rest.trim_start_matches('\'').trim_matches(is_digit);
    let well_formed = suffixes.len() <= 6
        && suffixes.bytes().all(|b| b.is_ascii_lowercase() && b != b'l')
        && rest.matches(is_digit).count() <= 2;
    (is_master && well_formed).then_some((master, suffixes))
}

/// A soil horizon that cannot be mistaken for a capitalised word.
fn is_horizon(word: &str) -> bool {
    let Some((master, suffixes)) = horizon_parts(word) else { return false };
    let only = |allowed: &str, suffixes: &str| suffixes.chars().all(|c| allowed.contains(c));
    let plausible = match master {
        "O" => {
            suffixes.is_empty()
                || (suffixes.starts_with(['a', 'e', 'i']) && only("bfjse", &suffixes[1..]))
        }
        "A" => {
            !["nn", "pp"].contains(&suffixes) && only("pbghknzyu", suffixes.trim_end_matches("ss"))
        }
        "E" => only("bgx", suffixes),
        "L" => ["", "co", "di", "ma"].contains(&suffixes),
        "R" | "M" | "W" | "V" | "H" => suffixes.is_empty(),
        _ => suffixes == "o" || only("bcdfghjkmnpqrstvwxyz", suffixes.trim_end_matches("se")),
    };
    if word.contains(|c: char| c.is_ascii_digit()) {
        return plausible
            || !is_english(&[&master.to_ascii_lowercase(), suffixes].concat())
            || suffixes.len() < 3;
    }
    let pronounceable = word.len() > 2 && word.contains(['A', 'E', 'O', 'y']);
    plausible && !(pronounceable && is_english(&word.to_ascii_lowercase()))
}

/// pH, eV, kPa, GPa, mRNA: short, with a capital after the first letter.
fn is_cased_unit(word: &str) -> bool {
    word.len() <= 4
        && word.bytes().all(|b| b.is_ascii_alphabetic())
        && word[1..].bytes().any(|b| b.is_ascii_uppercase())
        && word.trim_end_matches('s').bytes().any(|b| b.is_ascii_lowercase())
        && !STOP_WORDS.contains(&word.to_ascii_lowercase())
}

/// The ways to write a lower-case word as a formula, those with two-letter elements first.
pub(crate) fn formula_spellings(word: &str) -> Vec<String> {
    const MOST: usize = 32;
    let mut finished = Vec::new();
    let mut open = vec![String::new()];
    // Each step takes one or two bytes of a short word, so the search is small.
    while let Some(spelling) = open.pop().filter(|_| finished.len() < MOST && word.len() <= 20) {
        let rest = &word[spelling.len()..];
        match rest.chars().next() {
            None => finished.extend(is_symbol(&spelling).then_some(spelling)),
            Some(c) if !c.is_ascii_alphabetic() => open.push(format!("{spelling}{c}")),
            Some(_) => {
                for letters in [1, 2].into_iter().filter_map(|len| rest.get(..len)) {
                    let element =
                        ELEMENTS.iter().find(|element| element.eq_ignore_ascii_case(letters));
                    open.extend(element.map(|element| [&spelling, *element].concat()));
                }
            }
        }
    }
    finished
}
