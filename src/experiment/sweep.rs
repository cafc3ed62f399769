//! A study's grids, and the cells that they stand for.

use super::{Edits, Experiment, NetKind, Recipe};
use crate::document::{differences, get};
use crate::engine::Precision;
use crate::error::{Error, Result, require};
use serde_json::{Map, Value};

/// Dotted fields and their values.
pub type Fields = Map<String, Value>;

const MAX_CELLS: usize = 1000;
const MAX_AXES: usize = 100;
/// Of all cells' settings as JSON. A cell takes about a kilobyte.
const MAX_CELL_BYTES: usize = 8 << 20;

/// A grid's two keys that are not swept: changes for all of its cells, and a name for them.
const WITH: &str = "with";
const NAME: &str = "name";

/// One combination of a sweep's values.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub name: String,
    /// The swept fields, and the grid's name if it has one.
    pub values: Fields,
    pub experiment: Experiment,
}

impl Cell {
    pub(super) fn place(&self, error: Error) -> Error {
        in_cell(&self.values, error)
    }
}

fn name_of(values: &Fields) -> String {
    let part = |(field, value): (&String, &Value)| {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        if field == NAME { text } else { format!("{field}={text}") }
    };
    values.iter().map(part).collect::<Vec<_>>().join(", ")
}

/// The order of a grid's fields numbers its cells, and programs that handle JSON often sort them.
/// A result's `cells` still have that order in their names.
#[cfg(feature = "training")]
pub(super) fn in_order_of(mut experiment: Value, cells: &Value) -> Value {
    let grids = experiment.pointer_mut("/study/sweep").and_then(Value::as_array_mut);
    let cells = cells.as_array().map_or(&[][..], |cells| &cells[..cells.len().min(MAX_CELLS)]);
    for grid in grids.into_iter().flatten().take(MAX_CELLS).filter_map(Value::as_object_mut) {
        let is_its_own = |cell: &&Value| {
            grid.iter().all(|(field, given)| match (field.as_str(), &cell["values"][field]) {
                (WITH, _) => true,
                (NAME, name) => name == given,
                (_, value) => given.as_array().is_some_and(|values| values.contains(value)),
            })
        };
        let Some(name) = cells.iter().find(is_its_own).and_then(|cell| cell["name"].as_str())
        else {
            continue;
        };
        let name = format!(", {name}");
        let mut fields: Vec<_> = std::mem::take(grid).into_iter().collect();
        fields.sort_by_cached_key(|(field, _)| (field == WITH, name.rfind(&format!(", {field}="))));
        grid.extend(fields);
    }
    experiment
}

fn in_cell(values: &Fields, error: Error) -> Error {
    if values.is_empty() {
        error
    } else {
        error.within(format!("study.sweep at {}", name_of(values)))
    }
}

/// A grid, read.
struct Grid {
    name: Option<Value>,
    with: Option<Fields>,
    axes: Vec<(String, Vec<Value>)>,
}

impl Grid {
    fn read(fields: &Fields) -> Result<Self> {
        let mut grid = Self { name: None, with: None, axes: Vec::new() };
        for (key, value) in fields {
            match (key.as_str(), value) {
                (NAME, Value::String(_)) => grid.name = Some(value.clone()),
                (NAME, _) => return Err(Error::invalid("study.sweep.name", "must be text")),
                (WITH, Value::Object(changes)) => grid.with = Some(changes.clone()),
                (WITH, _) => return Err(Error::invalid("study.sweep.with", "must be an object")),
                _ => grid.add_axis(key.clone(), value)?,
            }
        }
        Ok(grid)
    }

