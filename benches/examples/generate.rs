//! Prints a generated corpus: `generate TOKENS WORDS`.

use std::error::Error;
use std::io::Write;

use geovec_benches::Generator;

const SENTENCE_TOKENS: usize = 14;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, tokens, words] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: generate TOKENS WORDS".into());
    };
    let mut generator = Generator::new(words.parse()?, SENTENCE_TOKENS, 1);
    let (mut left, mut line): (usize, _) = (tokens.parse()?, String::new());
    let mut output = std::io::BufWriter::with_capacity(1 << 20, std::io::stdout().lock());
    while left > 0 {
        line.clear();
        left = left.saturating_sub(generator.push_line(&mut line));
        output.write_all(line.as_bytes())?;
    }
    Ok(output.flush()?)
}
