use geovec_read::Table;
use proptest::prelude::*;

use super::*;

type Log = (String, Option<f64>, String);

fn logs_with(content: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Vec<Log>, Error> {
    let (folder, names) = (Folder::new(), ["BoreID", "Depth", "Description"]);
    let table = Table::open(folder.write("a.csv", content), options, &names)?;
    let [bore, depth, text] = names.map(|name| table.column(name));
    let (bore, depth, text) = (bore?, depth?, text?);
    let log = |row: geovec_read::Row| {
        Ok((row.get(bore).to_owned(), row.number(depth)?, row.get(text).to_owned()))
    };
    table.map(|row| log(row?)).collect()
}

fn logs(content: impl AsRef<[u8]>) -> Result<Vec<Log>, Error> {
    logs_with(content, &ReadOptions::default())
}

fn wanted() -> Vec<Log> {
    vec![("A".into(), Some(1.5), "grès, red".into()), ("B".into(), Some(1200.0), "6\" clay".into())]
}

#[test]
fn a_table_as_people_save_it_equals_the_clean_one() {
    let clean = "BoreID,Depth,Description\nA,1.5,\"grès, red\"\nB,1200,\"6\"\" clay\"\n";
    let tabs = "\u{feff}BoreID\tDepth\tDescription\r\nA\t1.5\tgrès, red\r\nB\t1200\t6\" clay";
    let mut saved: Vec<Vec<u8>> = [
        clean,
        "Logs, Namoi;;\n;;\nbore_id;DEPTH;description\nA;1,5;grès, red\n\nB;1.200,0;6\" clay\n;;\n",
        "sep=:\nBoreID:Depth:Description\nA:1.5:grès, red\nB:1 200:6\" clay\nTotal:1201.5:",
        "Bore ID , Depth , Description\n A , 1.5 , \"grès, red\" \nB, \"1,200\", 6\" clay,,\n",
        "BoreID|Depth|Description\n|(m)|\nA|1.5|grès, red\nBoreID|Depth|Description\nB|1.2e3|6\" clay",
    ]
    .map(Into::into)
    .into();
    saved.push(tabs.encode_utf16().flat_map(u16::to_le_bytes).collect());
    saved.push(encoding_rs::WINDOWS_1252.encode(clean).0.into_owned());
    for content in saved {
        assert_eq!(logs(&content).unwrap(), wanted(), "{}", String::from_utf8_lossy(&content));
    }
}

#[test]
fn faults_name_the_line_the_cause_and_the_option() {
    for (rows, words) in [
        ("A,1,\"two\nlines\"\n\nB,2,red, wet", "line 5: 4 cells, but the header has 3"),
        ("A,1,\"open\nB,2,clay", "line 2: not valid CSV: a quote opens"),
        ("A,1,\"open\nB,2,\"red, wet\"", "line 2: not valid CSV: a quote opens"),
        ("A,deep,clay", "line 2: \"deep\" in column \"Depth\" is not a number"),
        ("A,inf,clay", "is not a number"),
        ("A,\"1,234\",clay", "can be read in two ways; name the --decimal mark"),
    ] {
        let message = logs(format!("BoreID,Depth,Description\n{rows}")).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    let message = logs("BoreID,depth,DEPTH,Description\n").unwrap_err().to_string();
    assert!(message.contains("more than one field is called \"Depth\""), "{message}");
}

#[test]
fn the_decimal_mark_comes_from_other_cells_or_the_option() {
    let depths = |rows: &str, decimal| {
        let options = ReadOptions { decimal, ..ReadOptions::default() };
        let logs = logs_with(format!("BoreID;Depth;Description\n{rows}"), &options).ok()?;
        Some(logs.into_iter().map(|log| log.1).collect::<Vec<_>>())
    };
    assert_eq!(depths("A;1,234\nB;−0,5\nC;None", None), Some(vec![Some(1.234), Some(-0.5), None]));
    assert_eq!(depths("A;1.234\nB;0,5", None), None);
    assert_eq!(depths("A;1.234", Some(',')), Some(vec![Some(1234.0)]));
    assert_eq!(depths("A;1,234", Some('.')), Some(vec![Some(1234.0)]));
}

#[test]
fn header_and_delimiter_are_found_without_expected_names() {
    let (folder, options) = (Folder::new(), ReadOptions::default());
    let path = folder.write("a.csv", "Survey of 2024\n\nx;y;z\n1,5;2;a\n2,5;3;b\n3,5;4;c\n");
    let table = Table::open(&path, &options, &[]).unwrap();
    assert_eq!(table.columns(), ["x", "y", "z"]);
    assert_eq!(table.title_rows()[0].get(0), "Survey of 2024");
    assert_eq!(table.find_column(&["w", "Y"]).unwrap(), Some(1));
    assert_eq!(Table::open_without_header(&path, &options).unwrap().count(), 5);
}

#[test]
fn a_decimal_comma_is_no_delimiter_in_a_table_without_a_header() {
    let folder = Folder::new();
    for (line, cells) in [
        ("gem\tjewel\t3,94\n", &["gem", "jewel", "3,94"][..]),
        ("red clay;1,5;-2,25\r\n", &["red clay", "1,5", "-2,25"]),
        ("1,5|2,5\n", &["1,5", "2,5"]),
        ("1,5,red; wet\n", &["1", "5", "red; wet"]),
    ] {
        let path = folder.write("a.txt", line.repeat(30));
        let mut table = Table::open_without_header(path, &ReadOptions::default()).unwrap();
        assert_eq!(table.next().unwrap().unwrap().cells().collect::<Vec<_>>(), cells);
    }
}

#[test]
fn rows_are_documents() {
    let documents = read("a.csv", "Logs\nID,Code,Description\n7,CL,\"red; wet\"\n,,sand\n");
    assert_eq!((&*documents[0].id, &*documents[0].text, documents[0].line), ("7", "red; wet", 3));
    assert_eq!(documents[0].field("code"), Some("CL"));
    assert!(documents[1].id.ends_with("a.csv:2"));
    assert_eq!(
        texts("a.csv", "text\nred; wet; soft\ngrey; dry; hard"),
        ["red; wet; soft", "grey; dry; hard"]
    );
    assert_eq!(texts("a.csv", "text,count\nsand,2\ntotal,5"), ["sand", "total"]);
    assert_refused("a.csv", "a,b\nc,d", "name one of \"a\", \"b\" with --text-field");
    assert_eq!(read_with("a.txt", "a\tb\nc\td", text_fields(&["b"])).unwrap()[0].text, "d");
    assert_eq!(read_with("a.csv", "id,text\n1,a,b\n2,c", skipping()).unwrap()[0].text, "c");
}

#[test]
fn a_cell_may_be_longer_than_a_chunk() {
    let long = "é \"a\",\n".repeat(300_000) + "b";
    let documents = read("a.csv", format!("id,text\n1,\"{}\"\n2,c", long.replace('"', "\"\"")));
    assert!(documents[0].text == long);
    assert_eq!((&*documents[1].text, documents[1].line), ("c", 300_003));
}

#[cfg(feature = "xlsx")]
fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let (mut names, mut links, mut files) = (String::new(), String::new(), Vec::new());
    for (n, (name, rows)) in sheets.iter().enumerate() {
        let state = if *name == "Hidden" { "hidden" } else { "visible" };
        names += &format!(r#"<sheet name="{name}" state="{state}" sheetId="{n}" r:id="r{n}"/>"#);
        let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet";
        links += &format!(r#"<Relationship Id="r{n}" Type="{kind}" Target="worksheets/{n}.xml"/>"#);
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        files.push((format!("xl/worksheets/{n}.xml"), sheet));
    }
    let kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument";
    let root = format!(r#"<Relationship Id="r" Type="{kind}" Target="xl/workbook.xml"/>"#);
    files.extend([
        ("xl/workbook.xml".into(), format!("<workbook><sheets>{names}</sheets></workbook>")),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{links}</Relationships>")),
        ("_rels/.rels".into(), format!("<Relationships>{root}</Relationships>")),
    ]);
    let files: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect();
    crate::compression::zip(&files)
}

#[cfg(feature = "xlsx")]
#[test]
fn a_sheet_equals_the_csv_and_a_choice_of_sheets_needs_the_option() {
    let row = |number: u32, cells: [&str; 3]| {
        let cells = ["B", "C", "XFD"].into_iter().zip(cells).map(|(column, value)| {
            let place = format!("r=\"{column}{number}\"");
            match value.parse::<f64>() {
                Ok(_) => format!("<c {place}><v>{value}</v></c>"),
                Err(_) => format!("<c {place} t=\"inlineStr\"><is><t>{value}</t></is></c>"),
            }
        });
        format!("<row r=\"{number}\">{}</row>", cells.collect::<String>())
    };
    let rows = [
        row(1, ["Logs", "", ""]),
        row(3, ["BoreID", "Depth", "Description"]),
        row(4, ["A", "1.5", "grès, red"]),
        row(1_000_000, ["B", "1200", "6\" clay"]),
    ];
    let (data, notes) = (rows.concat(), &rows[0]);
    let one = workbook(&[("Empty", ""), ("Data", &data)]);
    assert_eq!(logs(&one).unwrap(), wanted());
    assert_eq!(texts("a.xlsx", one), ["grès, red", "6\" clay"]);

    let folder = Folder::new();
    let path = folder.write("a.xlsx", workbook(&[("Hidden", &data), ("Data", &data)]));
    let table = Table::open(path, &ReadOptions::default(), &[]).unwrap();
    assert_eq!(table.monitor().report().other_sheets, 1);

    let two = workbook(&[("Notes", notes), ("Data", &data)]);
    assert_eq!(logs(two).unwrap(), wanted());
    let two = workbook(&[("Old", &rows[1]), ("Data", &data)]);
    assert_refused("a.xlsx", &two, "name one of the sheets \"Old\", \"Data\" with --sheet");
    for sheet in ["data", "2"] {
        let options = ReadOptions { sheet: Some(sheet.into()), ..ReadOptions::default() };
        assert_eq!(logs_with(&two, &options).unwrap(), wanted());
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_cell_survives(
        wanted in prop::collection::vec("[a\"][a\",;|\t\n é]{0,8}[a\"]", 1..6),
        delimiter in "[,;|\t]",
    ) {
        let quoted = |text: &String| format!("1{delimiter}\"{}\"\r\n", text.replace('"', "\"\""));
        let rows: String = wanted.iter().map(quoted).collect();
        prop_assert_eq!(texts("a.csv", format!("id{delimiter}text\r\n{rows}")), wanted);
    }
}
