//! The folder that a command writes in.

use super::{Failure, Outcome};
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use wirelab::Error;

/// A single run's checkpoint.
pub const MODEL: &str = "model.safetensors";

/// A run and a study both write result.json and curves.csv, so they cannot share a folder.
#[derive(Clone, Copy)]
pub enum Contents {
    Run,
    Study,
}

pub struct Folder {
    pub path: PathBuf,
    _lock: File,
}

impl Folder {
    /// Makes it if need be. Any fault is found now, not after hours of training.
    pub fn open(path: &Path, contents: Contents) -> Result<Self, Error> {
        let fault = |cause: String| {
            Error::invalid("--out", format!("cannot write in {}: {cause}", path.display()))
        };
        let (signs, other): (&[&str], _) = match contents {
            Contents::Run => (&["trials", "trials.csv"], "a study"),
            Contents::Study => (&[MODEL], "a single run"),
        };
        if signs.iter().any(|sign| path.join(sign).exists()) {
            return Err(fault(format!("it holds {other}; choose another folder")));
        }
        let lock =
            std::fs::create_dir_all(path).and_then(|()| File::create(path.join(".wirelab-lock")));
        let lock = lock.map_err(|cause| fault(cause.to_string()))?;
        // Some clusters' file systems have no locks, which is no reason to stop.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(fault("another wirelab is using it".into()));
        }
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        std::fs::read(self.path.join(name)).ok()
    }

    /// Through a rename, so that a killed process never leaves half a file.
    pub fn write(&self, name: &str, bytes: &[u8]) -> Outcome {
        let path = self.path.join(name);
        let partial = self.path.join(format!("{name}.partial"));
        let written = std::fs::create_dir_all(path.parent().unwrap_or(&self.path))
            .and_then(|()| std::fs::write(&partial, bytes))
            .and_then(|()| std::fs::rename(&partial, &path));
        written
            .map_err(|cause| Failure::Failed(format!("cannot write {}: {cause}", path.display())))
    }

    /// It need not be there.
    pub fn remove(&self, name: &str) {
        let _ = std::fs::remove_file(self.path.join(name));
    }
}
