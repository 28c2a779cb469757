//! Looks things up in `vk.xml`.

use std::collections::BTreeMap;

use roxmltree::{Document, Node};

pub type Element<'a> = Node<'a, 'a>;

pub struct Registry<'a> {
    root: Element<'a>,
    /// The extensions, structures and enumerants.
    named: BTreeMap<&'a str, Element<'a>>,
}

impl<'a> Registry<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        let root = document.root_element();
        let is_definition = |it: &Element| match it.tag_name().name() {
            "extension" => true,
            "type" => it.attribute("category") == Some("struct"),
            "enum" => {
                ["value", "bitpos", "offset", "alias"].iter().any(|&key| it.has_attribute(key))
            }
            _ => false,
        };
        let named = root.descendants().filter(is_definition).map(|it| (name(it), it)).collect();
        Self { root, named }
    }

    /// Like `1.4.360`.
    pub fn version(&self) -> String {
        let minor = elements(self.root, "feature").filter_map(|it| minor_version(name(it))).max();
        let header = self.root.descendants().find(|it| it.text() == Some("VK_HEADER_VERSION"));
        format!("1.{}.{}", minor.unwrap(), header.unwrap().tail().unwrap().trim())
    }

    /// The entries of a list like `spirvcapabilities`.
    pub fn list(&self, tag: &'a str) -> impl Iterator<Item = Element<'a>> + use<'a> {
        elements(self.root, tag).flat_map(|it| it.children()).filter(Node::is_element)
    }

    /// The definition of `name`, or of what it is an alias for.
    pub fn find(&self, name: &str) -> Option<Element<'a>> {
        let found = *self.named.get(name)?;
        found.attribute("alias").map_or(Some(found), |alias| self.find(alias))
    }

    pub fn get(&self, name: &str) -> Element<'a> {
        self.find(name).unwrap_or_else(|| panic!("the registry has no {name}"))
    }

    /// The number of an enumerant.
    pub fn value(&self, name: &str) -> u32 {
        let it = self.get(name);
        let number = |of: Element, key| of.attribute(key).map(|text| text.parse::<u32>().unwrap());
        if let Some(offset) = number(it, "offset") {
            let owner =
                || number(it.ancestors().find(|it| it.has_tag_name("extension"))?, "number");
            let extension = number(it, "extnumber").or_else(owner).unwrap();
            return 1_000_000_000 + (extension - 1) * 1000 + offset;
        }
        number(it, "bitpos").map_or_else(|| number(it, "value").unwrap(), |bit| 1 << bit)
    }

    /// The minor version of Vulkan that made `extension` core.
    pub fn core(&self, extension: &str) -> Option<u32> {
        minor_version(self.get(extension).attribute("promotedto")?)
    }
}

pub fn name(of: Element<'_>) -> &str {
    of.attribute("name").unwrap()
}

pub fn elements<'a>(of: Element<'a>, tag: &'a str) -> impl Iterator<Item = Element<'a>> {
    of.children().filter(move |it| it.has_tag_name(tag))
}

/// 2 for `VK_VERSION_1_2`.
pub fn minor_version(name: &str) -> Option<u32> {
    name.strip_prefix("VK_VERSION_1_")?.parse().ok()
}

/// The extension that an `<enable>` names, itself or as the home of a feature or property.
pub fn extension_of(enable: Element<'_>) -> Option<&str> {
    let names = enable.attribute("extension").or(enable.attribute("requires"))?;
    names.split(',').find(|name| minor_version(name).is_none())
}

/// The Rust name of an extension's static.
pub fn constant(extension: &str) -> String {
    extension.strip_prefix("VK_").unwrap().to_uppercase()
}
