//! The questions that a whole map answers, and the changes that keep its indexes right.
//!
//! The files beside this folder say what each part of a map is. These hold the methods that need the map around it.

mod lines;
mod links;
mod polyobjects;
mod sky_rooms;
mod slabs;
mod slopes;
mod things;
