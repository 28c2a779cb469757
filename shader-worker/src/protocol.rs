//! The messages between a worker and its parent. Both sides compile this file.

use std::io::{self, Read, Write};

use crate::cross::Cross;
use crate::findings::NagaTask;
use crate::wgsl_task::WgslTask;
use crate::wire::{Reader, Writer};

/// The argument that makes the build script serve.
pub(crate) const SERVE: &str = "--serve-shaders";
/// What a worker writes first, once it is ready for requests.
pub(crate) const GREETING: &[u8] = b"ready to compile shaders\n";
/// The exit status of a worker that passed its memory limit.
pub(crate) const OUT_OF_MEMORY: i32 = 86;
/// Starts each frame, so that stray output from the C++ is not taken for a length.
const MAGIC: u32 = u32::from_le_bytes(*b"shw1");

/// One shader for glslang.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// HLSL, or else GLSL.
    pub hlsl: bool,
    /// The stage's usual file extension.
    pub stage: String,
    /// The target as settings spell it.
    pub target: String,
    /// The entry point's name.
    pub entry: String,
    /// Text that goes between `#version` and the rest.
    pub preamble: String,
    /// The source.
    pub text: String,
    /// Accept what has no binding or location, and leave it without one.
    pub allow_unbound: bool,
    /// Relaxed Vulkan rules.
    pub relaxed: bool,
    /// True 16-bit types in HLSL.
    pub hlsl_16bit_types: bool,
    /// The file's name in debug information, or empty for none.
    pub debug_name: String,
    /// Describe functions, scopes and variables too, with `NonSemantic.Shader.DebugInfo.100`.
    pub full_debug_info: bool,
}

/// One module for SPIRV-Tools, which always validates it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tools {
    /// The module, in the host's byte order.
    pub spirv: Vec<u8>,
    /// The target as settings spell it.
    pub target: String,
    /// Make glslang's HLSL output legal.
    pub legalize: bool,
    /// The optimisation level as settings spell it.
    pub optimize: String,
    /// Drop names and lines.
    pub strip: bool,
}

/// What an `#include` stands for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Header {
    /// Its name in messages.
    pub name: String,
    /// Its text.
    pub text: String,
}

/// From the parent to the worker.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// Preprocess, asking for each include. The output is text.
    Preprocess(Input),
    /// Compile a source that has no includes. The output is SPIR-V in the host's byte order.
    Compile(Input),
    /// Run SPIRV-Tools. The output is SPIR-V in the host's byte order.
    Tools(Tools),
    /// Run naga. The output is a `NagaReport`.
    Naga(NagaTask),
    /// The answer when the worker asks for an include.
    Header(Header),
    /// Run SPIRV-Cross. The output is a `Crossed`.
    Cross(Cross),
    /// Parse a stage's text as an OpenGL driver would. The log has its errors, and there is no output.
    CheckForOpenGl(Input),
    /// Compile WGSL, asking for each import. The output is a `WgslReport`.
    Wgsl(WgslTask),
}

/// How a request ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The output is good.
    Done,
    /// The log says what is wrong with the input.
    Rejected,
    /// The module uses something that SPIRV-Tools does not know yet.
    TooNew,
}

/// The end of a request.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    /// How it ended.
    pub status: Status,
    /// The compiler's messages.
    pub log: String,
    /// What the request asked for.
    pub output: Vec<u8>,
}

/// From the worker to the parent.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Message {
    /// The preprocessor met `#include "target"` with `depth` files open.
    Include {
        target: String,
        depth: u32,
    },
    Reply(Reply),
}

impl Request {
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        match self {
            Self::Preprocess(input) => input.encode(out.number(0)),
            Self::Compile(input) => input.encode(out.number(1)),
            Self::CheckForOpenGl(input) => input.encode(out.number(4)),
            Self::Cross(cross) => cross.encode(out.number(6)),
            Self::Tools(tools) => {
                out.number(2).bytes(&tools.spirv).bytes(&tools.target).flag(tools.legalize);
                out.bytes(&tools.optimize).flag(tools.strip);
            }
            Self::Header(header) => _ = out.number(3).bytes(&header.name).bytes(&header.text),
            Self::Naga(task) => task.encode(out.number(5)),
            Self::Wgsl(task) => task.encode(out.number(7)),
        }
        out.0
    }

    /// Reads what `encode` wrote.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut fields = Reader(bytes);
        Some(match fields.number()? {
            0 => Self::Preprocess(Input::decode(&mut fields)?),
            1 => Self::Compile(Input::decode(&mut fields)?),
            2 => Self::Tools(Tools {
                spirv: fields.bytes()?.to_vec(),
                target: fields.text()?,
                legalize: fields.flag()?,
                optimize: fields.text()?,
                strip: fields.flag()?,
            }),
            3 => Self::Header(Header { name: fields.text()?, text: fields.text()? }),
            4 => Self::CheckForOpenGl(Input::decode(&mut fields)?),
            5 => Self::Naga(NagaTask::decode(&mut fields)?),
            6 => Self::Cross(Cross::decode(&mut fields)?),
            7 => Self::Wgsl(WgslTask::decode(&mut fields)?),
            _ => return None,
        })
    }
}

