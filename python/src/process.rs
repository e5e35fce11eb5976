//! Keeps the package working in a forked process, which has its parent's memory but none of its threads.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use endlore::{Error, Result};
use pyo3::{prelude::*, types::IntoPyDict};

/// The pieces of work that are going on.
static AT_WORK: AtomicUsize = AtomicUsize::new(0);
static IS_FORKED: AtomicBool = AtomicBool::new(false);
/// Whether a thread may have held a lock when this process was forked. No one here would ever free it.
static WAS_FORKED_AT_WORK: AtomicBool = AtomicBool::new(false);

/// Asks Python to say when this process is a new fork.
pub fn watch_for_forks(module: &Bound<'_, PyModule>) -> PyResult<()> {
    if cfg!(unix) {
        let hooks = [("after_in_child", wrap_pyfunction!(forked, module)?)].into_py_dict(module.py())?;
        module.py().import("os")?.call_method("register_at_fork", (), Some(&hooks))?;
    }
    Ok(())
}

#[pyfunction]
fn forked() {
    IS_FORKED.store(true, SeqCst);
    if AT_WORK.load(SeqCst) > 0 {
        WAS_FORKED_AT_WORK.store(true, SeqCst);
    } else {
        // An open table would share its place in the file with the parent's.
        crate::request::release_memory();
    }
}

/// Fails in a process where work could only hang.
pub fn check() -> Result<()> {
    if WAS_FORKED_AT_WORK.load(SeqCst) {
        return Err(Error::Input(
            "this process was forked while Endlore was at work or had rows unread; \
             start workers with multiprocessing.get_context(\"spawn\")"
                .into(),
        ));
    }
    Ok(())
}

/// Counts as work that is going on, until it is dropped.
pub struct Busy(());

impl Busy {
    pub fn new() -> Busy {
        AT_WORK.fetch_add(1, SeqCst);
        Busy(())
    }

    /// Does parallel work. A forked process has lost the threads of the usual pool, so there it gets new ones.
    pub fn run<T: Send>(self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        if !IS_FORKED.load(SeqCst) {
            return work();
        }
        check()?;
        let pool = rayon::ThreadPoolBuilder::new().build();
        pool.map_err(|cause| Error::Input(format!("cannot start threads: {cause}")))?.install(work)
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        AT_WORK.fetch_sub(1, SeqCst);
    }
}
