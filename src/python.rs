//! The binding for Python: requests come in as JSON text and buffers, and responses leave as dicts and lists.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pythonize::pythonize;
use serde::Serialize;

pyo3::create_exception!(warplens._core, Failure, PyException);

/// See [`crate::engine::Engine`].
#[pyclass(frozen, module = "warplens._core")]
#[derive(Default)]
struct Engine(Mutex<crate::engine::Engine>);

#[pymethods]
impl Engine {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn answer<'py>(
        &self,
        py: Python<'py>,
        request: &str,
        buffers: Vec<PyBackedBytes>,
    ) -> PyResult<Bound<'py, PyAny>> {
        without_gil(py, || self.lock().answer(request, buffers.iter().map(|it| it.to_vec()).collect()))
    }

    /// Takes a profile over from the engine that read it, and returns its new handle.
    fn adopt<'py>(
        &self,
        py: Python<'py>,
        other: &Self,
        profile: u32,
        registry: Option<u32>,
    ) -> PyResult<Bound<'py, PyAny>> {
        without_gil(py, || {
            let session = other.lock().release(profile.into())?;
            self.lock().adopt(session, registry.map(Into::into))
        })
    }
}

impl Engine {
    /// Only without the GIL, so that no thread waits for one of the two while it holds the other.
    fn lock(&self) -> MutexGuard<'_, crate::engine::Engine> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A panic becomes a failure like any other, since it must not end the user's kernel or training run.
fn without_gil<T: Serialize + Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, crate::Failure> + Send,
) -> PyResult<Bound<'_, PyAny>> {
    let failure = match py.detach(|| catch_unwind(AssertUnwindSafe(work)).ok()) {
        Some(Ok(response)) => return Ok(pythonize(py, &response)?),
        Some(Err(failure)) => pythonize(py, &failure)?,
        None => {
            let message = "warplens failed inside. Other files will still open.";
            let failure =
                serde_json::json!({ "code": "crashed", "message": message, "field": null, "reason": null });
            pythonize(py, &failure)?
        }
    };
    Err(Failure::new_err((failure.unbind(),)))
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Engine>()?;
    module.add("Failure", module.py().get_type::<Failure>())?;
    module.add("version", env!("CARGO_PKG_VERSION"))
}
