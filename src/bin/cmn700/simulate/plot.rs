//! The runs over time, as SVG.

use anyhow::Result;
use cmn700::model::traffic::{Results, Sample};
use plotters::prelude::*;

use super::Run;
use crate::output;

/// A title, what is drawn, and the most that it can be.
type Panel = (&'static str, fn(&Sample) -> f64, fn(&Results) -> u16);

const PANELS: [Panel; 4] = [
    ("Home queue: entries in use", |it| it.home_occupancy, |it| it.homes.depth),
    ("Memory queue: entries in use", |it| it.memory_occupancy, |it| it.memory.depth),
    (
        "Throttle limit: reads outstanding at memory, per home",
        |it| it.read_limit,
        |it| it.homes.depth,
    ),
    ("Throttle limit: writes", |it| it.write_limit, |it| it.homes.depth),
];

/// Okabe and Ito's colours, which most colour-blind readers can tell apart.
const COLOURS: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

const FONT: &str = "sans-serif";
const LEGEND_ROW: i32 = 20;

pub fn svg(runs: &[Run]) -> Result<String> {
    let writes_throttled = runs.iter().any(|Run { results, .. }| {
        results.samples.iter().any(|sample| sample.write_limit != results.samples[0].write_limit)
    });
    let panels = &PANELS[..if writes_throttled { 4 } else { 3 }];
    let legend_height = LEGEND_ROW as u32 * (runs.len() as u32 + 1);
    let cycles = runs.iter().map(|run| run.results.cycles).max().unwrap_or(0).max(1);
    let line = |number: usize| COLOURS[number % COLOURS.len()].stroke_width(2);

    let mut svg = String::new();
    let size = (960, legend_height + 230 * panels.len() as u32);
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    let (legend, charts) = page.split_vertically(legend_height);
    for (number, run) in runs.iter().enumerate() {
        let y = LEGEND_ROW * (number as i32 + 1);
        legend.draw(&PathElement::new([(60, y), (90, y)], line(number)))?;
        let name = output::xml_text(&run.name);
        let label = format!("{name}: {} memory retries", run.results.memory.retries);
        legend.draw(&Text::new(label, (100, y - 6), (FONT, 17)))?;
    }
    for (area, (title, value, most)) in charts.split_evenly((panels.len(), 1)).iter().zip(panels) {
        let top = runs.iter().map(|run| most(&run.results)).max().unwrap_or(0).max(1);
        let mut chart = ChartBuilder::on(area)
            .caption(title, (FONT, 19))
            .margin(8)
            .margin_right(36)
            .x_label_area_size(40)
            .y_label_area_size(52)
            .build_cartesian_2d(0.0..cycles as f64, 0.0..f64::from(top) * 1.05)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(RGBColor(225, 225, 225))
            .x_label_formatter(&|cycle| format!("{cycle}"))
            .y_labels(6)
            .y_label_formatter(&|entries| format!("{entries}"))
            .label_style((FONT, 15))
            .x_desc("mesh cycles (not calibrated)")
            .draw()?;
        for (number, run) in runs.iter().enumerate() {
            let points =
                run.results.samples.iter().map(|sample| (sample.cycle as f64, value(sample)));
            chart.draw_series(LineSeries::new(points, line(number)))?;
        }
    }
    page.present()?;
    drop((page, legend, charts));
    Ok(svg)
}
