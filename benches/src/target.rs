//! A figure that a measurement must reach.

use std::fmt;

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

impl Target {
    pub fn verdict(self, figure: f64) -> &'static str {
        match self {
            // A difference of two readings came out below zero.
            _ if figure <= 0.0 => "NOISE",
            Target::AtMost(most) if figure <= most => "met",
            Target::AtLeast(least) if figure >= least => "met",
            _ => "MISSED",
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Target::AtMost(most) => write!(f, "≤ {most}"),
            Target::AtLeast(least) => write!(f, "≥ {least}"),
        }
    }
}
