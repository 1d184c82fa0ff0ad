//! A dense table, stored row by row.

use serde::{Deserialize, Serialize};

/// Rows of equal length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table<T = f64> {
    columns: usize,
    cells: Vec<T>,
}

impl<T: Copy> Table<T> {
    /// Collects rows of `columns` cells each.
    ///
    /// # Panics
    /// If a row has another length.
    pub fn from_rows<R: AsRef<[T]>>(columns: usize, rows: impl IntoIterator<Item = R>) -> Self {
        let mut cells = Vec::new();
        for row in rows {
            assert_eq!(row.as_ref().len(), columns, "a row of the wrong length");
            cells.extend_from_slice(row.as_ref());
        }
        Self { columns, cells }
    }

    /// The length of each row.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of rows; a table without columns has none.
    pub fn len(&self) -> usize {
        self.cells.len().checked_div(self.columns).unwrap_or(0)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One row. Panics if there is no such row.
    pub fn row(&self, index: usize) -> &[T] {
        &self.cells[index * self.columns..][..self.columns]
    }

    /// All rows, in order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        (0..self.len()).map(|index| self.row(index))
    }

    /// The cells of one column, from the top.
    pub fn column(&self, index: usize) -> impl ExactSizeIterator<Item = T> + Clone {
        self.rows().map(move |row| row[index])
    }

    /// The given rows, in the given order.
    pub fn select_rows(&self, rows: &[usize]) -> Self {
        Self::from_rows(self.columns, rows.iter().map(|&index| self.row(index)))
    }

    /// The given columns, in the given order.
    pub fn select_columns(&self, columns: &[usize]) -> Self {
        let cells = self.rows().flat_map(|row| columns.iter().map(|&index| row[index])).collect();
        Self { columns: columns.len(), cells }
    }

    /// The table with `change` applied to each cell.
    pub fn map<U>(&self, change: impl FnMut(T) -> U) -> Table<U> {
        Table { columns: self.columns, cells: self.cells.iter().copied().map(change).collect() }
    }

    /// All cells, row after row.
    pub fn cells(&self) -> &[T] {
        &self.cells
    }
}
