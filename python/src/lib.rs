//! The native half of the Python package, an adapter over `endlore::commands`.
//!
//! Requests and answers cross as JSON, rows as Arrow, and planes as buffers for NumPy.

mod arrays;
mod calls;
mod episodes;
mod estimators;
mod models;
mod planes;
mod process;
mod request;
mod rows;
mod work;

use pyo3::{create_exception, exceptions::PyValueError, prelude::*};

create_exception!(endlore, EndloreError, PyValueError, "Bad input, or a table that is missing or damaged.");

fn exception(error: endlore::Error) -> PyErr {
    use endlore::{Error, mining, solver};
    match error {
        Error::Mining(mining::Error::Solver(solver::Error::Io { ref source, .. })) => {
            std::io::Error::new(source.kind(), error.to_string()).into()
        }
        Error::Mining(mining::Error::Solver(solver::Error::TooLarge { .. })) => {
            pyo3::exceptions::PyMemoryError::new_err(error.to_string())
        }
        _ => EndloreError::new_err(error.to_string()),
    }
}

/// Runs the `endlore` command.
#[pyfunction]
fn main(py: Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
    py.detach(|| endlore::cli::main(arguments))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    process::watch_for_forks(module)?;
    module.add("EndloreError", module.py().get_type::<EndloreError>())?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(main, module)?)?;
    module.add_function(wrap_pyfunction!(calls::call, module)?)?;
    module.add_function(wrap_pyfunction!(calls::draw, module)?)?;
    module.add_function(wrap_pyfunction!(request::release_memory, module)?)?;
    module.add_function(wrap_pyfunction!(estimators::fit, module)?)?;
    module.add_function(wrap_pyfunction!(estimators::predict, module)?)?;
    module.add_class::<episodes::Episodes>()?;
    module.add_class::<planes::Planes>()?;
    module.add_class::<rows::Batches>()?;
    module.add_class::<rows::Batch>()
}
