//! Reading boards and their answers from `.npz`, `.npy` or JSON Lines.

use super::packing::{Examples, packed};
use super::stack::{Masked, are_planes_last};
use super::{Planes, Stack};
use crate::error::{Error, Result, require};
use crate::files::{Array, Format, NamedFile, base, counted, some_of};
use crate::grid::read_boards;
use crate::random::Purpose;
use crate::tasks::data::{Coding, DataInfo, DataPath, Form, Reading};
use std::rc::Rc;

const WHAT_IS_READ: &str = "a task is read from arrays named inputs and targets, in one .npz or two .npy files, or from JSON Lines with rows and answer";

/// `read` gives the bytes of the path with that index.
pub fn read_examples(
    paths: &[DataPath],
    read: impl Fn(usize) -> Result<Vec<u8>>,
) -> Result<Reading> {
    let (mut arrays, mut texts, mut passed_over) = (Vec::new(), Vec::new(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        let is_data = [".npy", ".npz", ".jsonl"]
            .iter()
            .any(|ending| path.name.to_lowercase().contains(ending));
        if path.is_from_folder && !is_data {
            passed_over.push(base(&path.name).to_owned());
            continue;
        }
        for NamedFile { name, bytes } in
            (NamedFile { name: path.name.clone(), bytes: read(index)? }).unpacked()?
        {
            match Format::of(&bytes) {
                Format::Npy => arrays.push((Array::from_npy(&name, bytes)?, name)),
                Format::Text => texts.push(from_text(name, &bytes)?),
                Format::Other(what) => {
                    return Err(Error::invalid(name, format!("is {what}; {WHAT_IS_READ}")));
                }
                _ => return Err(Error::invalid(name, format!("is not of boards; {WHAT_IS_READ}"))),
            }
        }
    }
    let reason = format_args!("has both arrays and JSON Lines; give one or the other");
    require(arrays.is_empty() || texts.is_empty(), "data", reason)?;
    let named_order =
        arrays.iter().flat_map(|(_, name)| words(name)).find_map(|word| match &*word {
            "nhwc" => Some(true),
            "nchw" => Some(false),
            _ => None,
        });
    let names = arrays.iter().map(|(_, name)| name).chain(texts.iter().map(|text| &text.name));
    let splits = splits(&names.map(String::as_str).collect::<Vec<_>>());
    let mut arrays: Vec<_> = splits.iter().copied().zip(arrays).collect();
    let mut texts: Vec<_> = splits.iter().copied().zip(texts).collect();
    let [training, testing] = [Split::Training, Split::Test].map(|split| {
        if !arrays.is_empty() {
            return from_arrays(&mut arrays, split, named_order);
        }
        let mut found = texts.extract_if(.., |(own, _)| *own == split);
        let (first, second) = (found.next(), found.next());
        let reason = "has several files of boards; give one, and perhaps one named test";
        require(second.is_none(), "data", reason).map(|()| first.map(|(_, examples)| examples))
    });
    let left =
        arrays.iter().map(|(_, (_, name))| name).chain(texts.iter().map(|(_, text)| &text.name));
    passed_over.extend(left.map(|name| base(name).to_owned()));
    let found = if passed_over.is_empty() {
        String::new()
    } else {
        format!(", only {}", some_of(&passed_over))
    };
    let (training, testing) = match (training?, testing?) {
        (Some(training), testing) => (training, testing),
        (None, Some(only)) => (only, None),
        (None, None) => {
            return Err(Error::invalid(
                "data",
                format!("has no inputs and targets{found}; {WHAT_IS_READ}"),
            ));
        }
    };
    let data = packed(&training, testing.as_ref())?;
    let mut summary = describe(&data.info, testing.is_some());
    if !passed_over.is_empty() {
        summary += &format!("; passed over {}", some_of(&passed_over));
    }
    Ok(Reading { data, summary: summary + "." })
}

fn words(path: &str) -> Vec<String> {
    base(path).split(|symbol: char| !symbol.is_alphabetic()).map(str::to_lowercase).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Split {
    Training,
    Validation,
    Test,
}

fn split_named(path: &str) -> Option<Split> {
    let words = words(path);
    let has = |names: &[&str]| words.iter().any(|word| names.contains(&word.as_str()));
    [
        (Split::Test, &["test"][..]),
        (Split::Training, &["train", "training"]),
        (Split::Validation, &["val", "valid", "validation"]),
    ]
    .into_iter()
    .find_map(|(split, names)| has(names).then_some(split))
}

/// The split of each file or array. Their own names say, or if none does those of their archives.
/// Validation boards are the test set where there is no other.
fn splits(paths: &[&str]) -> Vec<Split> {
    let by_own_names = paths.iter().any(|path| split_named(path).is_some());
    let named = |path: &&str| match path.rsplit_once(".npz/") {
        Some((archive, _)) if !by_own_names => split_named(archive),
        _ => split_named(path),
    };
    let splits: Vec<_> = paths.iter().map(|path| named(path).unwrap_or(Split::Training)).collect();
    let has_test = splits.contains(&Split::Test);
    let standing_in =
        |split| if split == Split::Validation && !has_test { Split::Test } else { split };
    splits.into_iter().map(standing_in).collect()
}

fn from_text(name: String, bytes: &[u8]) -> Result<Examples> {
    let (mut inputs, mut targets) = (Vec::new(), Vec::new());
    for record in read_boards(bytes).map_err(|error| error.within(&name))? {
        let record = record.map_err(|error| error.within(&name))?;
        let read = || {
            // `wirelab generate edge` has its own name for the answer.
            let answer = if record.get("answer").is_none() && record.get("connected").is_some() {
                "connected"
            } else {
                "answer"
            };
            let (board, answer) = (record.characters("rows")?, record.characters(answer)?);
            require(
                board.0 == answer.0,
                "answer",
                format_args!("is {}, and the board is {}", answer.0, board.0),
            )?;
            Ok((board, answer))
        };
        let (board, answer) =
            read().map_err(|error: Error| error.within(&record.place).within(&name))?;
        inputs.push(board);
        targets.push(answer);
    }
    Ok(Examples {
        name,
        inputs: Box::new(inputs),
        targets: Box::new(targets),
        mask: None,
        form: Form::Text,
        planes_last: false,
    })
}

/// Takes the arrays for training, or those for testing, out of `arrays`. `named_order` is whether
/// their names say that planes come last.
fn from_arrays(
    arrays: &mut Vec<(Split, (Array, String))>,
    split: Split,
    named_order: Option<bool>,
) -> Result<Option<Examples>> {
    let mut take = |names: &[&str]| {
        let is_it = |(own, (_, name)): &mut (Split, (Array, String))| {
            *own == split && words(name).iter().any(|word| names.contains(&word.as_str()))
        };
        let mut found = arrays.extract_if(.., is_it).map(|(_, array)| array);
        match (found.next(), found.next()) {
            (Some((_, one)), Some((_, other))) => Err(Error::invalid(
                "data",
                format!("the {} could be {one} or {other}; give only one", names[0]),
            )),
            (first, _) => Ok(first),
        }
    };
    let mask = take(&["mask", "masks"])?;
    let targets = take(&["targets", "target", "y", "answers", "labels", "outputs"])?;
    let (inputs, targets) = match (take(&["inputs", "input", "x", "boards"])?, targets) {
        (Some(inputs), Some(targets)) => (inputs, targets),
        (None, None) => return Ok(None),
        (Some((_, name)), None) => {
            return Err(Error::invalid(name, format!("has no targets beside it; {WHAT_IS_READ}")));
        }
        (None, Some((_, name))) => {
            return Err(Error::invalid(name, format!("has no inputs beside it; {WHAT_IS_READ}")));
        }
    };
    let is_planes_last =
        named_order.or_else(|| are_planes_last([&inputs.0.shape, &targets.0.shape]));
    let unclear = || {
        let advice = "end an array's name with _nchw if they come first, or with _nhwc if last";
        let reason = format!(
            "has the shape {:?}, so it is unclear which axis holds the planes; {advice}",
            inputs.0.shape
        );
        Error::invalid(&inputs.1, reason)
    };
    let is_planes_last = is_planes_last.ok_or_else(unclear)?;
    let stack = |(array, name)| Stack::new(name, array, is_planes_last);
    let (inputs, targets, mask) = (stack(inputs)?, stack(targets)?, mask.map(stack).transpose()?);
    for other in mask.iter().chain([&targets]) {
        let [own, theirs] = [other, &inputs]
            .map(|stack| format!("{} of {}", counted(stack.count(), "board"), stack.size(0)));
        require(
            own == theirs,
            &other.name,
            format_args!("has {own}, and {} has {theirs}", inputs.name),
        )?;
    }
    mask.iter()
        .try_for_each(|mask| require(mask.planes() == 1, &mask.name, "must have one plane"))?;
    let name = inputs.name.split_inclusive(".npz").next().unwrap_or_default().to_owned();
    let (form, planes_last) = (targets.form, inputs.form == Form::PlanesLast);
    let (targets, mask): (Box<dyn Planes>, _) = match mask.map(Rc::new) {
        Some(mask) => (Box::new(Masked::new(targets, Rc::clone(&mask))?), Some(mask)),
        None => (Box::new(targets), None),
    };
    Ok(Some(Examples { name, inputs: Box::new(inputs), targets, mask, form, planes_last }))
}

fn describe(info: &DataInfo, has_test_set: bool) -> String {
    let boards = info.boards.as_ref().expect("it was just made");
    let value = |&value: &f64| match boards.form {
        Form::Text => char::from_u32(value as u32).map_or(String::new(), String::from),
        _ => value.to_string(),
    };
    let plane = |coding: &Coding| match coding {
        Coding::Kinds(kinds) => {
            format!("({})", kinds.iter().map(value).collect::<Vec<_>>().join(" "))
        }
        Coding::Range(_) => format!("({coding})"),
    };
    let [inputs, answers] = [&boards.inputs, &boards.answers]
        .map(|planes| some_of(&planes.iter().map(plane).collect::<Vec<_>>()));
    let [train, validation, test] = [Purpose::Training, Purpose::Validation, Purpose::Test]
        .map(|purpose| super::count(info.train, info.test, purpose));
    let source = if has_test_set { "from the test set" } else { "held out at random" };
    format!(
        "Read {} boards of up to {}, with inputs {inputs} and answers {answers}: {train} to train, {validation} to choose between attempts, and {test} to test, {source}",
        info.train + info.test,
        info.size()
    )
}
