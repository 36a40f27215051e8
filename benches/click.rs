//! Measures the real window under Xvfb: the time from a click on the picture to the frame that shows its values.

#[cfg(target_os = "linux")]
#[allow(dead_code)]
#[path = "../tests"]
mod tests {
    pub mod support;
    pub mod window {
        pub mod desk;
    }
}
#[cfg(target_os = "linux")]
use tests::{support, window::desk};

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("This benchmark needs Linux, for Xvfb.");
    std::process::exit(2);
}

/// Arguments name the exercises; by default it takes all. Each is opened on its first known mistake.
#[cfg(target_os = "linux")]
fn main() {
    use std::time::{Duration, Instant};

    const MOST_MS: f64 = 100.0;
    /// Across and down the picture.
    const PLACES: [[f32; 2]; 7] = [
        [0.5, 0.5],
        [0.45, 0.58],
        [0.56, 0.44],
        [0.4, 0.47],
        [0.6, 0.6],
        [0.5, 0.66],
        [0.47, 0.38],
    ];

    let sandbox = support::Sandbox::new();
    let asked: Vec<_> = std::env::args()
        .skip(1)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let list = sandbox.run("list --json").json();
    let names = list
        .as_array()
        .unwrap()
        .iter()
        .map(|exercise| exercise["name"].as_str().unwrap());
    let mut slow = Vec::new();
    println!(
        "{:26} {:>9} {:>9} {:>9} {:>12}",
        "exercise", "first ms", "median", "most", "of a repaint"
    );
    for name in names.filter(|name| asked.is_empty() || asked.iter().any(|other| other == name)) {
        let manifest: toml::Table =
            support::repository_text(&format!("exercises/{name}/exercise.toml"))
                .parse()
                .unwrap();
        let mistake = manifest["variant"]
            .as_array()
            .unwrap()
            .iter()
            .find(|variant| variant.get("feedback").is_some())
            .unwrap();
        let desk = desk::Desk::open(&sandbox, &format!("{name} --variant {}", mistake["name"]));
        let rest = || {
            desk.wait("a rest", |report| {
                desk::is_still(report) && report["done"] == true && report["debugged"].is_object()
            });
            std::thread::sleep(Duration::from_millis(600));
            desk.report()
        };
        let timed = |input: &str, key: &str| {
            let (before, start) = (rest(), Instant::now());
            desk.xdotool(input);
            desk.wait(key, |report| {
                !report[key].is_null() && report[key] != before[key]
            });
            start.elapsed().as_secs_f64() * 1e3
        };
        let mut times = PLACES.map(|[across, down]| {
            rest();
            desk.point(desk.on_canvas(across, down));
            timed("click --delay 0 1", "debugged")
        });
        let (first, repaint) = (times[0], timed("mousemove_relative 3 3", "pointer"));
        times.sort_by(f64::total_cmp);
        let (median, most) = (times[PLACES.len() / 2], times[PLACES.len() - 1]);
        println!(
            "{name:26} {first:9.0} {median:9.0} {most:9.0} {:11.1}x",
            median / repaint
        );
        slow.extend((median > MOST_MS).then_some(name));
    }
    assert!(slow.is_empty(), "over {MOST_MS} ms: {slow:?}");
}
