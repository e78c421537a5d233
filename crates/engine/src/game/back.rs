//! `back`: the other side of a piece, which is drawn like a piece of its own.

use super::Piece;
use super::expr::{Bindings, Formula, to_text};
use crate::base::{Diagnostic, Diagnostics, Located};
use crate::files::{Data, Entry, overlay};
use crate::tr;

const DEFAULT_TEMPLATE: &str = "back";

/// Lays a written `back` over the one inherited. It is a table of fields, or `true` for the plain
/// back, `false` for none, or text for the back's `icon`.
pub fn declare(back: &mut Option<Bindings>, entry: Entry, errors: &mut Diagnostics) {
    let span = entry.span.clone();
    let fields = match entry.data {
        Data::Bool(false) => return *back = None,
        Data::Bool(true) => Vec::new(),
        Data::Text(_) => vec![("icon".into(), Formula::compile(entry))],
        Data::Table(mut table) => {
            table.remove("notes");
            for key in
                ["id", "count", "size"].into_iter().filter(|key| table.get_mut(key).is_some())
            {
                errors.push(
                    Diagnostic::error(
                        tr!("a back has the same `{key}` as its front", key),
                        tr!("remove it"),
                    )
                    .at(&span),
                );
            }
            // An empty name would count as none given, and bring the template's own back.
            let no_name = table.get_mut("name").is_some_and(|name| name.is_blank());
            let mut fields = Formula::compile_all(table);
            overlay(&mut fields, no_name.then(|| ("name".into(), Formula::fixed((), &span))));
            fields
        }
        _ => {
            return errors.push(
                Diagnostic::error(
                    tr!("this is no back"),
                    tr!("write true, false, an emoji, a picture's path, or a table of fields"),
                )
                .at(&span),
            );
        }
    };
    let plain = || vec![("template".into(), Formula::fixed(DEFAULT_TEMPLATE, &span))];
    overlay(back.get_or_insert_with(plain), fields);
}

impl Piece {
    /// The front, then the back if it has one, each with whether it is the back.
    pub fn sides(&self) -> impl Iterator<Item = (&Self, bool)> {
        std::iter::once((self, false)).chain(self.back.as_deref().map(|back| (back, true)))
    }

    /// The back's fields hide the front's, and can read them.
    pub(super) fn back_with(
        &self,
        fields: &Bindings,
        errors: &mut Diagnostics,
    ) -> Option<Box<Self>> {
        let label: std::sync::Arc<str> = tr!("the back of {label}", label = self.label).into();
        let scope = self.fields.with_data(label.clone(), fields.clone());
        scope.resolve_all(errors);
        let (_, template) = fields.iter().find(|(key, _)| &**key == "template")?;
        let name = errors.keep(template.read(&self.fields, to_text))?;
        Some(Box::new(Self {
            label,
            template: Some(Located { value: name, span: template.span.clone() }),
            fields: scope,
            own_fields: Vec::new(),
            back: None,
            framing: Default::default(),
            ..self.clone()
        }))
    }
}
