use geovec_core::{Embeddings, Vocabulary};
use geovec_formats::{Error, Format, ReadOptions, read, write};

fn bits(model: &Embeddings) -> Vec<u32> {
    model.values().unwrap().iter().map(|value| value.to_bits()).collect()
}

#[test]
fn every_format_reads_back_to_the_same_bits_with_or_without_a_limit() {
    let mut rng = fastrand::Rng::with_seed(3);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vectors");
    for (count, dim) in [(1, 1), (2, 1), (3, 2), (40, 7), (3000, 50), (2, 20_000)] {
        let words = (0..count).map(|row| format!("{row}{}", ["", "é", "\u{A0}", ".5"][row % 4]));
        let any_bits = std::iter::repeat_with(|| f32::from_bits(rng.u32(..)));
        let values = [0.7, -0.0].into_iter().chain(any_bits.filter(|value| value.abs() < 1e35));
        let values = values.take(count * dim).collect();
        let model = Embeddings::new(Vocabulary::from_words(words).unwrap(), dim, values).unwrap();
        for format in Format::WRITABLE {
            write(&model, format, &path).unwrap();
            for limit in [None, Some(count.div_ceil(2)), Some(count + 1)] {
                let loaded = read(&path, &ReadOptions { limit, ..Default::default() }).unwrap();
                let expected = model.truncated(limit.unwrap_or(count)).unwrap();
                assert_eq!((loaded.format, loaded.repairs.len()), (format, 0));
                assert_eq!(loaded.embeddings.vocabulary(), expected.vocabulary());
                assert_eq!(bits(&loaded.embeddings), bits(&model)[..expected.len() * dim]);
            }
        }
    }
}

#[test]
fn a_word_that_would_read_back_wrongly_is_refused_and_leaves_no_file() {
    let words = Vocabulary::from_words(["sandy clay"]).unwrap();
    let model = Embeddings::new(words, 2, vec![1.0, 2.0]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("vectors");
    for format in [Format::Word2vec, Format::Word2vecBinary, Format::Glove] {
        assert!(matches!(write(&model, format, &path), Err(Error::UnwritableWord { .. })));
        assert!(!path.exists());
    }
    for format in [Format::Native, Format::Npy] {
        write(&model, format, &path).unwrap();
        let loaded = read(&path, &ReadOptions::default()).unwrap().embeddings;
        assert_eq!(loaded.get("sandy clay").unwrap(), Some(&[1.0, 2.0][..]));
    }
}
