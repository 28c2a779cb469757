//! Finds the structs and blocks that a text declares, in any branch of its conditionals.

use super::lexer;

pub(crate) fn declared_structs(text: &str) -> Vec<String> {
    let tokens = lexer::code(text);
    let tokens = lexer::texts(&tokens);
    let name_in = |statement: &[&'_ str]| {
        let [head @ .., "{"] = statement else { return None };
        let keyword =
            head.iter().position(|it| ["struct", "class", "cbuffer", "tbuffer"].contains(it));
        let name = match keyword {
            Some(at) => head.get(at + 1),
            None => head.last().filter(|_| head.contains(&"uniform") || head.contains(&"buffer")),
        };
        name.filter(|name| lexer::is_name(name)).map(|name| name.to_string())
    };
    tokens.split_inclusive(|token| matches!(*token, ";" | "{" | "}")).filter_map(name_in).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn structs_and_blocks_are_found_and_functions_are_not() {
        let text = "struct A { int a; }; layout(set = 0) buffer readonly B { A a; } b; // struct No {
            cbuffer C : register(b0) { float c; } struct D : A {}; void f(uniform int x) { if (x) {} }";
        assert_eq!(super::declared_structs(text), ["A", "B", "C", "D"]);
    }
}
