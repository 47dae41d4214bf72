//! A search's results on standard output, as CSV or JSON.

use crate::analysis::find::{Collision, RuleSolution};
use crate::cli::output::{to_stdout, warnings};
use crate::error::{Error, Result};
use std::io::{self, Write};

/// No field has a comma or a quotation mark, or starts as a spreadsheet's formula does but for a number's sign.
pub(super) trait Row: serde::Serialize {
    const COLUMNS: &str;

    fn write_csv(&self, output: &mut dyn Write) -> io::Result<()>;
}

impl Row for RuleSolution {
    const COLUMNS: &str = "min_rule,max_rule,period,dx,dy";

    fn write_csv(&self, output: &mut dyn Write) -> io::Result<()> {
        let Self { min_rule, max_rule, period, dx, dy } = self;
        writeln!(output, "{min_rule},{max_rule},{period},{dx},{dy}")
    }
}

impl Row for Collision {
    const COLUMNS: &str = "gliders,lifespan,objects,rle";

    fn write_csv(&self, output: &mut dyn Write) -> io::Result<()> {
        let lifespan = self.lifespan.map(|lifespan| lifespan.to_string()).unwrap_or_default();
        writeln!(output, "{},{lifespan},{},{}", self.gliders, self.objects.join(" "), self.rle)
    }
}

/// It is begun with its first row, so that nothing is printed for a search that is refused.
pub(super) struct Table {
    is_json: bool,
    /// How many have been printed, once the table has been begun.
    rows: Option<u64>,
}

impl Table {
    pub fn new(is_json: bool) -> Self {
        Self { is_json, rows: None }
    }

    pub fn print<R: Row>(&mut self, rows: &[R]) -> Result<()> {
        to_stdout(|stdout| self.write(rows, stdout).map_err(Error::writing))
    }

    fn write<R: Row>(&mut self, rows: &[R], output: &mut dyn Write) -> io::Result<()> {
        match self.rows {
            None if self.is_json => write!(output, r#"{{"results":["#)?,
            None => writeln!(output, "{}", R::COLUMNS)?,
            Some(_) => {}
        }
        let count = self.rows.get_or_insert(0);
        for row in rows {
            if self.is_json {
                output.write_all(if *count == 0 { b"\n" } else { b",\n" })?;
                serde_json::to_writer(&mut *output, row)?;
            } else {
                row.write_csv(output)?;
            }
            *count += 1;
        }
        Ok(())
    }

    pub fn close(&self, is_finished: bool) -> Result<()> {
        if !self.is_json {
            return Ok(());
        }
        let warnings = serde_json::Value::from(warnings());
        to_stdout(|stdout| {
            writeln!(stdout, "\n],\"finished\":{is_finished},\"warnings\":{warnings}}}")
                .map_err(Error::writing)
        })
    }
}
