//! What a task shows a network, and how it is scored. This is the one place that knows every task.

use super::{Experiment, Net, Reads, Target, Task};
use crate::grid::Size;
use crate::net::catalogue::{self, Planes};
use crate::net::{Port, Shape};
use crate::random::{Purpose, Random};
use crate::tasks::data::Dataset;
use crate::tasks::edge::{EdgeBreakdown, EdgeSampler, LabelledBoard};
use crate::tasks::prey::PreySampler;
use crate::tasks::{BoardStream, Breakdown, Metric, Sampler, Samples, Scorer, own};
use std::sync::Arc;

impl Task {
    /// For a task whose boards come through one port.
    pub fn planes(&self, size: Size) -> Planes {
        let (inputs, answers) = match (self, self.own_boards()) {
            (_, Some(boards)) => (boards.input_planes(), boards.answer_planes()),
            (Self::Grid(named), _) => {
                (named.task().planes.len(), named.task().answers.chars().count())
            }
            (Self::Edge(_), _) => (2, 1),
            _ => (1, 1),
        };
        Planes { size, inputs, answers }
    }

    /// The ports that a network is offered, and the shape that its output must have.
    pub fn interface(&self, net: &Net, size: Size) -> (Vec<Port>, Shape) {
        match (self, net.decision) {
            (Self::Prey(_), Some(decision)) => {
                let shape =
                    if decision.reads == Reads::Maps { Shape::Grid(size) } else { Shape::Flat(1) };
                let port = |name, scale: f64| {
                    Port::new(name, shape).scaled(scale as f32, (scale * net.input_offset) as f32)
                };
                let mut ports = Vec::from(
                    ["prey", "predators"].map(|name| port(name, decision.range_scale).each_step()),
                );
                ports.extend(
                    (decision.reads == Reads::Maps)
                        .then(|| port("shelter", decision.shelter_scale).mostly(-1.0)),
                );
                (ports, Shape::Flat(2))
            }
            (Self::Prey(_), None) => (catalogue::range_ports(size), Shape::Grid(size)),
            (Self::Images(_), _) => {
                (vec![Port::new("image", Shape::Grid(size)).mostly(0.0)], Shape::Grid(size))
            }
            _ => (vec![self.planes(size).image()], Shape::planes(self.planes(size).answers, size)),
        }
    }

    /// Whether its samples say at which step each pixel is reached.
    pub fn has_arrival_steps(&self) -> bool {
        matches!(self, Self::Edge(_) | Self::Prey(_))
    }
}

impl Experiment {
    /// Held-out samples have a seed of their own, so that every run is tested on the same ones.
    pub fn seed_for(&self, purpose: Purpose) -> u64 {
        if purpose == Purpose::Training { self.seed } else { self.eval.seed }
    }

    /// A grid task's samples, on boards of `side` if they are generated.
    pub fn samples(
        &self,
        side: Option<u64>,
        purpose: Purpose,
        data: Option<&Arc<Dataset>>,
    ) -> Box<dyn Samples> {
        let seed = self.seed_for(purpose);
        let task = side.map_or_else(|| self.task.clone(), |side| self.task.resized(side));
        let (size, depth) = (task.size(), self.net.depth as usize);
        match task {
            // A whole block of large boards would take longer to draw than a few take to solve.
            Task::Edge(edge) if side > self.task.side() => {
                let mut sampler = EdgeSampler::new(edge.generator, size.rows);
                Box::new(move |index, _| {
                    Some(
                        sampler
                            .draw(&mut Random::for_board(seed, purpose, edge.size, index))
                            .to_sample(),
                    )
                })
            }
            Task::Edge(edge) => {
                let mut boards =
                    BoardStream::new(EdgeSampler::new(edge.generator, size.rows), seed, purpose);
                Box::new(move |index, deadline| {
                    boards.poll(index, deadline).map(LabelledBoard::to_sample)
                })
            }
            Task::Prey(prey) => {
                let mut boards =
                    BoardStream::new(PreySampler::any(prey.generator, size.rows), seed, purpose);
                Box::new(move |index, deadline| {
                    Some(boards.poll(index, deadline)?.0.range_sample(depth))
                })
            }
            Task::Grid(named) => {
                let task = named.task();
                let teacher = task.teacher.filter(|_| {
                    purpose == Purpose::Training && self.train.target == Target::Stepwise
                });
                Box::new(move |index, _| {
                    let mut random = named.stream(seed, purpose, index);
                    let grid = named.draw(&mut random);
                    Some(teacher.map_or_else(
                        || task.sample(&grid),
                        |teacher| teacher.lesson(task, &grid, &mut random),
                    ))
                })
            }
            Task::Own(_) | Task::Images(_) => Box::new(own::samples(
                Arc::clone(data.expect("a run checks that it has its data")),
                seed,
                purpose,
            )),
        }
    }

    /// How many held-out samples an exam has.
    pub fn held_out(&self, purpose: Purpose) -> u64 {
        let wanted = if purpose == Purpose::Test { self.eval.test } else { self.eval.validation };
        let own = self.task.data().filter(|data| data.boards.is_some());
        own.map_or(wanted, |data| wanted.min(own::count(data.train, data.test, purpose)))
    }

    pub fn scorer(&self, purpose: Purpose) -> Scorer {
        let depths = self.test_depths().skip(1).filter(|_| purpose == Purpose::Test);
        let by_kind =
            || Box::new(EdgeBreakdown::new(self.net.depth as usize)) as Box<dyn Breakdown>;
        Scorer::new(depths, matches!(self.task, Task::Edge(_)).then(by_kind))
    }

    /// What its curve has to rank runs by, the main one first.
    pub fn metrics(&self) -> Vec<Metric> {
        let mut metrics = match self.task {
            Task::Images(_) => vec![Metric::RECONSTRUCTION, Metric::ACCURACY],
            _ if self.net.decides() => vec![Metric::ACCURACY],
            Task::Prey(_) => vec![Metric::ERROR, Metric::SOLVED],
            Task::Edge(_) => {
                [&[Metric::ERROR, Metric::SOLVED][..], &Metric::BY_KIND_OF_PIXEL].concat()
            }
            Task::Grid(_) | Task::Own(_) => vec![Metric::SOLVED, Metric::ERROR],
        };
        if self.settles_in_tests() {
            metrics.extend([Metric::SETTLED, Metric::STEPS]);
        }
        metrics
    }
}
