//! The command line, driven through its binary. One test binary keeps builds short.

#![cfg(target_os = "linux")]

mod areas;
mod bench;
mod best;
mod capture;
mod clips;
mod ending;
mod engines;
mod faults;
mod files;
mod folders;
mod formats;
mod gallery;
mod gate;
mod help;
mod images;
mod live;
mod models;
mod motion;
mod raw;
mod report;
mod runtime;
mod shared;
mod sort;
mod support;
mod video;
