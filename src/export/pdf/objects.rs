//! The forms, images, shadings and states that pages draw with.
//!
//! printpdf cannot let one XObject refer to another, so these are kept here by name, and added
//! to its document afterwards.

use std::collections::{BTreeSet, HashMap};

use image::DynamicImage;
use indexmap::IndexSet;
use lopdf::{Dictionary, Document, Object, ObjectId, Stream, dictionary};

use crate::layout::frame::{Gradient, GradientKind, Rect};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Resource {
    XObject,
    Shading,
    State,
}

/// Numbers are kept as their bits, so that equal objects are found by hashing.
#[derive(PartialEq, Eq, Hash)]
enum Stored {
    Form {
        content: Vec<u8>,
        resources: BTreeSet<(Resource, String)>,
        area: [u32; 4],
        is_group: bool,
    },
    Image {
        samples: Samples,
        alpha: Option<Samples>,
    },
    Shading {
        coordinates: Vec<u32>,
        stops: Vec<(u32, [u8; 3])>,
    },
    Alpha(u8),
}

#[derive(PartialEq, Eq, Hash)]
struct Samples {
    data: Vec<u8>,
    size: (u32, u32),
    is_gray: bool,
    is_jpeg: bool,
}

/// An object's name is its index, and it refers only to those before it.
#[derive(Default)]
pub struct Objects(IndexSet<Stored>);

impl Objects {
    fn store(&mut self, object: Stored) -> String {
        name(self.0.insert_full(object).0)
    }

    pub fn form(
        &mut self,
        content: Vec<u8>,
        resources: BTreeSet<(Resource, String)>,
        area: Option<Rect>,
        is_group: bool,
    ) -> String {
        let area =
            area.map_or([0.0; 4], |area| [area.left(), area.top(), area.right(), area.bottom()]);
        self.store(Stored::Form { content, resources, area: area.map(f32::to_bits), is_group })
    }

    pub fn jpeg(&mut self, data: &[u8], [width, height]: [u32; 2], is_gray: bool) -> String {
        let samples =
            Samples { data: data.to_vec(), size: (width, height), is_gray, is_jpeg: true };
        self.store(Stored::Image { samples, alpha: None })
    }

    pub fn pixels(&mut self, image: &DynamicImage) -> String {
        let samples = |data: Vec<u8>, is_gray: bool| Samples {
            data,
            size: (image.width(), image.height()),
            is_gray,
            is_jpeg: false,
        };
        let alpha = image
            .has_alpha()
            .then(|| image.to_rgba8().pixels().map(|pixel| pixel[3]).collect::<Vec<u8>>());
        let alpha = alpha
            .filter(|alpha| alpha.iter().any(|&alpha| alpha < u8::MAX))
            .map(|alpha| samples(alpha, true));
        self.store(Stored::Image { samples: samples(image.to_rgb8().into_raw(), false), alpha })
    }

    pub fn shading(&mut self, gradient: &Gradient) -> String {
        let coordinates = match gradient.kind {
            GradientKind::Linear { from, to } => vec![from.x, from.y, to.x, to.y],
            GradientKind::Radial { focus, focus_radius, center, radius } => {
                vec![focus.x, focus.y, focus_radius, center.x, center.y, radius]
            }
        };
        self.store(Stored::Shading {
            coordinates: coordinates.into_iter().map(f32::to_bits).collect(),
            stops: gradient
                .stops
                .iter()
                .map(|(offset, color)| (offset.to_bits(), color.rgb))
                .collect(),
        })
    }

    pub fn alpha(&mut self, alpha: u8) -> String {
        self.store(Stored::Alpha(alpha))
    }

    /// Adds every object, and lists the forms in the XObject dictionary that all pages share.
    pub fn add_to(self, document: &mut Document) -> lopdf::Result<()> {
        let mut ids: HashMap<String, ObjectId> = HashMap::new();
        let mut forms = Dictionary::new();
        for (index, stored) in self.0.into_iter().enumerate() {
            let is_form = matches!(stored, Stored::Form { .. });
            let object = stored.into_object(&ids, document);
            let id = document.add_object(object);
            ids.insert(name(index), id);
            if is_form {
                forms.set(name(index), id);
            }
        }
        let Some(page) = document.page_iter().next() else { return Ok(()) };
        let resources = document.get_dictionary(page)?.get(b"Resources")?.as_reference()?;
        let shared = document.get_dictionary(resources)?.get(b"XObject")?.as_reference()?;
        document.set_object(shared, forms);
        Ok(())
    }
}

