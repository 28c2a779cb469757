#![no_main]

use shader_worker::{Reply, Request};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    _ = Request::decode(bytes);
    if let Ok(reply) = Reply::receive(&mut { bytes }, &mut |_, _| Ok(())) {
        assert!(reply.log.len() + reply.output.len() < bytes.len());
    }
});
