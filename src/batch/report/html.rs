//! A report as one page that needs no other file. `page.js` draws the plots and the list.

use super::Report;
use super::data::Lazy;
use super::tables::Table;
use crate::batch::Status;
use crate::batch::run::millis;
use std::collections::HashSet;
use std::io::{self, Write};

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

fn elements(tag: &str, texts: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    texts.into_iter().map(|text| format!("<{tag}>{}</{tag}>", escape(text.as_ref()))).collect()
}

fn table(Table(rows): Table) -> String {
    let body: String =
        rows[1..].iter().map(|row| format!("<tr>{}</tr>\n", elements("td", row))).collect();
    format!("<thead><tr>{}</tr></thead>\n<tbody>{body}</tbody>", elements("th", &rows[0]))
}

impl Report {
    /// Writes the page.
    pub fn write_html(&self, mut output: impl Write) -> io::Result<()> {
        let alarms = match elements("li", self.alarms()) {
            items if items.is_empty() => items,
            items => {
                format!("<section id=\"alarms\"><h2>Contradictions</h2><ul>{items}</ul></section>")
            }
        };
        let commands = self.entrants.iter().filter_map(|entrant| {
            let setup = entrant.setup.as_ref()?;
            let command = format!("{} (build {:.8})", setup.identity.text, setup.build);
            Some(elements("dt", [&entrant.name]) + &elements("dd", [command]))
        });
        write!(
            output,
            include_str!("page.html"),
            style = include_str!("page.css"),
            alarms = alarms,
            headline = escape(&self.headline()),
            notes = elements("p", &self.notes),
            provers = table(self.prover_table()),
            commands = commands.collect::<String>(),
            folders = table(self.folder_table()),
            data = self.page_data()?,
            script = include_str!("page.js"),
        )
    }

    /// The JSON that `page.js` reads. Results are numbers, since there may be a million.
    fn page_data(&self) -> io::Result<String> {
        let disputed: HashSet<_> = self.contradictions.iter().map(|c| &c.problem.digest).collect();
        let statuses: Vec<_> =
            Status::ALL.iter().map(|status| (status, status.is_solved())).collect();
        let names: Vec<_> = self.entrants.iter().map(|entrant| &entrant.name).collect();
        let problems = Lazy(|| {
            self.lines.iter().map(|line| {
                let (problem, cells) = (&line.problem, line.cells.iter());
                let cells = cells.flat_map(|c| [c.entrant as u64, c.status as u64, millis(c.cpu)]);
                let disputed = disputed.contains(&problem.digest);
                (&problem.name, &problem.folder, problem.expected, disputed, Vec::from_iter(cells))
            })
        });
        let json = serde_json::to_string(&(millis(self.limit), statuses, names, problems))?;
        // Otherwise `</script>` in a name would end the element.
        Ok(json.replace('<', "\\u003c"))
    }
}
