//! The kinds of pixel that a task has, as a network sees them and as a sentence names them.

use crate::error::{Error, Result};
use crate::experiment::Task;
use crate::inspect::Legend;
use crate::tasks::Sample;

/// Each kind's name and input planes.
pub struct Kinds(Vec<(String, Vec<f32>)>);

const EDGE: &[(&str, &[f32])] = &[
    ("an empty pixel", &[-1.0, -1.0]),
    ("a filled pixel", &[1.0, -1.0]),
    ("an empty border pixel", &[-1.0, 1.0]),
    ("a filled border pixel", &[1.0, 1.0]),
];

const PREY: &[(&str, &[f32])] = &[
    ("a barrier", &[-1.0, -1.0, -1.0]),
    ("an open pixel", &[1.0, -1.0, -1.0]),
    ("an animal's pixel", &[1.0, 1.0, 1.0]),
];

impl Kinds {
    pub fn of(task: &Task) -> Result<Self> {
        let listed = |kinds: &[(&str, &[f32])]| {
            kinds.iter().map(|&(name, planes)| (name.into(), planes.into())).collect()
        };
        Ok(Self(match task {
            Task::Edge(_) => listed(EDGE),
            Task::Prey(_) => listed(PREY),
            Task::Grid(named) => {
                let kind = |&(symbol, name): &(char, &str)| {
                    let name = match name {
                        _ if symbol.is_alphabetic() => symbol.to_string(),
                        _ if name.contains(' ') => name.into(),
                        _ if name.starts_with(['a', 'e', 'i', 'o', 'u']) => {
                            format!("an {name} pixel")
                        }
                        _ => format!("a {name} pixel"),
                    };
                    let planes = named.task().planes.iter().map(|on| on.contains(symbol));
                    (name, crate::tasks::signed(planes).collect())
                };
                named.task().legend.iter().map(kind).collect()
            }
            _ => {
                let too_many = Error::invalid("task", "has too many kinds of pixel for a table");
                let Legend { kinds, seen, .. } = Legend::of(task).ok_or(too_many)?;
                kinds.iter().map(|(_, name)| format!("a “{name}” pixel")).zip(seen).collect()
            }
        }))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// For each pixel, the index of the kind that is nearest to it.
    pub fn on_board(&self, Sample { size, inputs, .. }: &Sample) -> Vec<u8> {
        let kind = |pixel: usize| {
            let own = || inputs[pixel..].iter().step_by(size.pixels());
            let gap =
                |planes: &[f32]| planes.iter().zip(own()).map(|(a, b)| (a - b).abs()).sum::<f32>();
            let gaps = self.0.iter().map(|(_, planes)| gap(planes)).enumerate();
            gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(index, _)| index as u8)
        };
        (0..size.pixels()).map(kind).collect()
    }
}
