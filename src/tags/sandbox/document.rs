//! Reading a sandbox from JSON, whole or as changes to a preset.

use super::{Outcome, Sandbox};
use crate::document::{parse, set};
use crate::error::{Error, Result, require};
use serde::{Deserialize, Serialize};
use serde_json::Value;

const VERSION: u64 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SandboxPreset {
    pub name: String,
    pub title: String,
    pub sandbox: Sandbox,
}

pub fn presets() -> Vec<SandboxPreset> {
    let presets: Value = serde_json::from_str(include_str!("presets.json")).expect("it is JSON");
    parse(presets, "presets").expect("the presets are tested")
}

impl Sandbox {
    /// A validated sandbox from a complete document, or a partial one with a `preset` field.
    pub fn resolve(mut document: Value) -> Result<Self> {
        if let Some(name) = document.as_object_mut().and_then(|all| all.shift_remove("preset")) {
            let changes =
                std::mem::replace(&mut document, preset(&parse::<String>(name, "preset")?)?);
            for (field, value) in changes.as_object().into_iter().flatten() {
                set(&mut document, field, value.clone())?;
            }
        }
        let version: u64 = parse(document["version"].clone(), "version")?;
        let reason = format_args!("is {version}, and this wirelab reads format {VERSION}");
        require(version == VERSION, "version", reason)?;
        let sandbox = parse(document, "")?;
        Outcome::of(&sandbox).map(|_| sandbox)
    }
}

fn preset(name: &str) -> Result<Value> {
    let presets = presets();
    let found = presets.iter().find(|preset| preset.name.eq_ignore_ascii_case(name.trim()));
    let found = found.ok_or_else(|| {
        let names: Vec<_> = presets.iter().map(|preset| preset.name.as_str()).collect();
        Error::invalid("preset", format!("none is named {name:?}; there are {}", names.join(", ")))
    })?;
    Ok(serde_json::to_value(&found.sandbox).expect("a sandbox is plain data"))
}
