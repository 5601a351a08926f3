//! Compiles and runs XML-VM programs. A [`Job`] is all that it takes:
//!
//! ```
//! let xml = r##"<XMLVM><START/>
//!     <INPUT name="x" type="double" to="r0"/><SQRT source="r0"/>
//!     <SHOW text="done"/><OUTPUT name="root" from="r0"/><QUIT/>
//! </XMLVM>"##;
//! let job = xvm::Job::from_xml(xml)?.timeout(std::time::Duration::from_secs(5)).max_memory(1 << 20);
//! let results = job.input("x", 6.25).run()?;
//! assert_eq!(results.text, "done\n");
//! assert_eq!(results.outputs["root"].values, [xvm::Value::double(2.5)]);
//! # Ok::<(), xvm::Error>(())
//! ```
//!
//! The cargo features `jit`, `cluster` and `serve` are on by default. A library's user needs at most `jit`.

pub use error::{Error, Place};
pub use job::{Job, Number};
pub use results::{Results, Table};
pub use xvm_bytecode::{Tag, Value};

mod allocator;
mod destination;
mod engine;
mod error;
mod execution;
mod job;
mod observe;
mod present;
mod profile;
mod progress;
mod results;
mod signals;
mod stdout;
mod timeline;
mod watchdog;

// What the two commands are made of, and no part of the library's interface.
#[doc(hidden)]
pub mod classad;
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub mod cluster;
#[doc(hidden)]
pub mod debug;
#[doc(hidden)]
pub mod disasm;
#[doc(hidden)]
pub mod inspect;
#[doc(hidden)]
pub mod load;
#[doc(hidden)]
pub mod replace;
#[doc(hidden)]
pub mod resume;
#[doc(hidden)]
pub mod run;
#[cfg(feature = "serve")]
#[doc(hidden)]
pub mod serve;
#[doc(hidden)]
pub mod status;
#[doc(hidden)]
pub mod usage;
