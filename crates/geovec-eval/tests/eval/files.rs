use geovec_eval::{Half, Result, Suite};

use crate::{analogy, pair, test, words};

fn folder(files: &[(&str, &[u8])]) -> Result<Suite> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    Suite::open(folder.path())
}

#[track_caller]
fn file(name: &str, text: &str) -> Suite {
    folder(&[(name, text.as_bytes())]).unwrap()
}

#[test]
fn the_built_in_files_read_as_the_built_in_suite() {
    let read = Suite::open(concat!(env!("CARGO_MANIFEST_DIR"), "/suite/tuning")).unwrap();
    assert_eq!(read, Suite { name: read.name.clone(), ..Suite::geoscience_half(Half::Tuning) });
}

#[test]
fn analogies_are_read_in_each_layout() {
    let expected = [analogy("rock", "clay shale sand arenite"), analogy("rock", "a b c d")];
    for text in [
        ": rock\nclay shale sand arenite\na b c d",
        "\u{feff}My set\r\n\r\n: rock\r\nclay\tshale\tsand\tarenite\r\na  b c d \r\n",
        ": rock,,,\nclay,shale,sand,arenite\na,b,c,d\n",
        "clay shale sand arenite\na b c d\n",
        "word1 word2 word3 word4\nclay shale sand arenite\na b c d\n",
        "A,B,C,D\nclay,shale,sand,arenite\na,b,c,d\n",
        "Task,Theme,a,x,b,y,,\nAnalogy,rock,clay,shale,sand,arenite,,  \nAnalogy,rock,a,b,c,d,,\n",
        "rock ,clay is to shale as sand is to arenite\u{a0}\nrock,a is to b as c is to d",
    ] {
        assert_eq!(file("rock.txt", text).analogies, expected, "{text}");
    }
}

#[test]
fn pairs_are_read_in_each_layout() {
    let expected = [pair("category word", &[3.5, 1.0]), pair("ice sand", &[0.25, 0.0])];
    for text in [
        "category\tword\t3.5\t1\nice\tsand\t0.25\t0\n",
        "# A set (2020), v2\n# Word 1\tWord 2\ncategory\tword\t3.5\t1\nice\tsand\t0.25\t0\n",
        "My pairs\nleft\tright\tRater 1\tRater 2\ncategory\tword\t3.5\t1\nice\tsand\t0.25\t0\n",
        "word1 word2 first second\ncategory word 3.5 1\nice sand 0.25 0\n",
        "Word 1;Word 2;1;2\ncategory;word;3,5;1\n;;;\nice;sand;0,25;0\n",
        "category\tword\t3,5\t1\nice\tsand\t0,25\t0\n",
    ] {
        assert_eq!(file("relatedness.tsv", text).pairs, expected, "{text}");
    }
    let commas = file("a.tsv", &"gem\tjewel\t3,94\n".repeat(30));
    assert_eq!(commas.pairs[29], pair("gem jewel", &[3.94]));
    let text =
        "Task,y,a,x (nearest first),,\nRelatedness,,ice,firn ,snow,\nRelatedness,,tor,crag,,\n";
    assert_eq!(file("a.csv", text).related, ["ice firn", "ice snow", "tor crag"].map(words));
}

#[test]
fn categories_are_read_in_each_layout() {
    let expected = [test("kinds", &[("soil", "loam löss"), ("rock", "tuff")])];
    for text in [
        "test,category,word\nkinds,soil,loam\nkinds,soil,löss\nkinds,rock,tuff\n",
        "Kinds;;\nWord;Category;TEST\nloam;soil;kinds\nlöss;soil;kinds\ntuff;rock;kinds\n",
        ",category,word\n0,soil,loam\n1,soil,löss\n2,soil,\n3,rock,tuff\n",
        "test,category,word\nkinds,soil,loam\nKinds,soil,löss\nkinds,rock,tuff\n",
        "Cluster,Word\nsoil,loam\nsoil,löss\nrock,tuff",
    ] {
        let wide: Vec<u8> =
            format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.as_bytes(), &wide] {
            assert_eq!(folder(&[("kinds.csv", bytes)]).unwrap().tests, expected, "{text}");
        }
    }
}

#[test]
fn a_folder_in_the_layout_may_hold_other_files() {
    let files = [("Analogy.txt", &b"a b c d"[..]), ("notes.txt", b"to do")];
    assert_eq!(folder(&files).unwrap().analogies.len(), 1);
}

#[test]
fn faults_name_their_place_and_cause() {
    let pairs = &b"a\tb\t1\nc\td\t2\n"[..];
    for (files, cause) in [
        (&[("a.txt", &b": s\na b c d\na b c\n"[..])][..], "a.txt, line 3: expected the four words"),
        (&[("a.tsv", b"a\tb\t1\nc\td\tNaN\n")], "line 2: expected two words and a number"),
        (&[("a.tsv", b"a\tb\tn/a\nc\td\t1\n")], "line 1: expected two words and a number"),
        (&[("a.tsv", b"a\tb\t\nc\td\t1\n")], "line 1: expected two words and a number"),
        (&[("a.tsv", b"a\tb\t1\t2\nc\td\t1\n")], "line 2: expected two words and 2 numbers"),
        (&[("a.csv", b"test,category,word\nt,,a\n")], "line 2: expected a test and a category"),
        (&[("a.csv", b"category,word\nx,a\nx,b\n")], "needs at least two categories"),
        (&[("a.csv", b"t,x,p\nt,y,q\n")], "the header test,category,word"),
        (&[("a.csv", b"1,ice,firn,3\n2,tor,crag,4\n")], "line 1: expected two words before any"),
        (&[("a.csv", b"ice,1,3\ntor,2,4\n")], "line 1: expected two words before any"),
        (
            &[("a.csv", b"ice,firn,N,3\ntor,crag,N,4\n")],
            "line 1: expected two words, and then only",
        ),
        (
            &[("a.csv", b"s,a is to b as c\ns,a is to b as c is to d\n")],
            "line 1: expected \"A is to",
        ),
        (&[("a.txt", b": s\n")], "a.txt holds no"),
        (&[("README.txt", b"a b c d")], "holds no"),
        (&[("a.tsv", pairs), ("b.tsv", pairs)], "cannot be pooled"),
    ] {
        let message = folder(files).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}
