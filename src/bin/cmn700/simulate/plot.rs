//! Draws the runs, as SVG.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

use super::Run;
use super::panels::{Axis, Panel, panels};
use crate::output;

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
    let panels = panels(runs);
    let legend_height = LEGEND_ROW as u32 * (runs.len() as u32 + 1);
    let rows = panels.len().div_ceil(2).max(1);

    let mut svg = String::new();
    let size = (1100, legend_height + 230 * rows as u32);
    let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    page.fill(&WHITE)?;
    let (legend, charts) = page.split_vertically(legend_height);
    for (number, run) in runs.iter().enumerate() {
        let y = LEGEND_ROW * (number as i32 + 1);
        legend.draw(&PathElement::new([(60, y), (90, y)], pen(number)))?;
        let state = if run.results.settled { "" } else { " (not settled)" };
        legend.draw(&Text::new(output::xml_text(&run.name) + state, (100, y - 6), (FONT, 17)))?;
    }
    for (area, panel) in charts.split_evenly((rows, 2)).iter().zip(&panels) {
        draw(area, panel)?;
    }
    page.present()?;
    drop((page, legend, charts));
    Ok(svg)
}

fn draw(area: &DrawingArea<SVGBackend, Shift>, panel: &Panel) -> Result<()> {
    let points = || panel.lines.iter().flatten();
    let left = points().map(|point| point.0).fold(0.0, f64::min);
    let right = points().map(|point| point.0).fold(0.001, f64::max);
    let top = 1.05 * points().map(|point| point.1).fold(0.0, f64::max);
    let mut chart = ChartBuilder::on(area)
        .caption(output::xml_text(&panel.title), (FONT, 19))
        .margin(8)
        .margin_right(28)
        .x_label_area_size(40)
        .y_label_area_size(52)
        .build_cartesian_2d(left..right, 0.0..top)?;
    if left < 0.0 {
        let grey = RGBColor(240, 240, 240).filled();
        chart.draw_series([Rectangle::new([(left, 0.0), (0.0, top)], grey)])?;
    }
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(225, 225, 225))
        .x_labels(8)
        .x_label_formatter(&tick)
        .y_labels(6)
        .y_label_formatter(&tick)
        .label_style((FONT, 15))
        .x_desc(match panel.axis {
            Axis::Percentile => "percentile",
            Axis::Time if left < 0.0 => "thousands of cycles; the warm-up is grey",
            Axis::Time => "thousands of cycles",
        })
        .draw()?;
    for (number, line) in panel.lines.iter().enumerate() {
        chart.draw_series(LineSeries::new(line.iter().copied(), pen(number)))?;
    }
    Ok(())
}

fn pen(run: usize) -> ShapeStyle {
    COLOURS[run % COLOURS.len()].stroke_width(2)
}

/// A number on an axis, without the error that binary fractions add to it.
fn tick(value: &f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}
