use super::*;

/// A page that draws `content`, with a form `/X` that draws itself.
fn pdf(content: &str) -> String {
    pdf_with("", content, "/X Do")
}

/// A page whose `content` has these `filters`, with the form `/X`.
fn pdf_with(filters: &str, content: &str, form: &str) -> String {
    let stream = |about: &str, content: &str| {
        format!("<<{about}/Length {}>>\nstream\n{content}\nendstream", content.len())
    };
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>".to_owned(),
        "<</Type/Pages/Kids[3 0 R]/Count 1>>".to_owned(),
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R\
         /Resources<</Font<</F 5 0 R>>/XObject<</X 6 0 R>>>>>>"
            .to_owned(),
        stream(filters, content),
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>".to_owned(),
        stream("/Subtype/Form", form),
    ];
    let (mut file, mut index) = ("%PDF-1.4\n".to_owned(), String::new());
    for (number, object) in (1..).zip(objects) {
        index += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (start, trailer) = (file.len(), "<</Size 7/Root 1 0 R>>");
    format!(
        "{file}xref\n0 7\n0000000000 65535 f \n{index}trailer\n{trailer}\nstartxref\n{start}\n%%EOF"
    )
}

#[test]
fn the_text_layer_is_read() {
    let content =
        "BT /F 10 Tf 50 700 Td (Red clay) Tj 0 -12 Td (on sand.) Tj 0 -40 Td (Next) Tj ET";
    assert_eq!(texts("a.pdf", pdf(content)), ["Red clay\non sand.\n\nNext"]);
}

#[test]
fn a_scan_a_panic_a_loop_and_a_stump_are_errors() {
    assert_refused("a.pdf", pdf("0 0 m 9 9 l S"), "no text layer");
    assert_refused("a.pdf", pdf("BT /Absent 10 Tf (a) Tj ET"), "the PDF parser gave up");
    assert_refused("a.pdf", pdf("/X Do"), "forms are nested deeper");
    assert_refused("a.pdf", pdf("").replace("Parent 2", "Parent 3"), "groups of pages");
    assert_refused("a.pdf", &pdf("")[..30], "not valid PDF");
    assert_refused("a.pdf", "<html>Please log in</html>", "not what its name says");
}

#[test]
fn every_command_that_shows_text_is_read() {
    let content = "BT /F 10 Tf 12 TL 50 700 Td (Red) Tj (clay) ' 0 0 (on sand) \" ET";
    assert_eq!(texts("a.pdf", pdf(content)), ["Red\nclay\non sand"]);
    assert_eq!(texts("a.pdf", pdf_with("", "/X Do", content)), ["Red\nclay\non sand"]);
}

#[test]
fn damage_that_would_lose_text_is_an_error() {
    let text = "BT /F 10 Tf 50 700 Td (Red clay) Tj ET";
    let sound = pdf(text);
    assert_refused("a.pdf", sound.replace("Count 1", "Count 2"), "pages are missing");
    for damaged in [
        sound.replace("4 0 obj", "4 0 ???"),
        pdf(&format!("{text} }} {text}")),
        pdf_with("", &format!("{text} /X Do"), &format!("}} {text}")),
        pdf_with("/Filter/FlateDecode", "x^ not deflated", ""),
        pdf_with("/Filter/Unknown", text, ""),
    ] {
        assert_refused("a.pdf", damaged, "page 1 is damaged");
    }
    assert_eq!(texts("a.pdf", pdf(&format!("{text}\n\0\0"))), ["Red clay"]);
}
