//! SHANN-16's importance maps over its seeds. They need every seed's weights, so they are stored.

use crate::runs::{Runs, path, read_checkpoint};
use crate::shann;
use serde::{Deserialize, Serialize};
use wirelab::grid::Size;
use wirelab::inspect::{Importance, Network};
use wirelab::tasks::data::{DataPath, Dataset};
use wirelab::tasks::images::read_images;

const FILE: &str = "results/importance.json";
/// The border is all but the central 14×14 pixels.
const BORDER: usize = 7;
const BATCH: usize = 250;

#[derive(Serialize, Deserialize)]
pub struct Measured {
    /// The study's own, so that these are measured again when it changes.
    pub weights_sha256: String,
    mean_image: Vec<f32>,
    /// From layer 2: the shallow units' mean gradient less the hierarchical ones', over all seeds.
    differences: Vec<Vec<f32>>,
    /// By layer, then shallow and hierarchical, then seed.
    pub border_shares: Vec<[Vec<f64>; 2]>,
}

pub fn read() -> Option<Measured> {
    Some(serde_json::from_slice(&std::fs::read(path(FILE)).ok()?).expect("this program wrote it"))
}

pub fn mnist() -> Dataset {
    let files = path("target/release/mnist").read_dir().expect("./build.sh puts MNIST here");
    let named = |file: std::fs::DirEntry| DataPath {
        name: file.path().display().to_string(),
        is_from_folder: true,
    };
    let paths: Vec<_> = files.flatten().map(named).collect();
    let read = |index: usize| Ok(std::fs::read(&paths[index].name).expect("it is there"));
    read_images(&paths, read).expect("the build has checked it").data
}

fn border_share(map: &[f32], size: Size) -> f64 {
    let inside = |at, length| (BORDER..length - BORDER).contains(&at);
    let on_border = |&pixel: &usize| {
        let (row, column) = size.position(pixel);
        !(inside(row, size.rows) && inside(column, size.columns))
    };
    let border: f32 = (0..map.len()).filter(on_border).map(|pixel| map[pixel]).sum();
    f64::from(border / map.iter().sum::<f32>())
}

pub fn measure(runs: &Runs) -> std::io::Result<()> {
    let Some(study) = &runs.0["shann"].result else { return Ok(()) };
    if read().is_some_and(|measured| measured.weights_sha256 == study.weights_sha256) {
        return Ok(());
    }
    let (cell, data) = (shann::network(runs, 4, 32, 16), mnist());
    let (size, seeds) = (cell.experiment.size(), cell.trials().len() as f32);
    let numbers = 0..cell.experiment.eval.test as usize;
    let images: Vec<u8> = numbers.flat_map(|number| data.pixels(data.test_index(number))).collect();
    let mut measured = Measured {
        weights_sha256: study.weights_sha256.clone(),
        mean_image: Vec::new(),
        differences: vec![vec![0.0; size.pixels()]; 3],
        border_shares: vec![Default::default(); 3],
    };
    for trial in cell.trials() {
        let saved = read_checkpoint(cell.model_file(trial)).expect("the study has just run");
        let network = Network::of(&saved);
        let mut importance = Importance::new(network.expect("they are its weights"));
        for batch in images.chunks(BATCH * size.pixels()) {
            importance.add(batch).expect("they are its images");
        }
        for (layer, maps) in importance.maps.layers.iter().enumerate() {
            let [shallow, hierarchical] = &maps.gradient;
            for (pixel, difference) in measured.differences[layer].iter_mut().enumerate() {
                *difference += (shallow[pixel] - hierarchical[pixel]) / seeds;
            }
            for (shares, map) in measured.border_shares[layer].iter_mut().zip(&maps.gradient) {
                shares.push(border_share(map, size));
            }
        }
        measured.mean_image = importance.maps.mean_image;
    }
    std::fs::write(path(FILE), serde_json::to_string(&measured)? + "\n")
}
