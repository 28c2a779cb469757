//! Finds in the source what SPIR-V does not say: the order of declarations, and which of them
//! state a binding, a register or a location.
//!
//! The compiler has accepted the text already, so this only has to find its way through it.

use std::collections::BTreeMap;

use super::tokens::{group, is_identifier, tokens};

/// A class of HLSL register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Register {
    B,
    T,
    S,
    U,
}

/// What a declaration says about one name.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Declaration {
    /// Its rank in the source.
    pub order: usize,
    /// It has `layout(binding = ..)` or `[[vk::binding(..)]]`.
    pub binding: bool,
    /// It or one of its members has `layout(location = ..)`.
    pub location: bool,
    /// The class of its `register(..)`.
    pub register: Option<Register>,
    /// The argument of its `[[vk::counter_binding(..)]]`.
    pub counter_binding: Option<Result<u32, NoNumber>>,
    /// It is an append or consume buffer, whose counter is declared with it.
    pub has_counter: bool,
}

/// An argument that is not one decimal number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoNumber;

/// GLSL may use one block name once for each of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Storage {
    In,
    Out,
    #[default]
    Other,
}

/// The declarations outside functions, and the parameters of functions.
#[derive(Default)]
pub struct Declarations<'s> {
    pub tokens: Vec<&'s str>,
    globals: BTreeMap<(Storage, String), Declaration>,
    /// Names without their namespace, and parameters: whatever a global of the name outranks.
    others: BTreeMap<(Storage, String), Declaration>,
    count: usize,
    hlsl: bool,
}

/// The part of a declaration that has been read.
#[derive(Default)]
struct Statement<'s> {
    shared: Declaration,
    storage: Storage,
    name: Option<&'s str>,
    register: Option<Register>,
    /// A colon has ended the name: semantics and registers follow.
    after_colon: bool,
    /// `struct`, `cbuffer` or `namespace`, or a word like them.
    keyword: Option<&'s str>,
}

impl<'s> Declarations<'s> {
    pub fn scan(text: &'s str, hlsl: bool) -> Self {
        let tokens = tokens(text);
        let mut declarations = Self { hlsl, ..Self::default() };
        declarations.read(&tokens, false);
        Self { tokens, ..declarations }
    }

    /// The declaration of a variable, which a compiler may have made from part of it: `a[1].b`.
    pub fn find(&self, storage: Storage, name: &str) -> Option<Declaration> {
        let root = name.split(['.', '[']).next().unwrap_or(name);
        let global = self.globals.get(&(storage, root.into()));
        global.or_else(|| self.others.get(&(Storage::Other, root.into()))).copied()
    }

    /// Orders the variables that come from one declaration, by index and by member.
    pub fn rank_within(&self, name: &str) -> Vec<usize> {
        let parts = name.split(['.', '[', ']']).skip(1).filter(|part| !part.is_empty());
        let first_mention = |part| self.tokens.iter().position(|&token| token == part);
        parts.map(|part| part.parse().ok().or_else(|| first_mention(part)).unwrap_or(0)).collect()
    }

