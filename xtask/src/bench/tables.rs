//! The results as Markdown tables.

use anyhow::{Context, Result};

use super::Results;
use super::command_line::{Cost, Measured};
use super::inputs::Size;
use super::peers::Peer;
use super::scripts::Timed;

pub fn size_name(size: Size) -> &'static str {
    ["small", "real", "tenfold"][size as usize]
}

/// To two or three significant digits.
fn number(value: f64) -> String {
    format!("{value:.*}", if value < 0.995 { 2 } else { usize::from(value < 19.95) })
}

fn time(milliseconds: f64) -> String {
    if milliseconds < 999.5 { number(milliseconds) + " ms" } else { number(milliseconds / 1e3) + " s" }
}

fn bytes(count: f64) -> String {
    if count < 999_500.0 { number(count / 1e3) + " kB" } else { number(count / 1e6) + " MB" }
}

fn memory(cost: Cost) -> String {
    bytes(cost.megabytes * 1e6)
}

/// `None` if there is no row.
fn table<const N: usize>(header: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> Option<String> {
    let rows: String = rows.into_iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
    (!rows.is_empty()).then(|| format!("| {} |\n{}|\n{rows}", header.join(" | "), "| --- ".repeat(N)))
}

/// Each table that has a row, under the name of its place in docs/benchmarks.md.
pub fn all(results: &Results) -> Vec<(&'static str, String)> {
    let tables = [
        ("goals", table(["Measure", "Goal", "Measured", "Met"], goals(results))),
        ("peers", peers(&results.command_line)),
        ("command line", command_line(&results.command_line)),
        ("api", by_size(&results.api, |it| it.job.api)),
        ("views", by_size(&results.views, |it| it.job.view)),
        ("keystrokes", keystrokes(results)),
        ("downloads", downloads(results)),
        ("machine", Some(machine())),
    ];
    tables.into_iter().filter_map(|(name, table)| Some((name, table?))).collect()
}

/// Replaces what stands between `<!-- NAME -->` and the next `<!-- end -->`.
pub fn fill_in(page: &str, tables: &[(&str, String)]) -> Result<String> {
    tables.iter().try_fold(page.to_owned(), |page, (name, table)| {
        let start = format!("<!-- {name} -->");
        let (before, rest) = page.split_once(&start).with_context(|| format!("the page has no {start}"))?;
        let (_, after) = rest.split_once("<!-- end -->").with_context(|| format!("{start} has no end"))?;
        Ok(format!("{before}{start}\n{table}<!-- end -->{after}"))
    })
}

fn command_line(measured: &[Measured]) -> Option<String> {
    let rows = measured.iter().map(|it| {
        let (job, size) = (it.job.name.into(), size_name(it.size).into());
        let (opdoc, floor) = (time(it.opdoc.milliseconds), time(it.floor_milliseconds));
        [job, size, bytes(it.input_bytes as f64), opdoc, floor, memory(it.opdoc)]
    });
    table(["Job", "Input", "Source", "Time", "Floor", "Peak memory"], rows)
}

fn peers(measured: &[Measured]) -> Option<String> {
    let rows = measured.iter().flat_map(|it| {
        it.peers.iter().map(|&(peer, cost)| {
            let ratio = number(cost.milliseconds / it.opdoc.milliseconds) + "×";
            [it.job.name.into(), peer.name().into(), time(cost.milliseconds), memory(cost), ratio]
        })
    });
    table(["Job", "Peer", "Its time", "Its peak memory", "opdoc's speed"], rows)
}

fn by_size(timed: &[Timed], through: fn(&Timed) -> Option<&str>) -> Option<String> {
    let rows = timed.chunk_by(|a, b| a.job.name == b.job.name).map(|sizes| {
        let at =
            |size| sizes.iter().find(|it| it.size == size).map_or(String::new(), |it| time(it.milliseconds));
        let through = through(&sizes[0]).unwrap_or_default().into();
        [sizes[0].job.name.into(), through, at(Size::Small), at(Size::Real), at(Size::Tenfold)]
    });
    table(["Job", "Through", "Small", "Real", "Tenfold"], rows)
}

fn keystrokes(results: &Results) -> Option<String> {
    let rows = results.typing.iter().map(|it| {
        let memory = format!("{} to {}", bytes(it.bytes_before[0]), bytes(it.bytes_after[0]));
        let in_use =
            format!("{}, then {:+} bytes", bytes(it.bytes_before[1]), it.bytes_after[1] - it.bytes_before[1]);
        [it.name.clone(), it.keystrokes.to_string(), time(it.median), time(it.percentile_95), memory, in_use]
    });
    table(["Typing in", "Keystrokes", "Median", "95th percentile", "Worker's memory", "In use"], rows)
}

fn downloads(results: &Results) -> Option<String> {
    let rows = results.downloads.iter().map(|it| {
        [bytes(it.bytes_to_first_preview), bytes(it.bytes_in_all), time(it.milliseconds_to_first_preview)]
    });
    table(["Loaded before the first preview", "The whole site", "Time to the first preview"], rows)
}

fn machine() -> String {
    let info = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let (system, architecture) = (std::env::consts::OS, std::env::consts::ARCH);
    format!(
        "Measured on {cores} cores of {}, under {system}.\n",
        model.map_or(architecture, |(_, name)| name)
    )
}

#[derive(Default)]
struct Goals(Vec<[String; 4]>);

impl Goals {
    fn add(&mut self, measure: &str, goal: String, measured: String, is_met: bool) {
        self.0.push([measure.into(), goal, measured, if is_met { "yes" } else { "**no**" }.into()]);
    }

    /// Judges the worst of `values`, if there is any.
    fn at_least(&mut self, measure: &str, goal: f64, values: impl IntoIterator<Item = f64>) {
        if let Some(worst) = values.into_iter().reduce(f64::min) {
            self.add(measure, format!("at least {goal}×"), times(worst), worst >= goal);
        }
    }

    fn at_most(
        &mut self,
        measure: &str,
        goal: f64,
        show: fn(f64) -> String,
        values: impl IntoIterator<Item = f64>,
    ) {
        if let Some(worst) = values.into_iter().reduce(f64::max) {
            self.add(measure, format!("at most {}", show(goal)), show(worst), worst <= goal);
        }
    }
}

fn times(ratio: f64) -> String {
    number(ratio) + "×"
}

fn goals(results: &Results) -> Vec<[String; 4]> {
    let all = || results.command_line.iter();
    let cost = |name: &str, size| all().find(|it| it.job.name == name && it.size == size).map(|it| it.opdoc);
    let beside = |peer: Peer| {
        all().filter_map(move |it| Some((it.opdoc, it.peers.iter().find(|(other, _)| *other == peer)?.1)))
    };
    let speed = |peer| beside(peer).map(|(ours, theirs)| theirs.milliseconds / ours.milliseconds);
    let mut goals = Goals::default();

    goals.at_least("All ONNX docs, speed against gen_doc.py", 100.0, speed(Peer::GenDoc));
    let shares = beside(Peer::GenDoc).map(|(ours, theirs)| ours.megabytes / theirs.megabytes);
    goals.at_most("All ONNX docs, memory against gen_doc.py", 0.5, times, shares);
    let drop = results.views.iter().find(|it| it.job.view == Some("Download") && it.size == Size::Real);
    let in_browser =
        beside(Peer::GenDoc).filter_map(|(_, theirs)| Some(theirs.milliseconds / drop?.milliseconds));
    goals.at_least("All ONNX docs in the browser, speed against gen_doc.py", 10.0, in_browser);
    goals.at_least("Coverage, speed against Sphinx", 100.0, speed(Peer::Sphinx));
    goals.at_least("Coverage, speed against griffe", 5.0, speed(Peer::Griffe));
    goals.at_least("rst to Markdown, speed against pandoc", 50.0, speed(Peer::Pandoc));
    let caffe2 = cost("render Caffe2", Size::Real).map(|it| it.milliseconds);
    goals.at_most("All Caffe2 docs", 240.0, time, caffe2);
    for job in ["lint ONNX", "diff ONNX"] {
        let costs = cost(job, Size::Real).zip(cost("render ONNX", Size::Real));
        let ratio = costs.map(|(ours, render)| ours.milliseconds / render.milliseconds);
        goals.at_most(&format!("Time to {job}, against its render"), 2.0, times, ratio);
    }

    let tenfold = || all().filter(|it| it.size == Size::Tenfold);
    let growth = |of: fn(Cost) -> f64| {
        tenfold().filter_map(move |it| Some(of(it.opdoc) / of(cost(it.job.name, Size::Real)?)))
    };
    goals.at_most("Ten times the input, time", 12.0, times, growth(|cost| cost.milliseconds));
    goals.at_most("Ten times the input, memory", 12.0, times, growth(|cost| cost.megabytes));

    for (measure, goal) in [("preview", super::jobs::PREVIEW_GOAL), ("coverage", super::jobs::COVERAGE_GOAL)]
    {
        let typing = results.typing.iter().filter(|it| it.goal_milliseconds == Some(goal));
        let measure = format!("Keystroke to {measure}, 95th percentile");
        goals.at_most(&measure, goal, time, typing.map(|it| it.percentile_95));
    }
    let long = results.typing.iter().filter(|it| it.keystrokes >= 1000);
    let grown = long.map(|it| it.bytes_after[0] - it.bytes_before[0]);
    goals.at_most("Growth of the worker's memory over a thousand edits", 0.0, bytes, grown);
    let downloads = || results.downloads.iter();
    goals.at_most(
        "Loaded before the first preview",
        1e6,
        bytes,
        downloads().map(|it| it.bytes_to_first_preview),
    );
    goals.at_most("The whole site", 2.5e6, bytes, downloads().map(|it| it.bytes_in_all));
    goals.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_replaces_only_its_own_place() {
        let page = "a\n<!-- api -->\nold\n<!-- end -->\nb\n<!-- views -->\nkept\n<!-- end -->\n";
        assert_eq!(fill_in(page, &[("api", "new\n".into())]).unwrap(), page.replace("old", "new"));
        assert!(fill_in(page, &[("goals", String::new())]).is_err());
    }

    #[test]
    fn the_worst_case_decides_a_goal() {
        let mut goals = Goals::default();
        goals.at_least("speed", 100.0, [250.0, 80.0]);
        goals.at_most("time", 16.0, time, [4.0, 9.0]);
        goals.at_most("not measured", 16.0, time, None);
        assert_eq!(
            goals.0,
            [["speed", "at least 100×", "80×", "**no**"], ["time", "at most 16.0 ms", "9.0 ms", "yes"]]
        );
    }
}
