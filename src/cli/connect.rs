//! The arguments for choosing a provider.

use clap::Args;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};

use crate::config::provider::catalog;

#[derive(Args)]
pub struct ConnectArgs {
    /// The provider; without one, list those that this machine has
    #[arg(value_parser = PossibleValuesParser::new(catalog::names()), ignore_case = true)]
    pub name: Option<String>,
    /// The model to ask for, by the provider's name for it
    #[arg(long, value_name = "M", value_parser = NonEmptyStringValueParser::new())]
    pub model: Option<String>,
    /// Save the choice for all your repositories
    #[arg(long)]
    pub global: bool,
}
