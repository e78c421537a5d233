//! CSV, TSV, XLSX and ODS files, each read as a grid of the texts that its cells show.

mod delimited;
mod limits;
mod workbook;

use std::sync::Arc;

use super::{Data, Entry, Project};
use crate::base::{Diagnostic, ProjectPath, Source, Span};

const FORMULA_ERRORS: [&str; 8] =
    ["#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!"];

#[derive(Default)]
pub struct Options {
    pub worksheet: Option<String>,
    pub encoding: Option<&'static encoding_rs::Encoding>,
    pub delimiter: Option<u8>,
}

pub struct Grid {
    source: Source,
    /// Every row, from the file's first. They may differ in length.
    pub rows: Vec<Vec<Cell>>,
    /// Whether a row that is longer than the header means that a delimiter was left unquoted.
    pub is_delimited: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    Text(String),
    /// A formula whose value the file does not hold.
    Uncalculated,
}

impl Grid {
    pub fn read(
        project: &Project,
        path: &ProjectPath,
        options: &Options,
    ) -> Result<Self, Diagnostic> {
        let ending = path.ending();
        let mut source = project.source(path);
        let is_delimited = !["xlsx", "xlsm", "xlsb", "xls", "ods"].contains(&ending.as_str());
        let rows = if is_delimited {
            if options.worksheet.is_some() {
                return Err(Diagnostic::error("only a workbook has worksheets", "remove `sheet`"));
            }
            let remedy = "save it as \"CSV UTF-8\", or name its encoding beside `source`, such as encoding = \"gbk\" or \"windows-1252\"";
            let text =
                project.decoded(path, options.encoding.unwrap_or(encoding_rs::UTF_8), remedy)?;
            delimited::rows(&text, options.delimiter, ending == "tsv")?
        } else {
            let (worksheet, rows) =
                workbook::rows(&project.bytes(path)?, &source.name, options.worksheet.as_deref())?;
            source.name = format!("{}[{worksheet}]", source.name);
            rows
        };
        Ok(Self { source, rows, is_delimited })
    }

    /// A source for spans, which name each column by its text in the `header` row.
    pub fn source(&self, header: usize) -> Arc<Source> {
        let columns =
            self.rows.get(header).into_iter().flatten().map(|cell| cell.text().to_owned());
        Arc::new(Source { columns: Some(columns.collect()), ..self.source.clone() })
    }
}

impl Cell {
    fn new(text: &str) -> Self {
        let text = text.trim();
        Self::Text(if text.contains('\r') {
            text.replace("\r\n", "\n").replace('\r', "\n")
        } else {
            text.into()
        })
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Text(text) => text,
            Self::Uncalculated => "",
        }
    }

    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Text(text) if text.is_empty())
    }

    /// It is a number only if that number prints exactly as typed, so 007 and +1 stay text.
    pub fn to_entry(&self, span: Span) -> Entry {
        let text = self.text();
        let unreadable = |message: String, remedy: &str| {
            Data::Unreadable(Box::new(Diagnostic::error(message, remedy).at(&span)))
        };
        let data = match (text.parse::<i64>(), text.parse::<f64>()) {
            _ if *self == Self::Uncalculated => unreadable(
                "this formula has no stored value".into(),
                "open the workbook in a spreadsheet program and save it",
            ),
            _ if FORMULA_ERRORS.contains(&text) => {
                unreadable(format!("this formula gives {text}"), "correct the formula")
            }
            _ if text == "TRUE" || text == "FALSE" => Data::Bool(text == "TRUE"),
            (Ok(number), _) if number.to_string() == text => Data::Integer(number),
            (_, Ok(number))
                if number.to_string() == text && text.contains('.') && text.len() <= 10 =>
            {
                Data::Float(number)
            }
            _ => Data::Text(text.into()),
        };
        Entry { span, data }
    }
}