impl Input {
    fn encode(&self, out: &mut Writer) {
        out.flag(self.hlsl).bytes(&self.stage).bytes(&self.target).bytes(&self.entry);
        out.bytes(&self.preamble).bytes(&self.text).flag(self.allow_unbound).flag(self.relaxed);
        out.flag(self.hlsl_16bit_types).bytes(&self.debug_name).flag(self.full_debug_info);
    }

    fn decode(fields: &mut Reader) -> Option<Self> {
        Some(Self {
            hlsl: fields.flag()?,
            stage: fields.text()?,
            target: fields.text()?,
            entry: fields.text()?,
            preamble: fields.text()?,
            text: fields.text()?,
            allow_unbound: fields.flag()?,
            relaxed: fields.flag()?,
            hlsl_16bit_types: fields.flag()?,
            debug_name: fields.text()?,
            full_debug_info: fields.flag()?,
        })
    }
}

impl Message {
    #[allow(dead_code, reason = "only the worker's side uses it")]
    pub(crate) fn encode(&self) -> Vec<u8> {
        let mut out = Writer::default();
        match self {
            Self::Include { target, depth } => out.number(0).bytes(target).number(*depth),
            Self::Reply(reply) => {
                out.number(1).number(reply.status as u32).bytes(&reply.log).bytes(&reply.output)
            }
        };
        out.0
    }

    pub(crate) fn decode(bytes: &[u8]) -> Option<Self> {
        const STATUSES: [Status; 3] = [Status::Done, Status::Rejected, Status::TooNew];
        let mut fields = Reader(bytes);
        Some(match fields.number()? {
            0 => Self::Include { target: fields.text()?, depth: fields.number()? },
            1 => Self::Reply(Reply {
                status: *STATUSES.get(fields.number()? as usize)?,
                log: fields.text()?,
                output: fields.bytes()?.to_vec(),
            }),
            _ => return None,
        })
    }
}

impl Reply {
    /// Reads a worker's output up to the first reply, passing each include to `include`.
    pub fn receive(
        from: &mut dyn Read,
        include: &mut dyn FnMut(&str, u32) -> io::Result<()>,
    ) -> io::Result<Self> {
        loop {
            match Message::decode(&read_frame(from)?).ok_or(io::ErrorKind::InvalidData)? {
                Message::Include { target, depth } => include(&target, depth)?,
                Message::Reply(reply) => return Ok(reply),
            }
        }
    }
}

pub(crate) fn write_frame(to: &mut dyn Write, message: &[u8]) -> io::Result<()> {
    let mut frame = Writer::default();
    frame.number(MAGIC).bytes(message);
    to.write_all(&frame.0)?;
    to.flush()
}

pub(crate) fn read_frame(from: &mut dyn Read) -> io::Result<Vec<u8>> {
    let mut header = [0; 8];
    from.read_exact(&mut header)?;
    let mut fields = Reader(&header);
    let (Some(MAGIC), Some(length)) = (fields.number(), fields.number()) else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    // Grows with what arrives, so that a damaged length allocates little.
    let mut message = Vec::with_capacity((length as usize).min(1 << 20));
    from.take(length.into()).read_to_end(&mut message)?;
    if message.len() == length as usize {
        Ok(message)
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conversation() -> (Vec<u8>, Reply) {
        let reply = Reply { status: Status::TooNew, log: "é".into(), output: vec![1, 2, 3] };
        let mut stream = Vec::new();
        for message in
            [Message::Include { target: "a".into(), depth: 2 }, Message::Reply(reply.clone())]
        {
            write_frame(&mut stream, &message.encode()).unwrap();
        }
        (stream, reply)
    }

    #[test]
    fn messages_survive_the_trip() {
        let input = Input { hlsl: true, text: "x".into(), relaxed: true, ..Input::default() };
        let tools = Tools { spirv: vec![7; 8], strip: true, ..Tools::default() };
        for request in
            [Request::Compile(input), Request::Tools(tools), Request::Header(Header::default())]
        {
            assert_eq!(Request::decode(&request.encode()), Some(request));
        }
        let (stream, reply) = conversation();
        let mut asked = Vec::new();
        let mut include = |target: &str, depth| {
            asked.push((target.to_owned(), depth));
            Ok(())
        };
        assert_eq!(Reply::receive(&mut &stream[..], &mut include).unwrap(), reply);
        assert_eq!(asked, [("a".to_owned(), 2)]);
    }

    #[test]
    fn damaged_streams_are_errors_or_replies() {
        let (stream, _) = conversation();
        for length in 0..stream.len() {
            assert!(Reply::receive(&mut &stream[..length], &mut |_, _| Ok(())).is_err());
        }
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let mut damaged = stream.clone();
            damaged[random.usize(..stream.len())] = random.u8(..);
            if let Ok(reply) = Reply::receive(&mut &damaged[..], &mut |_, _| Ok(())) {
                assert!(reply.log.len() + reply.output.len() < stream.len());
            }
        }
    }
}
