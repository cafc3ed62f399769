//! The folder that a command writes in.

use super::{Failure, Outcome};
use crate::Error;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// A single run's checkpoint.
pub const MODEL: &str = "model.safetensors";
pub const RESULT: &str = "result.json";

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

    pub fn write(&self, name: &str, bytes: &[u8]) -> Outcome {
        self.write_with(name, |mut file| file.write_all(bytes))
    }

    pub fn write_json(&self, name: &str, value: &impl serde::Serialize) -> Outcome {
        self.write_with(name, |file| super::write_json(file, value))
    }

    /// Through a rename, so that a killed process or a full disk never leaves half a file.
    fn write_with(&self, name: &str, write: impl FnOnce(File) -> io::Result<()>) -> Outcome {
        let path = self.path.join(name);
        let partial = self.path.join(format!("{name}.partial"));
        let written = std::fs::create_dir_all(path.parent().unwrap_or(&self.path))
            .and_then(|()| write(File::create(&partial)?))
            .and_then(|()| std::fs::rename(&partial, &path));
        written.map_err(|cause| {
            let _ = std::fs::remove_file(&partial);
            Failure::Failed(format!("cannot write {}: {cause}", path.display()))
        })
    }

    /// Moves those of `names` that are there into the next folder under `earlier/`, and gives it.
    pub fn set_aside(&self, names: &[&str]) -> Outcome<PathBuf> {
        let numbered = |number: u64| self.path.join("earlier").join(number.to_string());
        let aside = (1..).map(numbered).find(|path| !path.exists()).unwrap_or_default();
        let mut present = names.iter().filter(|name| self.path.join(name).exists());
        std::fs::create_dir_all(&aside)
            .and_then(|()| {
                present.try_for_each(|name| std::fs::rename(self.path.join(name), aside.join(name)))
            })
            .map_err(|cause| {
                Failure::Failed(format!("cannot write in {}: {cause}", aside.display()))
            })?;
        Ok(aside)
    }

    /// It need not be there.
    pub fn remove(&self, name: &str) {
        let _ = std::fs::remove_file(self.path.join(name));
    }
}
