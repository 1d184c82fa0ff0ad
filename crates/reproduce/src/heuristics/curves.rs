//! The paper's Figures 3 to 8 as SVG: a panel for each classifier, and a colour for each measure.

use eprover_ml_learn::fit::{Confusion, Measure, ThresholdCurve};

/// For each of [`Measure::ALL`]: its name, colour and dashes.
const STYLES: [(&str, &str, &str); 3] =
    [("accuracy", "#0072b2", "none"), ("F1", "#d55e00", "2 3"), ("Matthews", "#009e73", "7 3")];
/// A panel shows the unit square at this size, with a margin around it.
const SIDE: f64 = 200.0;
const PITCH: usize = 270;

/// Each measure against the threshold. Negative correlations are drawn at 0.
pub(super) fn thresholds(features: &str, curves: &[ThresholdCurve]) -> String {
    let title = format!("{features} features: GP measures on the validation set");
    figure(&title, ["threshold", "measure"], curves, |curve| {
        let line = |(measure, (_, colour, dashes))| {
            polyline(
                curve.0.iter().map(|(t, confusion)| [*t, confusion.score(measure).max(0.0)]),
                colour,
                dashes,
            )
        };
        Measure::ALL.into_iter().zip(STYLES).map(line).collect()
    })
}

/// ROC curves, with a ring at the best threshold by each measure.
pub(super) fn roc(features: &str, curves: &[ThresholdCurve]) -> String {
    let title = format!("{features} features: GP ROC curves on the validation set");
    figure(&title, ["false positive rate", "true positive rate"], curves, |curve| {
        let ring = |(k, (measure, (_, colour, _))): (usize, _)| {
            let best = curve.best(measure);
            let rates =
                curve.0.iter().find(|point| point.0 == best).map(|point| point.1.positive_rates());
            let [x, y] = place(rates.unwrap_or_default());
            format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{}" fill="none" stroke="{colour}" stroke-width="2"/>"#,
                3 + 2 * k
            )
        };
        let rates = curve.0.iter().map(|point| &point.1).map(Confusion::positive_rates);
        let lines =
            [polyline([[0.0; 2], [1.0; 2]], "#bbb", "3 3"), polyline(rates, "black", "none")];
        lines
            .into_iter()
            .chain(Measure::ALL.into_iter().zip(STYLES).enumerate().map(ring))
            .collect()
    })
}

fn place([x, y]: [f64; 2]) -> [f64; 2] {
    [x * SIDE, (1.0 - y) * SIDE]
}

fn polyline(points: impl IntoIterator<Item = [f64; 2]>, colour: &str, dashes: &str) -> String {
    let points: Vec<_> =
        points.into_iter().map(place).map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    let style =
        format!(r#"fill="none" stroke="{colour}" stroke-width="1.5" stroke-dasharray="{dashes}""#);
    format!(r#"<polyline points="{}" {style}/>"#, points.join(" "))
}

fn text([x, y]: [f64; 2], attributes: &str, text: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" {attributes}>{text}</text>"#)
}

fn figure(
    title: &str,
    axes: [&str; 2],
    curves: &[ThresholdCurve],
    draw: impl Fn(&ThresholdCurve) -> String,
) -> String {
    let (width, height) = (3 * PITCH + 20, curves.len().div_ceil(3) * PITCH + 60);
    let centre = width as f64 / 2.0;
    let font = r#"font-family="sans-serif" font-size="12" text-anchor="middle""#;
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" {font}>"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        text([centre, 22.0], r#"font-size="15""#, title),
    ];
    for ((name, colour, _), offset) in STYLES.into_iter().zip([-80.0, 0.0, 80.0]) {
        parts.push(text([centre + offset, 42.0], &format!(r#"fill="{colour}""#), name));
    }
    for (class, curve) in curves.iter().enumerate() {
        parts.extend([
            format!(
                r#"<g transform="translate({} {})">"#,
                60 + class % 3 * PITCH,
                75 + class / 3 * PITCH
            ),
            format!(r#"<rect width="{SIDE}" height="{SIDE}" fill="none" stroke="gray"/>"#),
            text([SIDE / 2.0, -8.0], "", &format!("H{class}")),
            text([SIDE / 2.0, SIDE + 32.0], "", axes[0]),
            text([-SIDE / 2.0, -32.0], r#"transform="rotate(-90)""#, axes[1]),
        ]);
        for tick in [0.0, 0.5, 1.0] {
            let ([x, y], label) = (place([tick; 2]), tick.to_string());
            parts.extend([text([x, SIDE + 15.0], "", &label), text([-14.0, y + 4.0], "", &label)]);
        }
        parts.extend([draw(curve), "</g>".to_owned()]);
    }
    parts.join("\n") + "\n</svg>\n"
}
