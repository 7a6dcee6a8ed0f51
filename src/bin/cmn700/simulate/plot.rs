//! Draws the runs, as SVG.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Run;
use super::panels::{Chart, Cluster, Line, Panel, panels};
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
const GRID: RGBColor = RGBColor(225, 225, 225);
/// About how many characters of small text fit across a chart.
const CHARACTERS_ACROSS: usize = 72;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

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
        legend.draw(&PathElement::new([(60, y), (90, y)], colour(number).stroke_width(6)))?;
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

fn draw(area: &Area, Panel { title, chart }: &Panel) -> Result<()> {
    let area = &area.margin(8, 8, 8, 28).titled(&output::xml_text(title), (FONT, 19))?;
    match chart {
        Chart::Bars(clusters) => draw_bars(area, clusters),
        // Runs often have the same latencies, so an earlier line is wider and shows around a later one.
        Chart::Percentiles(lines) => {
            draw_lines(area, lines, "percentile", |run| (2 * (lines.len() - run) as u32).min(6))
        }
        Chart::Course(lines) => draw_lines(area, lines, "thousands of cycles", |_| 2),
    }
}

fn draw_bars(area: &Area, clusters: &[(String, Cluster)]) -> Result<()> {
    let bars = || clusters.iter().flat_map(|(_, bars)| bars).flatten();
    let top = 1.2 * bars().map(|bar| bar.0).fold(0.0, f64::max);
    let mut chart = frame(area).build_cartesian_2d(0.0..clusters.len() as f64, 0.0..top)?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .disable_x_mesh()
        .x_labels(0)
        .y_labels(6)
        .y_label_formatter(&tick)
        .label_style((FONT, 15))
        .draw()?;
    let text = |side| TextStyle::from((FONT, 13)).pos(Pos::new(HPos::Center, side));
    let has_room_for_values = bars().map(|bar| bar.1.len() + 1).sum::<usize>() <= CHARACTERS_ACROSS;
    for (place, (name, bars)) in clusters.iter().enumerate() {
        let (middle, width) =
            (place as f64 + 0.5, (0.84 / bars.len() as f64).min(0.15 * clusters.len() as f64));
        for (run, bar) in bars.iter().enumerate() {
            let Some((height, value)) = bar else { continue };
            let left = middle + width * (run as f64 - bars.len() as f64 / 2.0);
            let corners = [(left, 0.0), (left + width, *height)];
            chart.draw_series([Rectangle::new(corners, colour(run).filled())])?;
            let label = Text::new(value.clone(), (left + width / 2.0, *height), text(VPos::Bottom));
            chart.draw_series(has_room_for_values.then_some(label))?;
        }
        // A long name keeps its end, where names that are alike tend to differ.
        let excess = name.chars().count().saturating_sub(CHARACTERS_ACROSS / clusters.len());
        let name = output::xml_text(&String::from_iter(name.chars().skip(excess)));
        chart.draw_series([
            EmptyElement::at((middle, 0.0)) + Text::new(name, (0, 8), text(VPos::Top))
        ])?;
    }
    Ok(())
}

/// What lies left of zero is the warm-up. `width` gives the width of each run's line.
fn draw_lines(
    area: &Area,
    lines: &[Line],
    x_axis: &str,
    width: impl Fn(usize) -> u32,
) -> Result<()> {
    let points = || lines.iter().flatten();
    let left = points().map(|point| point.0).fold(0.0, f64::min);
    let right = points().map(|point| point.0).fold(0.001, f64::max);
    let top = 1.05 * points().map(|point| point.1).fold(0.0, f64::max);
    let mut chart = frame(area).build_cartesian_2d(left..right, 0.0..top)?;
    if left < 0.0 {
        let grey = RGBColor(240, 240, 240).filled();
        chart.draw_series([Rectangle::new([(left, 0.0), (0.0, top)], grey)])?;
    }
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(GRID)
        .x_labels(8)
        .x_label_formatter(&tick)
        .y_labels(6)
        .y_label_formatter(&tick)
        .label_style((FONT, 15))
        .x_desc(if left < 0.0 { format!("{x_axis}; the warm-up is grey") } else { x_axis.into() })
        .draw()?;
    for (run, line) in lines.iter().enumerate() {
        chart.draw_series(LineSeries::new(
            line.iter().copied(),
            colour(run).stroke_width(width(run)),
        ))?;
    }
    Ok(())
}

/// A chart with room for the labels of its axes.
fn frame<'a, 'b>(area: &'a Area<'b>) -> ChartBuilder<'a, 'a, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin_top(6).x_label_area_size(40).y_label_area_size(52);
    builder
}

const fn colour(run: usize) -> RGBColor {
    COLOURS[run % COLOURS.len()]
}

/// A number on an axis, without the error that binary fractions add to it.
fn tick(value: &f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}
