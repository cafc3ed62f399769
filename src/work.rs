//! The little that the core needs of a lab's work, whose format `www/work` owns.

use crate::error::{Error, Result, require};
use crate::experiment::Experiment;
use crate::tasks::data::{DataInfo, Dataset};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use serde_json::{Value, json};
use std::io::Read;

const MOST_LINK_BYTES: u64 = 4 << 20;

/// The work in a link, which may stand among other text. `None` if the text has no link.
pub fn in_link(text: &str) -> Option<Result<Value>> {
    let mut states = text.split("state=").skip(1);
    let state = states.next().unwrap_or(text.trim());
    let (format, body) =
        state.split_once('.').filter(|(format, _)| format.parse::<u64>().is_ok())?;
    let mut read = || {
        require(states.next().is_none(), "the text", "has several links; give each on its own")?;
        require(
            format == "1",
            "the link",
            format_args!("has format {format}; open it with a newer wirelab"),
        )?;
        let body = body
            .split(|letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter))
            .next();
        let (deflated, mut json) =
            (BASE64_URL_SAFE_NO_PAD.decode(body.unwrap_or_default()), Vec::new());
        let deflated = deflated.unwrap_or_default();
        _ = flate2::read::ZlibDecoder::new(&deflated[..])
            .take(MOST_LINK_BYTES)
            .read_to_end(&mut json);
        serde_json::from_slice(&json)
            .map_err(|_| Error::invalid("the link", "is cut off or damaged; copy all of it again"))
    };
    Some(read())
}

/// What a document says to run: a work's experiment, or else the document itself.
pub fn experiment_in(document: &Value) -> &Value {
    // A result has an experiment too, and a study's needs its other fields to be read.
    document
        .get("experiment")
        .filter(|_| document.get("weights_sha256").is_none())
        .unwrap_or(document)
}

/// The data set, if it travels with the work.
pub fn data_in(work: &Value, info: &DataInfo) -> Option<Result<Dataset>> {
    let packed = work["attached"][format!("data-{}", info.sha256)]["packed"]["bytes"].as_str()?;
    Some(Dataset::from_packed(info.clone(), BASE64_STANDARD.decode(packed).unwrap_or_default()))
}

/// The work that shows an experiment, with its data, and with the result of a study.
pub fn showing(experiment: &Experiment, data: Option<&Dataset>, study: Option<Value>) -> Value {
    let data = data.map(|data| {
        let DataInfo { name, train, test, .. } = &data.info;
        let summary = format!("This page holds the {} examples of {name}.", train + test);
        let packed = json!({ "summary": summary, "packed": { "bytes": BASE64_STANDARD.encode(data.packed()) } });
        (format!("data-{}", data.info.sha256), packed)
    });
    let study = study.map(|result| ("study-shown".to_owned(), json!({ "result": result })));
    let attached: serde_json::Map<_, _> = data.into_iter().chain(study).collect();
    json!({ "experiment": experiment, "parts": Vec::from_iter(attached.keys()), "attached": attached })
}
