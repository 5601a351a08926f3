//! The options with which a worker and a job describe themselves.

use crate::status::say;
use clap::Args;
use std::path::PathBuf;
use std::time::Duration;
use xvm_classad::{Ad, Expr, Name};
use xvm_cluster::advertising::Profile;
use xvm_cluster::matchmaking::attribute::{self, ORGANIZATION, OWNER, SITE};

#[derive(Args)]
#[command(next_help_heading = "Matchmaking")]
pub struct NodeOptions {
    #[command(flatten)]
    declared: Declared,
    /// Where the node is [default: the name of its site hub, or `default`]
    #[arg(long, value_name = "NAME")]
    site: Option<String>,
    /// Accept only the jobs for which this ClassAd expression is true
    #[arg(long, value_name = "EXPR", value_parser = xvm_cluster::matchmaking::attribute::parse_checked, allow_hyphen_values = true)]
    requires: Option<Expr>,
    /// Run each executable in this folder, and advertise the `Name = expr` lines that it prints
    #[arg(long, value_name = "DIR")]
    probes: Option<PathBuf>,
    /// The pause between two runs of a probe
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = parse_period)]
    probe_every: Duration,
}

impl NodeOptions {
    pub fn profile(&self) -> Profile {
        let mut attributes = self.declared.ad();
        attributes.extend(self.site.as_deref().map(|site| (SITE, site.into())));
        let probes = self.probes.clone().map(|folder| (folder, self.probe_every));
        Profile { attributes, requires: self.requires.clone(), probes }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Matchmaking, on a cluster")]
pub struct JobAttributes {
    #[command(flatten)]
    declared: Declared,
    /// Whose job this is [default: the user's login name]
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
}

impl JobAttributes {
    pub fn ad(&self) -> Ad {
        let mut ad = self.declared.ad();
        ad.extend(self.owner.as_deref().map(|owner| (OWNER, owner.into())));
        ad
    }
}

#[derive(Args)]
struct Declared {
    /// One more ClassAd attribute, such as Gpus=2 or 'Room="B12"'
    #[arg(long, value_name = "KEY=EXPR", value_parser = parse_attribute)]
    attr: Vec<(Name, Expr)>,
    /// The organisation that this belongs to
    #[arg(long, alias = "organisation", value_name = "NAME", env = "XVM_ORGANIZATION")]
    #[arg(default_value = attribute::DEFAULT)]
    organization: String,
}

impl Declared {
    fn ad(&self) -> Ad {
        let organization = (ORGANIZATION.into(), Expr::from(&*self.organization));
        Ad::from_iter([organization].into_iter().chain(self.attr.iter().cloned()))
    }
}

/// A shell strips the quotes from `Room="B12"`, and what is left names an undefined attribute.
fn parse_attribute(text: &str) -> Result<(Name, Expr), String> {
    let advice = r#"text needs two kinds of quotes in a shell, as in --attr 'Room="B12"'"#;
    let (name, expr) = attribute::parse_declared(text).map_err(|why| format!("{why}; {advice}"))?;
    if let Expr::Attribute(None, _) = expr {
        say(format_args!("warning: {name} stands for the attribute MY.{expr}; {advice}"));
    }
    Ok((name, expr))
}

fn parse_period(text: &str) -> Result<Duration, &'static str> {
    let period = humantime::parse_duration(text).ok().filter(|time| time.as_millis() >= 100);
    period.ok_or("expected a time of at least 100ms")
}
