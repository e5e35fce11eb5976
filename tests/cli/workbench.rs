//! The players that a workbench keeps between jobs.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering},
};

use endlore::{
    Error,
    commands::{
        Cancellation, Job, Listener, Player, Settings, Workbench,
        options::{StrategyChoice, StrategySource},
        prove::Prove,
    },
};

use crate::Desk;

/// Counts the lines of progress that it hears.
#[derive(Default)]
struct Ear(AtomicUsize);

impl Listener for Ear {
    fn progress(&self, _: &str) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

impl Ear {
    fn heard(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

fn job(workbench: &Workbench, board: &str) -> Job {
    workbench.job(Settings { board: Some(board.into()), ..Settings::default() }).unwrap()
}

fn searching(horizon: u32) -> StrategyChoice {
    let strategy = StrategySource::Text { name: "search".into(), text: format!("ending KRvK\nhorizon {horizon}") };
    StrategyChoice { strategy, ..StrategyChoice::default() }
}

fn player(job: &Job, horizon: u32) -> Player {
    job.player(&searching(horizon).recipe(job).unwrap()).unwrap()
}

fn are_one(first: &Player, second: &Player) -> bool {
    std::ptr::addr_eq(first.agent(), second.agent())
}

#[test]
fn jobs_share_a_player_only_if_its_text_and_ending_are_the_same() {
    let desk = Desk::new();
    let workbench = Workbench::new(desk.path("tables"));
    let first = player(&job(&workbench, "4x4"), 2);
    assert!(are_one(&first, &player(&job(&workbench, "4x4"), 2)));
    assert!(!are_one(&first, &player(&job(&workbench, "4x4"), 3)));
    assert!(!are_one(&first, &player(&job(&workbench, "5x5"), 2)));
}

#[test]
fn the_player_that_has_gone_unused_longest_is_dropped() {
    let desk = Desk::new();
    let job = job(&Workbench::new(desk.path("tables")), "4x4");
    let neglected = player(&job, 1);
    let favourite = player(&job, 2);
    for horizon in 3..40 {
        player(&job, horizon);
        assert!(are_one(&favourite, &player(&job, 2)));
    }
    assert!(!are_one(&neglected, &player(&job, 1)));
}

#[test]
fn a_kept_player_answers_to_the_job_that_uses_it() {
    let desk = Desk::new();
    let workbench = Workbench::new(desk.path("tables"));
    let request = Prove { choice: searching(9), ..Prove::default() };
    let builder_ear = Arc::new(Ear::default());
    let cancellation = Cancellation::default();
    player(&job(&workbench, "4x4").with_listener(builder_ear.clone()).with_cancellation(cancellation.clone()), 9);
    cancellation.cancel();
    let heard_while_building = builder_ear.heard();

    let stopped = job(&workbench, "4x4").with_cancellation(cancellation).answer(&request);
    assert!(matches!(stopped, Err(Error::Cancelled)));

    let user_ear = Arc::new(Ear::default());
    let proved = job(&workbench, "4x4").with_listener(user_ear.clone()).answer(&request).unwrap();
    assert!(proved.proof.is_complete());
    assert!(user_ear.heard() > 0);
    assert_eq!(builder_ear.heard(), heard_while_building);
}
