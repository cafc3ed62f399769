//! Studies, and what the Compare page asks of their networks.

use super::data::Dataset;
use super::{Result, budget, from_js, network, parsed, to_js, unedited};
use crate::study::{self, Finding, Hybrid, Shard, Speeds, StudyResult, Trial};
use crate::{Deadline, Error};
use std::cell::Cell;
use wasm_bindgen::prelude::*;

thread_local! {
    static SPEEDS: Cell<Option<Speeds>> = const { Cell::new(None) };
}

fn timed_again() -> Result<Speeds> {
    let now = Speeds::measure()?;
    let best = SPEEDS.get().map_or(now, |before| before.best_of(now));
    SPEEDS.set(Some(best));
    Ok(best)
}

/// Later planners go by the best timing. The first is slow, since a browser optimises code only
/// once it has run.
#[wasm_bindgen(js_name = timeMachine)]
pub fn time_machine() -> Result<()> {
    timed_again().map(drop)
}

#[wasm_bindgen]
pub struct Planner(study::Planner);

#[wasm_bindgen]
impl Planner {
    #[wasm_bindgen(constructor)]
    pub fn new(source: JsValue) -> Result<Self> {
        let speeds = SPEEDS.get().map_or_else(timed_again, Ok)?;
        study::Planner::new(unedited(source)?, Shard::WHOLE, speeds).map(Self)
    }

    pub fn waiting(&self) -> Vec<String> {
        self.0.waiting()
    }

    pub fn take(&mut self, short: bool) -> JsValue {
        to_js(&self.0.take(short))
    }

    pub fn record(&mut self, key: &str, finding: JsValue) -> Result<Vec<String>> {
        self.0.record(key, Finding::read(from_js("trial", finding)?)?)
    }

    pub fn progress(&self) -> JsValue {
        to_js(&self.0.progress())
    }

    /// With as many of the workers as the browser's memory limit has room for.
    pub fn estimate(&self, workers: usize) -> JsValue {
        let room = crate::experiment::MEMORY_LIMIT / self.0.estimate(1).memory.max(1);
        to_js(&self.0.estimate(workers.min(room as usize)))
    }

    pub fn result(&self) -> JsValue {
        to_js(&self.0.result())
    }
}

/// The whole study, from the names and texts of its result or of its shards'.
#[wasm_bindgen(js_name = readResults)]
pub fn read_results(
    names: Vec<String>,
    texts: Vec<String>,
) -> std::result::Result<JsValue, JsValue> {
    let read = |(name, text): (String, String)| match StudyResult::read(&text) {
        Ok(part) => Ok((name, part)),
        Err(error) => Err(error.within(name)),
    };
    let mut parts: Vec<_> = names.into_iter().zip(texts).map(read).collect::<Result<_>>()?;
    // One that was saved part of the way through can still be looked at.
    let result = match &parts[..] {
        [(_, only)] if only.shard == Shard::WHOLE => parts.remove(0).1,
        _ => StudyResult::merge(parts)?,
    };
    // Through text, since a file can hold numbers that JavaScript cannot.
    js_sys::JSON::parse(&serde_json::json!(result).to_string())
}

#[wasm_bindgen(js_name = studyTables)]
pub fn study_tables(result: JsValue) -> Result<JsValue> {
    Ok(to_js(&parsed::<StudyResult>("result", result)?.tables()))
}

#[wasm_bindgen]
pub fn hybrid(source: JsValue, tags: JsValue, offered: JsValue, neurons: usize) -> Result<JsValue> {
    let offered: Vec<Trial> = parsed("networks", offered)?;
    Ok(to_js(&Hybrid::plan(&unedited(source)?, &parsed("tags", tags)?, &offered, neurons)?))
}

type Work = Box<dyn FnMut(Deadline) -> std::result::Result<Option<JsValue>, Error>>;

/// A question that takes too long for one call. `advance` gives undefined until it has the answer.
#[wasm_bindgen]
pub struct Probe(Work);

#[wasm_bindgen]
impl Probe {
    pub fn tags(source: JsValue, steps: usize) -> Result<Self> {
        let mut exam = study::TagExam::new(&unedited(source)?, steps)?;
        Ok(Self(Box::new(move |deadline| Ok(exam.advance(deadline).as_ref().map(to_js)))))
    }

    pub fn stress(
        source: JsValue,
        weights: Option<Vec<f32>>,
        stress: JsValue,
        data: Option<Dataset>,
    ) -> Result<Self> {
        let (network, stress) = (network(source, weights)?, parsed("stress", stress)?);
        let mut test = study::StressTest::new(&network, &stress, data.map(|data| data.0))?;
        Ok(Self(Box::new(move |deadline| Ok(test.advance(deadline)?.as_ref().map(to_js)))))
    }

    pub fn hunt(source: JsValue, weights: Option<Vec<f32>>, seed: u32) -> Result<Self> {
        let mut hunt = study::Hunt::new(network(source, weights)?, seed.into())?;
        Ok(Self(Box::new(move |deadline| Ok(hunt.advance(deadline)?.as_ref().map(to_js)))))
    }

    pub fn advance(&mut self, milliseconds: u32) -> Result<JsValue> {
        Ok(self.0(budget(milliseconds))?.unwrap_or_default())
    }
}
