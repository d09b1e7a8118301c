use std::fs;
use std::path::Path;

use geovec_core::{Embeddings, Error, Metadata, OutputFile, Vocabulary, WordId};

fn model(words: usize, dim: usize) -> Embeddings {
    let vocabulary =
        Vocabulary::from_counts((0..words).map(|n| (format!("sandy clay {n}"), n as u64)));
    let mut random = fastrand::Rng::with_seed(2);
    let values = (0..words * dim).map(|_| random.f32() - 0.5).collect();
    let mut model = Embeddings::new(vocabulary.unwrap(), dim, values).unwrap();
    model.metadata_mut().set("seed", &7u64).unwrap();
    model
}

type Contents = (Vocabulary, Vec<f32>, Vec<f32>, Metadata);

fn contents(model: &Embeddings) -> Result<Contents, Error> {
    let vocabulary = Vocabulary::clone(model.vocabulary());
    Ok((vocabulary, model.values()?.to_vec(), model.norms()?.to_vec(), model.metadata().clone()))
}

fn read_whole(path: &Path) -> Result<Contents, Error> {
    contents(&Embeddings::open(path)?)
}

#[test]
fn a_model_comes_back_exactly() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("géo vec.geovec");
    for model in [model(3000, 101), model(1, 1), model(0, 4)] {
        model.save(&path).unwrap();
        assert_eq!(read_whole(&path).unwrap(), contents(&model).unwrap());
        let opened = Embeddings::open(&path).unwrap();
        for word in model.vocabulary().words() {
            assert_eq!(opened.get(word).unwrap(), model.get(word).unwrap());
        }
        assert_eq!(opened.get("sandy").unwrap(), None);
        assert_eq!(opened.metadata().get::<u64>("seed").unwrap(), Some(7));
    }
}

#[test]
fn no_flipped_bit_or_cut_gives_wrong_numbers() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    model(3, 2).save(&path).unwrap();
    let (bytes, expected) = (fs::read(&path).unwrap(), read_whole(&path).unwrap());
    for at in 0..bytes.len() {
        fs::write(&path, &bytes[..at]).unwrap();
        assert!(read_whole(&path).is_err(), "cut at {at}");
        let mut flipped = bytes.clone();
        flipped[at] ^= 1 << (at % 8);
        fs::write(&path, flipped).unwrap();
        // Only padding can change unnoticed.
        assert!(read_whole(&path).map_or(true, |found| found == expected), "flip at {at}");
    }
}

#[test]
fn damage_is_found_only_where_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    model(1000, 100).save(&path).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    let near_the_end = bytes.len() - 2000;
    bytes[near_the_end] ^= 1;
    fs::write(&path, bytes).unwrap();

    let opened = Embeddings::open(&path).unwrap();
    assert!(opened.vector(WordId(0)).is_ok());
    assert!(opened.vector(WordId(999)).unwrap_err().to_string().contains("fail their checksum"));
    assert!(opened.matrix().is_err());
}

#[test]
fn a_later_format_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    model(1, 1).save(&path).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    bytes[8] = 2;
    fs::write(&path, bytes).unwrap();
    assert!(matches!(Embeddings::open(&path), Err(Error::NewerVersion { found: 2, .. })));
}

#[test]
fn an_uncommitted_output_leaves_the_earlier_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    fs::write(&path, "earlier").unwrap();
    OutputFile::create(&path).unwrap().put(&[1; 1 << 20]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"earlier");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    for unwritable in ["", "missing/model", "model/inside", "new/"] {
        assert!(matches!(
            OutputFile::create(folder.path().join(unwritable)),
            Err(Error::Write { .. })
        ));
    }
}

#[test]
fn wrong_numbers_are_refused() {
    let words = || Vocabulary::from_words(["sand", "clay"]).unwrap();
    let message = |dim, values| Embeddings::new(words(), dim, values).unwrap_err().to_string();
    assert_eq!(message(1, vec![0.0, f32::NAN]), "the vector of \"clay\" is not finite");
    assert_eq!(message(2, vec![0.0; 3]), "3 numbers do not make 2 vectors of 2 dimensions");
    assert!(matches!(Vocabulary::from_words(["a", "a"]), Err(Error::DuplicateWord { .. })));

    let extreme = Embeddings::new(words(), 2, vec![3e-30, 4e-30, 3e30, -4e30]).unwrap();
    assert_eq!(extreme.norms().unwrap(), [5e-30, 5e30]);
}