    fn add_axis(&mut self, field: String, values: &Value) -> Result<()> {
        let place = format!("study.sweep: {field}");
        let reason =
            r#"cannot be swept; give each one a grid, with "name" and "with": {"recipe": …}"#;
        require(field != "recipe", &place, reason)?;
        let reason = format_args!("a grid can sweep at most {MAX_AXES} fields");
        require(self.axes.len() < MAX_AXES, &place, reason)?;
        match values {
            Value::Object(nested) => {
                for (name, values) in nested {
                    self.add_axis(format!("{field}.{name}"), values)?;
                }
            }
            Value::Array(values) => {
                require(!values.is_empty(), &place, "has no values")?;
                self.axes.push((field, values.clone()));
            }
            one => self.axes.push((field, vec![one.clone()])),
        }
        Ok(())
    }

    fn cell_count(&self) -> usize {
        self.axes.iter().fold(1, |count, (_, values)| count.saturating_mul(values.len()))
    }

    /// How long the changes for one cell can be, as JSON.
    fn cell_bytes(&self) -> usize {
        let longest = |(field, values): &(String, Vec<Value>)| {
            field.len() + values.iter().map(|value| value.to_string().len()).max().unwrap_or(0)
        };
        let shared = serde_json::json!([self.name, self.with]).to_string().len();
        shared + self.axes.iter().map(longest).sum::<usize>()
    }

    /// The last field changes fastest.
    fn combinations(&self) -> Vec<Fields> {
        self.axes.iter().fold(vec![Fields::new()], |partial, (field, values)| {
            let extended = |fields: &Fields, value: &Value| {
                fields.clone().into_iter().chain([(field.clone(), value.clone())]).collect()
            };
            partial.iter().flat_map(|fields| values.iter().map(|v| extended(fields, v))).collect()
        })
    }

    fn named(&self, fields: impl IntoIterator<Item = (String, Value)>) -> Fields {
        self.name.clone().map(|name| (NAME.to_owned(), name)).into_iter().chain(fields).collect()
    }

    fn write(&self, axes: impl IntoIterator<Item = (String, Vec<Value>)>, with: Fields) -> Fields {
        let axes = axes.into_iter().map(|(field, values)| (field, values.into()));
        self.named(axes.chain([(WITH.to_owned(), with.into())]))
    }
}

impl Experiment {
    /// One run: this experiment with these changes, and without its study or title.
    pub fn with(&self, changes: &Fields) -> Result<Self> {
        let nested = changes.keys().any(|field| field.split('.').next() == Some("study"));
        require(!nested, "study", "cannot be changed from inside itself")?;
        // A study in floats stays in floats, whatever recipes its cells follow.
        let in_floats = self.train.precision != Some(Precision::Int16);
        let kept = ("train.precision".into(), serde_json::json!(self.train.precision));
        let edits: Edits = in_floats.then_some(kept).into_iter().chain(changes.clone()).collect();
        Self::resolve(&Self { study: None, title: None, ..self.clone() }.to_value(), &edits)
    }

    fn grids(&self) -> Result<Vec<Grid>> {
        let sweep = self.study.iter().flat_map(|study| &study.sweep);
        let grids: Vec<_> = sweep.map(Grid::read).collect::<Result<_>>()?;
        let count = grids.iter().map(Grid::cell_count).fold(0, usize::saturating_add);
        let count_in_words = if count < 1 << 31 { count.to_string() } else { "billions of".into() };
        let reason = format_args!("has {count_in_words} cells, and the limit is {MAX_CELLS}");
        require(count <= MAX_CELLS, "study.sweep", reason)?;
        let base = Self { study: None, title: None, ..self.clone() }.to_value().to_string().len();
        let bytes = |grid: &Grid| grid.cell_count().saturating_mul(base + grid.cell_bytes());
        let bytes = grids.iter().map(bytes).fold(0, usize::saturating_add);
        let reason = "has cells whose settings together pass the limit of 8 MiB";
        require(bytes <= MAX_CELL_BYTES, "study.sweep", reason)?;
        Ok(grids)
    }

