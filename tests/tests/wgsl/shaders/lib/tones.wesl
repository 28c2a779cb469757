struct Tone { level: f32 }
fn scale() -> f32 { return 10; }
fn bright(tone: Tone) -> Tone { return Tone(max(tone.level, 1) * scale()); }
