//! Writes pages as a PDF, with printpdf.
//!
//! printpdf finds the glyphs in use by reading page operations only, so text goes into the
//! pages, and everything else into forms, each stored once however often it is drawn.

mod fonts;
mod forms;
mod objects;
mod page;
mod survey;

use std::collections::HashSet;
use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use lopdf::{Document, Object, dictionary};
use printpdf::{
    Mm, PageAnnotId, PageAnnotation, PdfDocument, PdfPage, PdfParseErrorSeverity, PdfSaveOptions,
};

use crate::base::Diagnostic;
use crate::game::{Backs, Flip, Settings};
use crate::impose::PrintFile;
use fonts::Fonts;
use forms::Forms;
use page::PageWriter;
use survey::Survey;

pub fn write(file: &PrintFile, settings: &Settings) -> Result<Vec<u8>, Diagnostic> {
    let survey = Survey::of(file.pages.iter().map(|page| &page.frame));
    let mut pdf = PdfDocument::new(&settings.title.value);
    pdf.metadata.info.creator = env!("CARGO_PKG_NAME").into();
    let fonts = Fonts::embed(&survey, &mut pdf.resources)?;
    let mut writer = PageWriter::new(&fonts, Forms::new(&survey));
    for page in &file.pages {
        let (width, height) = (Mm(page.size.width.to_mm()), Mm(page.size.height.to_mm()));
        pdf.pages.push(PdfPage::new(width, height, writer.page(&page.frame, page.size.height)));
    }
    let forms = writer.finish(&mut pdf.resources);
    add_bookmarks(file, &mut pdf);

    let mut warnings = Vec::new();
    let options =
        PdfSaveOptions { optimize: false, subset_fonts: false, ..PdfSaveOptions::default() };
    let mut document = pdf.to_lopdf_document(&options, &mut warnings);
    if let Some(problem) =
        warnings.iter().find(|warning| warning.severity != PdfParseErrorSeverity::Info)
    {
        return Err(Diagnostic::fault(&problem.msg));
    }
    forms.add_to(&mut document).map_err(Diagnostic::fault)?;
    finish(&mut document, settings).map_err(Diagnostic::fault)?;
    let mut bytes = Vec::new();
    document.save_to(&mut bytes).map_err(Diagnostic::fault)?;
    Ok(bytes)
}

fn add_bookmarks(file: &PrintFile, pdf: &mut PdfDocument) {
    let mut seen = HashSet::new();
    for (index, page) in file.pages.iter().enumerate() {
        for component in page.placements.iter().map(|placement| placement.drawing.component) {
            if seen.insert(&component.id) {
                // Bookmarks on one page are sorted by id.
                let id = PageAnnotId(format!("{:06}", seen.len()));
                pdf.bookmarks.map.insert(
                    id,
                    PageAnnotation { name: component.title.value.clone(), page: index + 1 },
                );
            }
        }
    }
}

/// Sets what printpdf has no field for, and removes what would differ from run to run.
fn finish(document: &mut Document, settings: &Settings) -> lopdf::Result<()> {
    // Transparency needs 1.4, and PrintScaling 1.6.
    document.version = "1.7".into();
    let catalog = document.catalog_mut()?;
    let mut preferences = dictionary! { "PrintScaling" => "None" };
    match (settings.printing.backs, settings.printing.flip) {
        (Backs::Duplex, Flip::Long) => preferences.set("Duplex", "DuplexFlipLongEdge"),
        (Backs::Duplex, Flip::Short) => preferences.set("Duplex", "DuplexFlipShortEdge"),
        _ => {}
    }
    catalog.set("ViewerPreferences", preferences);
    catalog.set("PageMode", "UseOutlines");
    catalog.set("Lang", lopdf::text_string(&settings.language));
    document.trailer.remove(b"ID");
    let info = document.trailer.get(b"Info")?.as_reference()?;
    let info = document.get_dictionary_mut(info)?;
    for key in ["CreationDate", "ModDate", "GTS_PDFXVersion", "Identifier"] {
        info.remove(key.as_bytes());
    }
    for object in document.objects.values_mut() {
        if let Object::Stream(stream) = object
            && !stream.dict.has(b"Filter")
        {
            // lopdf's own compression always takes the slowest level.
            let mut encoder = ZlibEncoder::new(Vec::new(), Compression::default());
            encoder.write_all(&stream.content)?;
            stream.set_content(encoder.finish()?);
            stream.dict.set("Filter", "FlateDecode");
        }
    }
    Ok(())
}
