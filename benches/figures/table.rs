//! Figures as Markdown tables.

/// Starts a table whose columns are separated by ` | `.
pub fn start(title: &str, columns: &str) {
    println!("\n## {title}\n\n| {columns} |\n|{}", "---|".repeat(columns.split(" | ").count()));
}

/// An upper limit, and whether `figure` keeps to it.
pub fn at_most(figure: f64, limit: f64) -> String {
    format!("{limit}: {}", verdict(figure <= limit))
}

/// The same for a lower limit.
pub fn at_least(figure: f64, limit: f64) -> String {
    format!("{limit}: {}", verdict(figure >= limit))
}

fn verdict(met: bool) -> &'static str {
    if met { "met" } else { "MISSED" }
}