fn name(index: usize) -> String {
    format!("X{index}")
}

fn numbers(numbers: impl IntoIterator<Item = f32>) -> Object {
    Object::Array(numbers.into_iter().map(Object::Real).collect())
}

impl Stored {
    fn into_object(self, ids: &HashMap<String, ObjectId>, document: &mut Document) -> Object {
        match self {
            Self::Form { content, resources, area, is_group } => {
                let mut lists = Dictionary::new();
                for (kind, key) in [
                    (Resource::XObject, "XObject"),
                    (Resource::Shading, "Shading"),
                    (Resource::State, "ExtGState"),
                ] {
                    let named = resources.iter().filter(|(other, _)| *other == kind);
                    let list: Dictionary =
                        named.map(|(_, name)| (name.as_str(), Object::from(ids[name]))).collect();
                    if !list.is_empty() {
                        lists.set(key, list);
                    }
                }
                let mut form = dictionary! { "Subtype" => "Form", "BBox" => numbers(area.map(f32::from_bits)), "Resources" => lists };
                if is_group {
                    form.set("Group", dictionary! { "S" => "Transparency", "I" => true });
                }
                Stream::new(form, content).into()
            }
            Self::Image { samples, alpha } => {
                let mut image = samples.into_stream();
                if let Some(alpha) = alpha {
                    image.dict.set("SMask", document.add_object(alpha.into_stream()));
                }
                image.into()
            }
            Self::Shading { coordinates, stops } => shading(coordinates, &stops).into(),
            Self::Alpha(alpha) => {
                let opacity = f32::from(alpha) / 255.0;
                dictionary! { "ca" => opacity, "CA" => opacity }.into()
            }
        }
    }
}

impl Samples {
    fn into_stream(self) -> Stream {
        let mut image = dictionary! {
            "Type" => "XObject",
            "Subtype" => "Image",
            "Width" => self.size.0,
            "Height" => self.size.1,
            "ColorSpace" => if self.is_gray { "DeviceGray" } else { "DeviceRGB" },
            "BitsPerComponent" => 8,
        };
        if self.is_jpeg {
            image.set("Filter", "DCTDecode");
        }
        Stream::new(image, self.data)
    }
}

fn shading(coordinates: Vec<u32>, stops: &[(u32, [u8; 3])]) -> Dictionary {
    let color = |rgb: [u8; 3]| numbers(rgb.map(|channel| f32::from(channel) / 255.0));
    // Two stops at one offset make a sharp edge, and PDF allows no blend of zero length.
    let pairs: Vec<&[(u32, [u8; 3])]> =
        stops.windows(2).filter(|pair| pair[0].0 != pair[1].0).collect();
    let blend = |pair: &&[(u32, [u8; 3])]| {
        dictionary! { "FunctionType" => 2, "Domain" => numbers([0.0, 1.0]), "N" => 1, "C0" => color(pair[0].1), "C1" => color(pair[1].1) }
    };
    let function = match &pairs[..] {
        [only] => blend(only),
        _ => dictionary! {
            "FunctionType" => 3,
            "Domain" => numbers([0.0, 1.0]),
            "Functions" => pairs.iter().map(blend).map(Object::from).collect::<Vec<_>>(),
            "Bounds" => numbers(pairs.iter().skip(1).map(|pair| f32::from_bits(pair[0].0))),
            "Encode" => numbers(pairs.iter().flat_map(|_| [0.0, 1.0])),
        },
    };
    dictionary! {
        "ShadingType" => if coordinates.len() == 4 { 2 } else { 3 },
        "ColorSpace" => "DeviceRGB",
        "Coords" => numbers(coordinates.into_iter().map(f32::from_bits)),
        "Function" => function,
        "Extend" => vec![Object::Boolean(true); 2],
    }
}
