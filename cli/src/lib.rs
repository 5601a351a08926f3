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
//! To run a program many times, load it into an [`Engine`] as a [`Program`], and make jobs of that.
//!
//! The cargo features `cli`, `cluster`, `jit` and `serve` are on by default. A library's user needs
//! at most `jit` and `cluster`.

#[doc(inline)]
pub use xvm_api::*;

#[cfg(feature = "cli")]
mod allocator;
#[cfg(feature = "cli")]
mod destination;
#[cfg(feature = "cli")]
mod engine;
#[cfg(feature = "cli")]
mod execution;
#[cfg(feature = "cli")]
mod job_arguments;
#[cfg(feature = "cli")]
mod observe;
#[cfg(feature = "cli")]
mod present;
#[cfg(feature = "cli")]
mod profile;
#[cfg(feature = "cli")]
mod progress;
#[cfg(feature = "cli")]
mod signals;
#[cfg(feature = "cli")]
mod stdout;
#[cfg(feature = "cli")]
mod timeline;
#[cfg(feature = "cli")]
mod watchdog;

// The two commands, which are no part of the library's interface.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod classad;
#[cfg(all(feature = "cli", feature = "cluster"))]
#[doc(hidden)]
pub mod cluster;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod commands;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod debug;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod disasm;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod inspect;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod load;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod replace;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod resume;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod run;
#[cfg(feature = "serve")]
#[doc(hidden)]
pub mod serve;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod status;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod usage;
