//! Mazes in programs and memory dumps.

mod code;
mod findings;
mod image;
mod upx;
