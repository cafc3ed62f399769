//! Boards from PNG, CSV and text grids.

use crate::support::{any_board, any_saving, fixture, npy, seeded, zip};
use proptest::prelude::*;
use serde_json::json;
use wirelab::Result;
use wirelab::grid::{Board, Record, read_boards};

const ROWS: [&str; 3] = ["##..", ".#.#", "...."];

fn read(bytes: impl AsRef<[u8]>) -> Result<Record> {
    read_boards(bytes.as_ref())?.next().unwrap()
}

/// Each of the board's pixels as a square of `on` or `off`.
fn png(board: &Board, square: usize, colour: png::ColorType, [off, on]: [&[u8]; 2]) -> Vec<u8> {
    let (rows, columns) = (board.size.rows * square, board.size.columns * square);
    let is_on =
        |at: usize| board.on[board.size.pixel(at / columns / square, at % columns / square)];
    let samples = (0..rows * columns).flat_map(|at| if is_on(at) { on } else { off });
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, columns as u32, rows as u32);
    encoder.set_color(colour);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(&samples.copied().collect::<Vec<_>>()).unwrap();
    writer.finish().unwrap();
    bytes
}

fn grey(board: &Board, square: usize) -> Vec<u8> {
    png(board, square, png::ColorType::Grayscale, [&[255], &[0]])
}

fn example() -> Board {
    read(ROWS.join("\n")).unwrap().board().unwrap()
}

#[test]
fn a_grid_reads_the_same_however_it_was_saved() {
    let forms = [
        "##..\n.#.#\n....\n",
        "\u{feff}My board\r\n\r\nXx..\r\n.x.X\r\n....",
        "1100\n0101\n0000",
        "1,1,0,0\n0,1,0,1\n0,0,0,0",
        "sep=,\n1,1,0,0\n0,1,0,1\n0,0,0,0",
        "A title;;;\n;;;\n1;1;0;0\n0;1;0;1\n0;0;0;0\n;;;",
        ",0,1,2,3\n0,True,True,False,False\n1,False,True,False,True\n2,False,False,False,False",
        "1\t1\t\t\n\t1\t\t1\n\t\t\t",
        "1.0e+00 1.0e+00 -1.0e+00 -1.0e+00\n-1 1 -1 1\n-1 -1 -1 -1",
        "\"1,0\";\"1,0\";\"0,0\";\"0,0\"\n0,0;1,0;0,0;1,0\n0,0;0,0;0,0;0,0",
        "[[1, 1, 0, 0], [0, 1, 0, 1], [0, 0, 0, 0]]",
        "array([[1, 1,\n 0, 0],\n       [0, 1, 0, 1],\n       [0, 0, 0, 0]], dtype=uint8)",
        "['##..', '.#.#', '....']",
        "\"##..\",\n\".#.#\",\n\"....\"",
        "3x4\n  ##..\n  .#.#\n  ....",
        "##  \n # #\n    ",
        ",A,B,C,D\nr1,1,1,0,0\nr2,0,1,0,1\nr3,0,0,0,0",
    ];
    for form in forms {
        assert_eq!(read(form).unwrap().fields["rows"], json!(ROWS), "{form:?}");
    }
}

#[test]
fn letters_place_the_animals() {
    let expected = json!({
        "rows": ["..#", "...", "#.."], "prey": [0, 0], "shelter": [1, 1], "predators": [[1, 2], [2, 2]],
    });
    assert_eq!(json!(read("P.#\n.SH\n#.h").unwrap().fields), expected);
}

#[test]
fn dark_pixels_are_on_and_clear_ones_off() {
    let board = example();
    let pictures = [
        grey(&board, 1),
        grey(&board, 100),
        png(&board, 1, png::ColorType::Rgb, [&[250, 240, 200], &[20, 60, 200]]),
        png(&board, 1, png::ColorType::Rgba, [&[0, 0, 0, 0], &[0, 0, 0, 255]]),
    ];
    for picture in pictures {
        assert_eq!(read(picture).unwrap().fields["rows"], json!(ROWS));
    }
}

#[test]
fn what_is_wrong_or_ambiguous_is_named() {
    let wide = |columns| Board::from_fn(wirelab::grid::Size { rows: 1, columns }, |at| at % 2 == 0);
    let picture = grey(&example(), 100);
    let cases: [(Vec<u8>, &str); 18] = [
        ("".into(), "is empty; boards are read from"),
        (zip(&[("[Content_Types].xml", b"<Types/>")]), "a spreadsheet workbook"),
        ("#.\n##..\n.#.#\n....".into(), "line 1: has 2 pixels, but line 2 has 4"),
        ("# # #\n# # #".into(), "could be off pixels or gaps"),
        ("[[[1 0]\n  [0 1]]\n\n [[1 1]\n  [0 0]]]".into(), "line 4: seems to start a second board"),
        ("[[1 0 ... 0 1]\n [0 1 ... 1 0]]".into(), "line 1: pixel 3 is \"...\""),
        (
            npy("<f4", false, &[1, 2], &[[0; 4], 0.5f32.to_le_bytes()].concat()),
            "pixel [0, 1] is \"0.5\"",
        ),
        (npy("|O", false, &[1, 1], &[0; 8]), "must hold numbers"),
        ("##..\n.#.\n....".into(), "line 2: has 3 pixels, but line 1 has 4"),
        ("1,0,1\n0,7,0\n1,1,1".into(), "line 2: pixel 2 is \"7\""),
        ("1,0,1\n0,,0\n1,1,1".into(), "line 2: pixel 2 is \"\""),
        ("#..\n...\n...\n\n...\n...\n..#".into(), "line 5: seems to start a second board"),
        ("P..\n.H.\n...".into(), "needs one shelter"),
        (".".repeat(256).into(), "255"),
        (b"1,0\n\xe9,1".into(), "not UTF-8"),
        (picture[..picture.len() / 2].into(), "cut off or damaged"),
        (grey(&wide(300), 1), "at most 255 a side"),
        (grey(&wide(5000), 1), "the limit is 4096"),
    ];
    for (bytes, cause) in cases {
        let message = read(bytes).unwrap_err().to_string();
        assert!(message.contains(cause), "{message:?} should say {cause:?}");
    }
}

