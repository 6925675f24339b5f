//! The one worker that all playgrounds on a page share. It is ended if it traps, hangs or dies.

use std::cell::RefCell;
use std::collections::VecDeque;

use futures_channel::oneshot;
use gloo::events::EventListener;
use gloo::timers::callback::Interval;
use opdoc_protocol::Failure;
use opdoc_protocol::wire::{Event, Request};
use serde::{Deserialize, Serialize};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{MessageEvent, Worker};

use crate::bridge;

/// Silence is counted in ticks, not by the clock, so that a busy page or a sleeping laptop is no alarm.
const TICK_MS: u32 = 500;
const TICKS_TO_START: u32 = 4;
const TICKS_TO_ANSWER: u32 = 60;

pub enum Outcome {
    Answered(JsValue),
    Failed(Failure),
    /// The worker went through no fault of this request, which can be sent again.
    Interrupted {
        was_lost: bool,
    },
}

#[derive(Serialize, Deserialize)]
struct Payload(#[serde(with = "serde_wasm_bindgen::preserve")] JsValue);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Loading,
    Waiting,
    Working,
}

struct Running {
    worker: Worker,
    phase: Phase,
    silent_ticks: u32,
    /// The worker answers in order.
    pending: VecDeque<oneshot::Sender<Outcome>>,
    _watchers: ([EventListener; 2], Interval),
}

#[derive(Default)]
struct Supervisor {
    running: Option<Running>,
    is_full: bool,
    generation: u32,
}

thread_local! {
    static SUPERVISOR: RefCell<Supervisor> = RefCell::default();
}

/// Changes whenever the worker, and so every workspace in it, is gone.
pub fn generation() -> u32 {
    SUPERVISOR.with_borrow(|supervisor| supervisor.generation)
}

/// Switches to the engine that reads Python and pages. Says whether that is a change.
pub fn use_full_engine() -> bool {
    SUPERVISOR.with_borrow_mut(|supervisor| {
        let was_small = !std::mem::replace(&mut supervisor.is_full, true);
        if was_small {
            supervisor.stop(false);
            supervisor.running = Running::start(true).ok();
        }
        was_small
    })
}

/// Sends a query at once. Waiting for its outcome is optional.
pub fn send(workspace: u32, name: &str, query: JsValue) -> impl Future<Output = Outcome> + use<> {
    let (sender, receiver) = oneshot::channel();
    let request = bridge::to_js(&Request::Ask { workspace, name: name.into(), query: Payload(query) });
    let sent = SUPERVISOR.with_borrow_mut(|supervisor| {
        let running = match supervisor.running.take() {
            Some(running) => running,
            None => Running::start(supervisor.is_full)?,
        };
        let running = supervisor.running.insert(running);
        running.worker.post_message(&request).map(|()| running.pending.push_back(sender))
    });
    async move {
        match sent {
            Ok(()) => receiver.await.unwrap_or(Outcome::Interrupted { was_lost: true }),
            Err(thrown) => Outcome::Failed(Failure::new(could_not_load(&bridge::describe(&thrown)))),
        }
    }
}

pub fn close(workspace: u32) {
    let request = bridge::to_js(&Request::<Payload>::Close { workspace });
    SUPERVISOR.with_borrow(|it| it.running.as_ref().and_then(|it| it.worker.post_message(&request).ok()));
}

fn could_not_load(why: &str) -> String {
    format!("The engine could not be loaded ({why}). Your text is safe, and the next edit tries again.")
}

impl Running {
    fn start(is_full: bool) -> Result<Self, JsValue> {
        let worker = bridge::start_worker(is_full)?;
        let hear = |event| SUPERVISOR.with_borrow_mut(|supervisor| supervisor.hear(event));
        let listeners = [
            EventListener::new(&worker, "message", move |event| {
                let event = bridge::from_js(event.unchecked_ref::<MessageEvent>().data());
                hear(event.unwrap_or_else(|failure| Event::Crashed(failure.message)));
            }),
            EventListener::new(&worker, "error", move |event| hear(Event::Crashed(bridge::describe(event)))),
        ];
        let ticker = Interval::new(TICK_MS, || SUPERVISOR.with_borrow_mut(Supervisor::tick));
        let pending = VecDeque::new();
        Ok(Self { worker, phase: Phase::Loading, silent_ticks: 0, pending, _watchers: (listeners, ticker) })
    }

    fn finish(&mut self, outcome: Outcome) {
        self.phase = Phase::Waiting;
        self.pending.pop_front().map(|asker| asker.send(outcome));
    }
}

impl Supervisor {
    fn hear(&mut self, event: Event<Payload>) {
        let Some(running) = &mut self.running else { return };
        running.silent_ticks = 0;
        match event {
            Event::Loaded => running.phase = Phase::Waiting,
            Event::Started => running.phase = Phase::Working,
            Event::Answered(Payload(answer)) => running.finish(Outcome::Answered(answer)),
            Event::Failed(failure) => running.finish(Outcome::Failed(failure)),
            Event::Crashed(why) if running.phase == Phase::Loading => {
                while !running.pending.is_empty() {
                    running.finish(Outcome::Failed(Failure::new(could_not_load(&why))));
                }
                self.stop(true);
            }
            Event::Crashed(why) => self.blame(&format!("crashed on this input ({why})")),
        }
    }

    fn tick(&mut self) {
        let Some(running) = self.running.as_mut().filter(|it| !it.pending.is_empty()) else { return };
        running.silent_ticks += 1;
        match running.phase {
            Phase::Waiting if running.silent_ticks > TICKS_TO_START => self.stop(true),
            Phase::Working if running.silent_ticks > TICKS_TO_ANSWER => {
                self.blame(&format!(
                    "was stopped at the limit of {} seconds",
                    TICKS_TO_ANSWER * TICK_MS / 1000
                ));
            }
            _ => {}
        }
    }

    /// Fails the request that the worker was on, so that it is not simply tried again.
    fn blame(&mut self, what_happened: &str) {
        if let Some(running) = &mut self.running {
            let message =
                format!("The engine {what_happened}. Your text is safe, and the next edit tries again.");
            running.finish(Outcome::Failed(Failure::new(message)));
        }
        self.stop(true);
    }

    fn stop(&mut self, was_lost: bool) {
        self.generation += 1;
        if let Some(running) = self.running.take() {
            running.worker.terminate();
            for asker in running.pending {
                asker.send(Outcome::Interrupted { was_lost }).ok();
            }
        }
    }
}
