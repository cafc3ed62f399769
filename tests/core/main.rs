//! The core's tests, in one binary so that it links once.

mod allocation;
mod checkpoints;
mod cli;
mod conformance;
mod edge_task;
mod experiments;
mod reference_networks;
mod runs;
mod support;
mod tag_network;
mod watching;
