//! Turning boards and their answers into a data set.

use super::{OUTSIDE, Planes, SCORED, Stack};
use crate::error::{Error, Result, require};
use crate::files::{MAX_BYTES, base, counted};
use crate::grid::{MAX_CHANNELS, Size, padded};
use crate::random::{Purpose, Random};
use crate::tasks::data::{BoardsInfo, Coding, DataInfo, Dataset, Form, pack};
use std::rc::Rc;

/// A plane with more different values than this holds amounts, not kinds.
const MOST_KINDS: usize = 16;
/// Without boards for testing, one in so many is held out.
const HOLD_OUT_EVERY: usize = 6;

/// Boards with their answers.
pub(super) struct Examples {
    pub name: String,
    pub inputs: Box<dyn Planes>,
    pub targets: Box<dyn Planes>,
    pub mask: Option<Rc<Stack>>,
    pub form: Form,
    pub planes_last: bool,
}

/// From all the values that one plane takes.
fn coding(sets: &[&dyn Planes], plane: usize, form: Form, what: &str) -> Result<Coding> {
    let most = if form == Form::Text { MAX_CHANNELS } else { MOST_KINDS };
    let (mut kinds, mut range) = (Vec::new(), [f64::INFINITY, f64::NEG_INFINITY]);
    for (set, board) in sets.iter().flat_map(|set| (0..set.count()).map(move |board| (set, board)))
    {
        for value in set.plane(board, plane) {
            require(
                value.is_finite(),
                what,
                format_args!("board {board}, from 0, has {value}, which is no number to learn"),
            )?;
            range = [range[0].min(value), range[1].max(value)];
            if kinds.len() <= most && !kinds.contains(&value) {
                kinds.push(value);
            }
        }
    }
    let blank = if form == Form::Text { u32::from('.').into() } else { 0.0 };
    if kinds.len() == 1 {
        kinds.push(if kinds[0] == blank { blank + 1.0 } else { blank });
    }
    kinds.sort_by(f64::total_cmp);
    kinds.sort_by_key(|&kind| form == Form::Text && kind != blank);
    let are_kinds =
        kinds.len() == 2 || kinds.len() <= most && kinds.iter().all(|kind| kind.fract() == 0.0);
    let reason = format_args!(
        "must take at most {most} different whole values, such as 0 and 1, and they run from {} to {}",
        range[0], range[1]
    );
    require(are_kinds || what == "inputs" && form != Form::Text, what, reason)?;
    Ok(if are_kinds { Coding::Kinds(kinds) } else { Coding::Range(range) })
}

pub(super) fn packed(training: &Examples, testing: Option<&Examples>) -> Result<Dataset> {
    let sets: Vec<_> = [training].into_iter().chain(testing).collect();
    let codings = |what, side: fn(&Examples) -> &dyn Planes| -> Result<Vec<Coding>> {
        let sides: Vec<_> = sets.iter().map(|set| side(set)).collect();
        let planes = sides[0].planes();
        require(
            sides.iter().all(|side| side.planes() == planes),
            what,
            "those for testing have another number of planes",
        )?;
        require(
            planes <= MAX_CHANNELS,
            what,
            format_args!("have {planes} planes, and the limit is {}", MAX_CHANNELS),
        )?;
        let of_plane = |plane| {
            let known = coding(&sides[..1], plane, training.form, what)?;
            let all = coding(&sides, plane, training.form, what)?;
            let reason = "those for testing have values that those for training do not";
            require(known.kinds() == all.kinds(), what, reason)?;
            let is_alike = match all {
                Coding::Range(ends) => ends.iter().all(|&end| known.admits(end)),
                Coding::Kinds(_) => true,
            };
            let reason = format_args!(
                "those for training run from {known}, and with those for testing from {all}; put both on one scale"
            );
            require(is_alike, what, reason)?;
            Ok(all)
        };
        (0..planes).map(of_plane).collect()
    };
    let count = training.inputs.count();
    require(
        count >= 3,
        &training.name,
        format_args!("has {}, and it takes 3 to train, choose and test", counted(count, "board")),
    )?;
    let in_file = |error: Error| error.within(&training.name);
    let (inputs, answers) = (
        codings("inputs", |set| &*set.inputs).map_err(in_file)?,
        codings("targets", |set| &*set.targets).map_err(in_file)?,
    );

    // A file is often sorted, so the held-out boards are drawn from all over it.
    let mut order: Vec<_> = (0..count).map(|board| (training, board)).collect();
    Random::new(0, Purpose::Split, 0).shuffle(&mut order);
    let train = if testing.is_some() { count } else { count - (count / HOLD_OUT_EVERY).max(1) };
    order.extend(
        testing.into_iter().flat_map(|set| (0..set.inputs.count()).map(move |board| (set, board))),
    );
    let extent = |boards: &[(&Examples, usize)]| {
        let sizes = boards.iter().map(|(set, board)| set.inputs.size(*board));
        sizes.fold(Size::square(1), |all, size| Size {
            rows: all.rows.max(size.rows),
            columns: all.columns.max(size.columns),
        })
    };
    let (largest, Size { rows, columns }) = (extent(&order), extent(&order[..count]));
    let &Examples { form, planes_last, .. } = training;
    let boards = BoardsInfo { size: [rows, columns], form, planes_last, inputs, answers };
    boards.validate(largest).map_err(in_file)?;
    let bytes = order.len() as u64 * (boards.planes() * largest.pixels()) as u64;
    require(
        bytes <= MAX_BYTES,
        &training.name,
        format_args!(
            "is past the limit of {} MiB once every board is as large as its largest",
            MAX_BYTES >> 20
        ),
    )?;

    let mut all = Vec::new();
    for &(set, board) in &order {
        let size = set.inputs.size(board);
        let encoded =
            |side: &dyn Planes, codings: &[Coding], planes: fn(&Coding) -> usize| -> Vec<u8> {
                let encode = |(plane, coding): (usize, &Coding)| {
                    coding.encode(&side.plane(board, plane), planes(coding))
                };
                codings.iter().enumerate().flat_map(encode).flatten().collect()
            };
        let mut values = encoded(&*set.inputs, &boards.inputs, Coding::input_planes);
        values.extend(encoded(&*set.targets, &boards.answers, Coding::answer_planes));
        let mask = set.mask.as_ref().map_or(vec![1.0; size.pixels()], |mask| mask.plane(board, 0));
        require(
            mask.iter().all(|&value| [0.0, 1.0, 255.0].contains(&value)),
            "mask",
            "must be 1 at pixels that count, and 0 elsewhere",
        )?;
        values.extend(mask.iter().map(|&value| SCORED - u8::from(value == 0.0)));
        pack(&mut all, 0, &padded(&values, size, largest, OUTSIDE));
    }
    let mut info = DataInfo {
        name: base(&training.name).into(),
        sha256: String::new(),
        rows: largest.rows as u64,
        columns: largest.columns as u64,
        train: train as u64,
        test: (order.len() - train) as u64,
        classes: vec!["board".into()],
        boards: Some(boards),
    };
    info.sha256 = Dataset::fingerprint(&info, &all);
    Dataset::from_packed(info, all)
}
