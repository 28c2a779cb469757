fn scale() -> f32 { return 5; }
fn area(side: f32) -> f32 { return side * side * scale(); }