    /// Without a sweep, there is one.
    pub fn cells(&self) -> Result<Vec<Cell>> {
        let mut grids = self.grids()?;
        if grids.is_empty() {
            grids.push(Grid::read(&Fields::new())?);
        }
        let mut cells = Vec::new();
        for grid in &grids {
            for swept in grid.combinations() {
                let mut changes = grid.with.clone().unwrap_or_default();
                changes.extend(swept.clone());
                let values = grid.named(swept);
                let experiment = self.with(&changes).map_err(|error| in_cell(&values, error))?;
                cells.push(Cell { name: name_of(&values), values, experiment });
            }
        }
        Ok(cells)
    }

    /// In how many of its `cells` the study's own sweep or search replaces its `field`.
    pub fn cells_that_replace(&self, cells: &[Cell], field: &str) -> usize {
        let search = self.study.iter().flat_map(|study| &study.search);
        let searched = search.flat_map(|search| &search.ranges).any(|range| range.field == field);
        let value = |run: &Self| get(&run.to_value(), field).cloned();
        let own = value(&Self { study: None, ..self.clone() });
        cells.iter().filter(|cell| searched || value(&cell.experiment) != own).count()
    }

    /// Writes out what a recipe means for each cell, so that a stored study does not change with
    /// it. Every grid then has a `with`, and is left alone the next time.
    pub(super) fn spell_out_sweep(&mut self) -> Result<()> {
        let mut sweep = Vec::new();
        for grid in self.grids()? {
            let combinations = grid.combinations();
            let spelled = combinations.iter().map(|swept| {
                self.spell_out(&grid, swept).map_err(|e| in_cell(&grid.named(swept.clone()), e))
            });
            let spelled: Vec<_> = spelled.collect::<Result<_>>()?;
            if spelled.iter().all(|with| *with == spelled[0]) {
                sweep.push(grid.write(grid.axes.clone(), spelled[0].clone()));
                continue;
            }
            for (swept, with) in combinations.into_iter().zip(spelled) {
                let axes = swept.into_iter().map(|(field, value)| (field, vec![value]));
                sweep.push(grid.write(axes, with));
            }
        }
        if let Some(study) = &mut self.study {
            study.sweep = sweep;
        }
        Ok(())
    }

    /// A cell's `with`, free of any recipe.
    fn spell_out(&self, grid: &Grid, swept: &Fields) -> Result<Fields> {
        let mut changes = grid.with.clone().unwrap_or_default();
        let other_network =
            ["net.kind", "net.depth", "net.radius"].iter().any(|field| swept.contains_key(*field));
        if grid.with.is_none() && other_network {
            let (recipe, departures) = Recipe::nearest(self);
            changes = departures;
            // A rule's training suits no other network, and no other's suits a rule.
            let was_rule = self.net.kind == NetKind::Rule;
            if swept.get("net.kind").is_some_and(|kind| (kind == "rule") != was_rule) {
                changes.clear();
            }
            // The reachable target teaches every wiring the same speed, and so hides what reach does.
            let recipe = if recipe == Recipe::Quick { Recipe::Final } else { recipe };
            changes.insert("recipe".into(), serde_json::json!(recipe));
        }
        if !changes.contains_key("recipe") {
            return Ok(changes);
        }
        // A recipe has its own budget, but cells are compared on the study's.
        let mut all = Fields::from_iter([("train.samples".into(), self.train.samples.into())]);
        all.extend(changes.into_iter().chain(swept.clone()));
        let base = Self { study: None, ..self.clone() };
        let wanted = self.with(&all)?.to_value();
        let mut spelled = differences(&base.to_value(), &wanted);
        spelled.retain(|field, _| !swept.contains_key(field));
        // A change to or from a rule brings its own recipe, whose budget must give way too.
        let cell = self.with(&spelled.clone().into_iter().chain(swept.clone()).collect())?;
        spelled.extend(differences(&cell.to_value(), &wanted));
        Ok(spelled)
    }
}
