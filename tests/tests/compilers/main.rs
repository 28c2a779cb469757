//! HLSL, installed compilers, optimisation, debug information and header constants, end to end.

mod constants;
mod corpus;
mod dxc;
mod hlsl;
mod installed;
mod optimize;
mod slang;
mod support;