#[test]
fn files_as_people_saved_them_give_the_board_or_the_cause() {
    let open = |name: &str| read(std::fs::read(fixture("files/boards").join(name)).unwrap());
    let names = "indented.json mask01.png orange.png strings.json rows-numbers.json spaces.txt size-line.txt r-table.txt utf16.txt board.npy";
    for name in names.split(' ') {
        let rows = json!(["##...#.", "#..#...", "...##..", "#......", "..#..##"]);
        assert_eq!(open(name).unwrap().fields["rows"], rows, "{name}");
    }
    for (name, cause) in [
        ("first-row.txt", "line 1: pixel 3 is \"@\""),
        ("posts.txt", "line 1: pixel 1 is \"o\""),
        ("xo.txt", "line 1: pixel 2 is \"O\""),
        ("empty-first-cell.csv", "line 1: pixel 1 is \"\""),
        ("drawing.jpg", "is a JPEG picture; save it as PNG; boards are read from"),
        ("life.rle", "in RLE; boards are read from"),
    ] {
        let message = open(name).unwrap_err().to_string();
        assert!(message.contains(cause), "{name}: {message}");
    }
    let written = std::fs::read_to_string(fixture("files/boards/big-id.json")).unwrap();
    assert_eq!(serde_json::to_string(&open("big-id.json").unwrap()).unwrap(), written.trim());
}

#[test]
fn lists_and_arrays_hold_many_boards_and_the_summary_says_what_was_read() {
    let two = npy("|b1", false, &[2, 1, 2], &[1, 0, 0, 1]);
    for form in [
        &b"[[[1, 0]], [[0, 1]]]"[..],
        b"[[1, 0]]\n[[0, 1]]",
        b"[[\"#.\"], [\".#\"]]",
        &two,
        &zip(&[("a.npy", &two)]),
    ] {
        let mut boards = read_boards(form).unwrap();
        let rows: Vec<_> =
            boards.by_ref().map(|record| record.unwrap().fields["rows"].clone()).collect();
        assert_eq!(rows, [json!(["#."]), json!([".#"])]);
        assert_eq!(boards.summary(), "Read 2 boards of 1×2.");
    }
    let mut titled = read_boards(&b"Maze one\n#.\n.#"[..]).unwrap();
    titled.next();
    assert_eq!(titled.summary(), "Read 1 board of 2×2; line 1 is a title.");
}

fn cells(board: &Board) -> (Vec<String>, Vec<Vec<String>>) {
    let row = |row: &[bool]| row.iter().map(|&on| u8::from(on).to_string()).collect();
    let names = (1..=board.size.columns).map(|column| format!("V{column}"));
    (names.collect(), board.on.chunks(board.size.columns).map(row).collect())
}

fn wide_board() -> impl Strategy<Value = Board> {
    any_board(9).prop_filter("one column has no separator", |board| board.size.columns > 1)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_board_comes_back_from_each_form(board in any_board(12)) {
        let text = board.to_rows().join("\n");
        let numbers = |row: &[bool]| row.iter().map(|&on| u8::from(on).to_string()).collect::<Vec<_>>().join(",");
        let table = board.on.chunks(board.size.columns).map(numbers).collect::<Vec<_>>().join("\n");
        let shape = [board.size.rows, board.size.columns];
        let by_row = npy("|b1", false, &shape, &board.on.iter().map(|&on| on.into()).collect::<Vec<_>>());
        let down = |at: usize| f64::from(board.on[board.size.pixel(at % shape[0], at / shape[0])]).to_be_bytes();
        let by_column = npy(">f8", true, &shape, &(0..board.on.len()).flat_map(down).collect::<Vec<_>>());
        let lists = format!("{:#}", json!(board.on.chunks(shape[1]).collect::<Vec<_>>()));
        for form in [text.into_bytes(), table.into_bytes(), grey(&board, 1), by_row, by_column, lists.into()] {
            prop_assert_eq!(&read(form)?.board()?, &board);
        }
    }

    #[test]
    fn any_board_comes_back_however_its_table_was_saved(board in wide_board(), saving in any_saving()) {
        let (names, rows) = cells(&board);
        prop_assert_eq!(read(saving.save(&names, &rows))?.board()?, board);
    }

    #[test]
    fn a_damaged_cell_is_reported_at_its_own_line(
        board in wide_board(), saving in any_saving(), at: usize, damage in "@|7|oops|0\\.5"
    ) {
        let (names, mut rows) = cells(&board);
        let (row, column) = board.size.position(at % board.size.pixels());
        rows[row][column] = damage;
        let message = read(saving.save(&names, &rows)).unwrap_err().to_string();
        prop_assert!(message.starts_with(&format!("line {}: ", saving.line_of(row))), "{}", message);
    }

    #[test]
    fn no_text_panics(text in "[01#.PSH,;\t \n\r\"\\[\\]a-]{0,40}") {
        for record in read_boards(text.as_bytes()).into_iter().flatten() {
            match record {
                Ok(record) => prop_assert!(record.board()?.size.pixels() > 0),
                Err(error) => prop_assert!(error.to_string().contains(": ")),
            }
        }
    }
}
