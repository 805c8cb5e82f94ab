//! Each other file in this folder is a whole program, which `rustc` builds alone and which needs nothing here.
//!
//! This library only lets `tests/tiny` and `examples/486` call their functions.

#![cfg_attr(target_os = "none", no_std)]
#![allow(dead_code, reason = "a library does not run the programs' `main`")]

pub mod integer;

#[cfg(not(target_os = "none"))]
pub mod grid;
#[cfg(not(target_os = "none"))]
pub mod octree;
#[cfg(not(target_os = "none"))]
pub mod portals;
#[cfg(not(target_os = "none"))]
pub mod triangles;
