//! Removes unfinished files when the process is told to stop.

use crate::solver::AtomicFile;

fn stop() {
    AtomicFile::abandon_all(|| std::process::exit(130));
}

/// Takes over the signals that end a process. If that fails, the next writer of each file removes its draft.
pub fn handle() {
    let _ = ctrlc::set_handler(stop);
    #[cfg(unix)]
    unix::handle();
}

#[cfg(unix)]
mod unix {
    use signal_hook::{
        consts::{SIGHUP, SIGTERM},
        iterator::Signals,
    };

    pub fn handle() {
        let mut wanted = vec![SIGTERM];
        // `nohup` has the signal ignored, and a handler would undo that.
        if ignored().is_some_and(|mask| mask & (1 << (SIGHUP - 1)) == 0) {
            wanted.push(SIGHUP);
        }
        if let Ok(mut signals) = Signals::new(wanted) {
            std::thread::spawn(move || signals.forever().for_each(|_| super::stop()));
        }
    }

    /// A bit for each signal that this process ignores, if the system says.
    fn ignored() -> Option<u128> {
        let status = std::fs::read_to_string("/proc/self/status").ok()?;
        let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"))?;
        u128::from_str_radix(mask.trim(), 16).ok()
    }
}
