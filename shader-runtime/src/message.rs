//! Panics with names in them, for checks that run at compile time, where nothing can be formatted.

/// Panics with all of `parts`, or as many as fit.
#[track_caller]
pub(crate) const fn fail(parts: &[&str]) -> ! {
    let mut buffer = [0; 512];
    let (mut used, mut index) = (0, 0);
    while index < parts.len() && used + parts[index].len() <= buffer.len() {
        let part = parts[index].as_bytes();
        buffer.split_at_mut(used).1.split_at_mut(part.len()).0.copy_from_slice(part);
        used += part.len();
        index += 1;
    }
    match str::from_utf8(buffer.split_at(used).0) {
        Ok(message) => panic!("{}", message),
        Err(_) => unreachable!(),
    }
}
