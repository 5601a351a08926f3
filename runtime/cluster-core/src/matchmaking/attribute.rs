//! The attributes that matchmaking gives a meaning to.

use xvm_classad::{Ad, Expr, Name, parse_definition};

pub const NAME: &str = "Name";
pub const SITE: &str = "Site";
pub const OWNER: &str = "Owner";
pub const ORGANIZATION: &str = "Organization";
/// A node's policy.
pub const REQUIREMENTS: &str = "Requirements";
pub const RELIABILITY: &str = "Reliability";
pub const RESOURCE_RANK: &str = "ResourceRank";

/// The site and the organisation of those that name none.
pub const DEFAULT: &str = "default";

/// Parses an expression that a user has typed, and refuses a call that could never work.
pub fn parse_checked(text: &str) -> Result<Expr, String> {
    let expr = xvm_classad::parse(text).map_err(|error| error.to_string())?;
    expr.bad_call().map_or(Ok(expr), Err)
}

/// Parses a `Name = expression` with which a node or a job describes itself.
pub fn parse_declared(text: &str) -> Result<(Name, Expr), String> {
    let (name, expr) = parse_definition(text).map_err(|error| error.to_string())?;
    let is_among = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(name.as_str()));
    if let Some(mistake) = expr.bad_call() {
        Err(mistake)
    } else if is_among(&[RELIABILITY, RESOURCE_RANK]) {
        Err(format!("{name} is worked out by the hub"))
    } else if is_among(&[NAME, REQUIREMENTS]) {
        Err(format!("{name} is reserved; a worker has --name and --requires"))
    } else if is_among(&[SITE, OWNER, ORGANIZATION]) && !matches!(expr, Expr::String(_)) {
        Err(format!("{name} is a string in double quotes"))
    } else {
        Ok((name, expr))
    }
}

/// An ad's [`SITE`] or [`ORGANIZATION`].
pub fn group<'a>(ad: &'a Ad, attribute: &str) -> &'a str {
    match ad.get(&attribute.into()) {
        Some(Expr::String(text)) => text,
        _ => DEFAULT,
    }
}