    fn read(&mut self, mut rest: &[&'s str], parameters: bool) {
        let mut statement = Statement::default();
        // The open namespaces. A cbuffer's body is one without a name.
        let mut scopes: Vec<Option<&str>> = Vec::new();
        while let [token, after @ ..] = rest {
            let whole = std::mem::replace(&mut rest, after);
            match *token {
                ";" | "," | "}" => {
                    self.declare(&mut statement, &scopes, parameters);
                    if *token != "," || parameters {
                        statement = Statement::default();
                    }
                    if *token == "}" {
                        scopes.pop();
                    }
                }
                "=" => rest = skip_initializer(rest),
                ":" => statement.after_colon = true,
                "<" => rest = group(whole).1,
                "[" => {
                    let (attributes, after) = group(whole);
                    statement.read_attributes(attributes);
                    rest = after;
                }
                "layout" | "register" if rest.first() == Some(&"(") => {
                    let (arguments, after) = group(rest);
                    match *token {
                        "layout" => statement.read_layout(arguments),
                        _ => statement.read_register(arguments),
                    }
                    rest = after;
                }
                "(" => {
                    let (arguments, after) = group(whole);
                    rest = after;
                    // Otherwise it is `packoffset(..)`, or a qualifier with arguments.
                    let is_function = matches!(after, ["{" | ";" | ":" | "[" | "const", ..]);
                    if is_function && !statement.after_colon && !parameters {
                        if self.hlsl {
                            self.read(arguments, true);
                        }
                        rest = skip_function(rest);
                        statement = Statement::default();
                    }
                }
                "{" if statement.keyword == Some("namespace") => {
                    scopes.push(std::mem::take(&mut statement).name);
                }
                "{" if matches!(statement.keyword, Some("cbuffer" | "tbuffer")) => {
                    self.declare(&mut std::mem::take(&mut statement), &scopes, parameters);
                    scopes.push(None);
                }
                "{" => {
                    let (body, after) = group(whole);
                    rest = after;
                    if statement.keyword.take().is_some() {
                        (statement.name, statement.after_colon) = (None, false);
                    } else {
                        statement.shared.location |= assigns(body, "location");
                        self.declare(&mut statement, &scopes, parameters);
                    }
                }
                word if is_identifier(word) => statement.read_word(word, self.hlsl),
                _ => {}
            }
        }
        self.declare(&mut statement, &scopes, parameters);
    }

    /// Ends one declarator. What stands before the first applies to the next too.
    fn declare(&mut self, statement: &mut Statement<'s>, scopes: &[Option<&str>], parameter: bool) {
        statement.after_colon = false;
        let register = statement.register.take();
        let Some(name) = statement.name.take() else { return };
        self.count += 1;
        let new = Declaration { order: self.count, register, ..statement.shared };
        let merge = |old: &mut Declaration| {
            old.binding |= new.binding;
            old.location |= new.location;
            old.register = old.register.or(new.register);
        };
        if parameter || !scopes.is_empty() {
            self.others.entry((Storage::Other, name.into())).and_modify(merge).or_insert(new);
        }
        if !parameter {
            let path: Vec<&str> = scopes.iter().flatten().copied().chain([name]).collect();
            self.globals
                .entry((statement.storage, path.join("::")))
                .and_modify(merge)
                .or_insert(new);
        }
    }
}

impl<'s> Statement<'s> {
    fn read_word(&mut self, word: &'s str, hlsl: bool) {
        match (word, hlsl) {
            ("in" | "attribute", false) => self.storage = Storage::In,
            ("out", false) => self.storage = Storage::Out,
            ("struct", _)
            | ("class" | "interface" | "enum" | "namespace" | "cbuffer" | "tbuffer", true) => {
                self.keyword = Some(word);
            }
            ("AppendStructuredBuffer" | "ConsumeStructuredBuffer", true) => {
                self.shared.has_counter = true;
            }
            _ if !self.after_colon => self.name = Some(word),
            _ => {}
        }
    }

    fn read_layout(&mut self, arguments: &[&str]) {
        self.shared.binding |= assigns(arguments, "binding");
        self.shared.location |= assigns(arguments, "location");
    }

    fn read_attributes(&mut self, attributes: &[&str]) {
        for window in attributes.array_windows() {
            match *window {
                ["binding", "(", _, _] => self.shared.binding = true,
                ["counter_binding", "(", number, after] => {
                    let number = number.parse().ok().filter(|_| after == ")");
                    self.shared.counter_binding = Some(number.ok_or(NoNumber));
                }
                _ => {}
            }
        }
    }

    /// The arguments may also hold a shader profile and a space.
    fn read_register(&mut self, arguments: &[&str]) {
        for argument in arguments {
            let [class, number @ ..] = argument.as_bytes() else { continue };
            if number.iter().all(u8::is_ascii_digit) {
                self.register = self.register.or(match class.to_ascii_lowercase() {
                    b'b' => Some(Register::B),
                    b't' => Some(Register::T),
                    b's' => Some(Register::S),
                    b'u' => Some(Register::U),
                    _ => None,
                });
            }
        }
    }
}

fn assigns(tokens: &[&str], key: &str) -> bool {
    tokens.array_windows().any(|[name, sign]| *sign == "=" && name.eq_ignore_ascii_case(key))
}

/// Skips to the comma or semicolon that ends a declarator.
fn skip_initializer<'t, 's>(mut rest: &'t [&'s str]) -> &'t [&'s str] {
    loop {
        rest = match rest {
            [] | ["," | ";", ..] => return rest,
            ["(" | "[" | "{", ..] => group(rest).1,
            [_, rest @ ..] => rest,
        };
    }
}

/// Skips from a function's parameters to the end of its body or prototype.
fn skip_function<'t, 's>(rest: &'t [&'s str]) -> &'t [&'s str] {
    let end = rest.iter().position(|&token| token == "{" || token == ";").unwrap_or(rest.len());
    group(&rest[end..]).1
}
