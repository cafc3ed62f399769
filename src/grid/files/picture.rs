//! A board as a PNG.

use crate::error::{Error, Result};
use crate::files::Picture;
use crate::grid::{Board, MAX_SIDE, Record, Size};

const PLACE: &str = "the PNG";
const LONGEST_SIDE: usize = 4096;
const CLEAR: [u8; 4] = [0; 4];

pub fn read(bytes: &[u8], notes: &mut Vec<String>) -> Result<Record> {
    let picture = Picture::read(PLACE, bytes, LONGEST_SIDE)?;
    let (on, meaning) = threshold(&picture)?;
    notes.push(meaning.into());
    let size = Size { rows: picture.rows, columns: picture.columns };
    let board = without_enlargement(Board { size, on })?;
    if board.size != size {
        notes.push(format!("each pixel was a square of side {}", size.rows / board.size.rows));
    }
    Ok(Record::of_board(PLACE.into(), &board))
}

/// Which pixels are on, and why.
fn threshold(picture: &Picture) -> Result<(Vec<bool>, &'static str)> {
    let colours = picture
        .pixels()
        .map(|pixel| if pixel[3] < 128 { CLEAR } else { [pixel[0], pixel[1], pixel[2], 255] });
    let mut palette = Vec::new();
    for colour in colours.clone() {
        if palette.len() < 3 && !palette.contains(&colour) {
            palette.push(colour);
        }
    }
    let brightness =
        |colour: [u8; 4]| colour[..3].iter().map(|&level| usize::from(level)).sum::<usize>();
    palette.sort_by_key(|&colour| (colour == CLEAR, brightness(colour), Picture::luma(colour)));
    let only = |on| colours.clone().map(|colour| colour == on).collect();
    Ok(match palette[..] {
        [[0, 0, 0, 255], one @ [1, 1, 1, 255]] => (only(one), "it is a mask, in which 1 is on"),
        [ink, CLEAR] => (only(ink), "opaque pixels are on"),
        [darker, _] => (only(darker), "the darker of its two colours is on"),
        _ => {
            let on: Vec<_> =
                colours.map(|colour| colour != CLEAR && brightness(colour) < 3 * 128).collect();
            if palette.len() > 1 && on.iter().all(|&pixel| pixel == on[0]) {
                let reason = "has several colours, all dark or all light; draw it in two";
                return Err(Error::invalid(PLACE, reason));
            }
            (on, "dark pixels are on")
        }
    })
}

/// A picture too large to be a board may be one whose pixels were drawn as equal squares.
fn without_enlargement(picture: Board) -> Result<Board> {
    let size = picture.size;
    let Size { rows, columns } = size;
    if rows.max(columns) <= MAX_SIDE {
        return Ok(picture);
    }
    let at = |row, column| picture.on[size.pixel(row, column)];
    let is_made_of = |square: usize| {
        let same = |pixel| {
            let (row, column) = size.position(pixel);
            at(row, column) == at(row - row % square, column - column % square)
        };
        rows % square == 0 && columns % square == 0 && (0..size.pixels()).all(same)
    };
    let smallest = rows.max(columns).div_ceil(MAX_SIDE);
    let square = (smallest..=rows.min(columns)).rev().find(|&square| is_made_of(square));
    let reason = format!(
        "is {size}, and a board is at most {MAX_SIDE} a side; shrink it, or draw each of its \
         pixels as a square of one size with no lines between"
    );
    let square = square.ok_or(Error::invalid(PLACE, reason))?;
    let small = Size { rows: rows / square, columns: columns / square };
    Ok(Board::from_fn(small, |pixel| {
        let (row, column) = small.position(pixel);
        at(row * square, column * square)
    }))
}
