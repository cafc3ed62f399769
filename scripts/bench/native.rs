//! The benchmark's native side. As `worker.js` does, it keeps named pieces of work and times them.
//! Each line of input is a JSON list of a request and its arguments, and gets a line in answer.

use serde_json::{Value, json};
use std::collections::HashMap;
use std::error::Error;
use std::io::Read;
use std::sync::Arc;
use std::time::Instant;
use wirelab::engine::{Precision, ProductBench};
use wirelab::experiment::{Edits, Experiment};
use wirelab::tasks::data::Dataset;
use wirelab::train::{Checkpoint, StepBench};

type Work = Box<dyn FnMut() -> f64>;

fn step(preset: &Value, set: &Value) -> Result<Work, Box<dyn Error>> {
    let edits: Edits = set.as_object().cloned().into_iter().flatten().collect();
    let experiment = Experiment::resolve(preset, &edits)?;
    let mut data = None;
    if let Some(info) = experiment.task.data() {
        let mut packed = Vec::new();
        flate2::read::GzDecoder::new(std::fs::File::open(".build/mnist.gz")?)
            .read_to_end(&mut packed)?;
        data = Some(Arc::new(Dataset::from_packed(info.clone(), packed)?));
    }
    let mut bench = StepBench::on_data(Checkpoint::untrained(experiment)?, data)?;
    Ok(Box::new(move || bench.step().map_or(f64::NAN, f64::from)))
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut work: HashMap<String, Work> = HashMap::new();
    for line in std::io::stdin().lines() {
        let request: Value = serde_json::from_str(&line?)?;
        let name = request[1].as_str().unwrap_or_default().to_owned();
        let number = |index: usize| request[index].as_u64().unwrap_or(0) as usize;
        let answer = match request[0].as_str() {
            Some("addStep") => json!(work.insert(name, step(&request[2], &request[3])?).is_some()),
            Some("addProducts") => {
                for (name, precision) in [("f32", Precision::F32), ("int16", Precision::Int16)] {
                    let mut bench = ProductBench::new(number(1), number(2));
                    work.insert(name.into(), Box::new(move || bench.multiply(precision) as f64));
                }
                work.insert("peak".into(), Box::new(|| ProductBench::peak() as f64));
                Value::Null
            }
            Some("losses") => {
                let call = work.get_mut(&name).ok_or("no work has that name")?;
                (0..number(2)).map(|_| call()).collect()
            }
            _ => {
                let call = work.get_mut(&name).ok_or("no work has that name")?;
                let (start, mut calls) = (Instant::now(), 0.0);
                while start.elapsed().as_millis() < number(2) as u128 {
                    call();
                    calls += 1.0;
                }
                json!(calls / start.elapsed().as_secs_f64())
            }
        };
        println!("{answer}");
    }
    Ok(())
}
