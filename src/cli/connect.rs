//! `git pith connect`: chooses a provider, and saves the choice in git config once it has answered.
//!
//! `git pith install --ask` ends with the same offer.

use std::fmt;
use std::io::{self, IsTerminal};
use std::time::Instant;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};

use super::questions;
use crate::console::spinner::Spinner;
use crate::console::{self, Outcome};
use crate::git::config::{self, GitConfig};
use crate::git::program::Git;
use crate::git::repo::Repo;
use crate::provider::asking::{self, ProbeAnswer};
use crate::provider::settings::catalog::{self, COMMAND, OFFLINE, PROGRAMS, SERVICES};
use crate::provider::settings::{
    Backend, MODEL, MODEL_KEY, PROVIDER, PROVIDER_KEY, Service, Settings, Sources,
};
use crate::provider::{self, Provider, is_installed};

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

const NONE_FOUND: &str = "Found no agent's program on PATH, and no key in the environment.";

pub fn run(args: &ConnectArgs) -> Result<Outcome> {
    let repo = Repo::find()?;
    let store = Store::open(args.global)?;
    if args.name.is_none() && !io::stdin().is_terminal() {
        list(&store)?;
        return Ok(Outcome::Fine);
    }
    ensure!(
        args.global || repo.is_some(),
        "not a git repository; run this inside one, or pass --global to connect all of them"
    );
    let (name, model) = match &args.name {
        Some(name) => (name.to_ascii_lowercase(), args.model.clone()),
        None => match pick(&store, args.model.clone())? {
            Some(choice) => choice,
            None => return Ok(Outcome::Wrong),
        },
    };
    if name == OFFLINE {
        ensure!(
            model.is_none(),
            "`offline` uses no model; leave out --model"
        );
        store.save(OFFLINE, None)?;
        console::line(&format!(
            "Drafts are made offline {}, and nothing leaves this machine.",
            store.reach()
        ))?;
    } else {
        let model = model.or_else(|| store.model_for(&name));
        let sources = Sources::of(&store.config);
        let settings = sources.settings_for(&name, model.clone().or_else(|| MODEL.get()))?;
        let root = repo.as_ref().and_then(|repo| repo.work_tree.as_deref());
        let mut provider = provider::open(&settings.backend, root)?;
        // At a commit the variable outranks the saved model, and may name one that runs elsewhere.
        let in_use = sources
            .settings_for(&name, MODEL.get().or_else(|| model.clone()))?
            .backend;
        disclose(&*provider::open(&in_use, root)?, &in_use)?;
        try_out(&mut *provider, &settings)?;
        store.save(&name, model.as_deref())?;
        let flag = if args.global { " --global" } else { "" };
        console::line(&format!(
            "Connected {name} {}. `git pith connect offline{flag}` turns it off.",
            store.reach()
        ))?;
    }
    warn_of_overrides(&name, args)?;
    Ok(Outcome::Fine)
}

fn list(store: &Store) -> Result<()> {
    let found = found_providers(&store.config);
    if found.is_empty() {
        console::line(NONE_FOUND)?;
    } else {
        console::line("Found:")?;
        for provider in found {
            console::line(&format!("  {provider}"))?;
        }
    }
    console::line(&format!("Now in use: {}.", store.provider_in_use()))?;
    console::line(
        "`git pith connect NAME` chooses a provider; `git pith connect -h` has every name.",
    )?;
    Ok(())
}

/// The provider's name and model; `None` if the user picks none.
fn pick(store: &Store, model: Option<String>) -> Result<Option<(String, Option<String>)>> {
    let mut found = found_providers(&store.config);
    if found.is_empty() {
        questions::explain(NONE_FOUND);
        found = local_servers();
    }
    found.push(offline_choice());
    console::note(&format!("Now in use: {}.", store.provider_in_use()));
    let rows = found.iter().map(ToString::to_string).collect();
    let Some(name) = questions::pick("Provider:", rows, false)? else {
        return Ok(None);
    };
    model_for_choice(store, name, model)
}

/// Asks for the model where the provider has no default one; `None` if the user backs out.
fn model_for_choice(
    store: &Store,
    name: String,
    model: Option<String>,
) -> Result<Option<(String, Option<String>)>> {
    let service = catalog::SERVICES
        .iter()
        .find(|service| service.name == name);
    let has_model = model.is_some() || store.model_for(&name).is_some();
    match service {
        Some(service) if service.default_model.is_none() && !has_model => {
            let question = match &service.local {
                Some(server) => format!("Model (`{}` lists them):", server.list_models_command),
                None => "Model:".into(),
            };
            let typed = questions::edit_line(&question, "")?;
            match typed {
                None => Ok(None),
                Some(model) if model.is_empty() => Ok(Some((name, None))),
                model => Ok(Some((name, model))),
            }
        }
        _ => Ok(Some((name, model))),
    }
}

/// Says what later commits will send, and where.
fn disclose(provider: &dyn Provider, backend: &Backend) -> Result<()> {
    let lines = [
        "Each draft will send the staged diff, the files' names, a few earlier subjects, the branch's name,".into(),
        "the task's title, and your hint or an agent's notes. Private keys, .env files and other secrets".into(),
        "that git-pith recognises stay here; `git pith suggest --show-prompt` shows what would leave.".into(),
        format!("They go to {}.", provider.destination()),
    ];
    for line in lines {
        console::line(&line)?;
    }
    if let Backend::Program { program, .. } = backend {
        console::line(&match program.tools_left_on {
            Some(tools) => format!(
                "It runs in an empty folder, but not all of its tools can be switched off: it keeps {tools}."
            ),
            None => "It runs in an empty folder, with its tools off.".into(),
        })?;
    }
    Ok(())
}

fn try_out(provider: &mut dyn Provider, settings: &Settings) -> Result<()> {
    console::line("")?;
    console::line(&format!(
        "Testing {}, with a question that holds nothing from the repository.",
        provider.describe()
    ))?;
    let start = Instant::now();
    let spinner = Spinner::start(settings);
    let answer = asking::probe(provider, settings);
    drop(spinner);
    let cause = match answer {
        Ok(ProbeAnswer::Subject(subject)) => {
            let seconds = start.elapsed().as_secs_f32();
            return Ok(console::line(&format!(
                "It answered in {seconds:.1} s: {subject}"
            ))?);
        }
        Ok(ProbeAnswer::Other(words)) => {
            format!(
                "its answer is no subject ({words}); fix what it says, or try another model with --model"
            )
        }
        Err(failure) => failure.cause,
    };
    anyhow::bail!(
        "{} is not connected, and nothing was saved: {cause}",
        settings.name
    )
}

/// A setting that outranks the saved one would otherwise make `connect` seem to do nothing.
fn warn_of_overrides(name: &str, args: &ConnectArgs) -> Result<()> {
    let in_use = Store::open(args.global)?.provider_in_use();
    if in_use != name {
        let remedy = match PROVIDER.get() {
            Some(_) => format!("unset {}", PROVIDER.name()),
            None => "run `git config --unset pith.provider`".into(),
        };
        console::warn(&format!(
            "the provider here is still {in_use}; to change that, {remedy}"
        ));
    }
    if args.model.is_some() && MODEL.get().is_some() {
        console::warn(&format!(
            "{} outranks the saved model; unset it",
            MODEL.name()
        ));
    }
    Ok(())
}

pub struct Found {
    pub name: &'static str,
    /// Why it is listed.
    sign: String,
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:<10}  {}", self.name, self.sign)
    }
}

/// The providers that this machine seems to have. No program is run and no port is tried.
fn found_providers(config: &GitConfig) -> Vec<Found> {
    let mut found = Vec::new();
    let mut add = |name, sign| found.push(Found { name, sign });
    for program in PROGRAMS {
        if is_installed(program.name) {
            add(program.name, format!("`{}` is on PATH", program.name));
        }
    }
    for service in SERVICES {
        if let Some(sign) = sign_of(service) {
            add(service.name, sign);
        }
    }
    if config
        .get("pith.command")
        .is_some_and(|command| !command.is_empty())
    {
        add(COMMAND, "git config `pith.command` is set".into());
    }
    found
}

/// A server may run in a container or from an app, with no program on `PATH`.
fn local_servers() -> Vec<Found> {
    let servers = SERVICES.iter().filter(|service| service.local.is_some());
    let unseen = |service: &Service| Found {
        name: service.name,
        sign: "if its server is running".into(),
    };
    servers.map(unseen).collect()
}

fn offline_choice() -> Found {
    Found {
        name: OFFLINE,
        sign: "no model; nothing leaves this machine".into(),
    }
}

fn sign_of(service: &Service) -> Option<String> {
    if let Some(server) = &service.local
        && is_installed(server.program)
    {
        return Some(format!("`{}` is on PATH", server.program));
    }
    let variable = service.key_variable?;
    variable
        .get()
        .map(|_| format!("{} is set", variable.name()))
}

/// It asks only where this machine seems to have a model and none is in use.
pub fn offer_a_model(is_global: bool) -> Result<()> {
    let store = Store::open(is_global)?;
    let found = found_providers(&store.config);
    if found.is_empty() || store.provider_in_use() != OFFLINE {
        return Ok(());
    }
    questions::explain(
        "A model can draft your subjects. It is then sent your staged changes. Found:",
    );
    for provider in &found {
        console::note(&format!("  {provider}"));
    }
    let question = match &found[..] {
        [only] => format!("Connect {}?", only.name),
        _ => "Connect one of them?".to_owned(),
    };
    if !questions::yes_or_no(&question, false)? {
        return Ok(());
    }
    let mut args = ConnectArgs {
        name: None,
        model: None,
        global: is_global,
    };
    if let [only] = &found[..] {
        let Some((name, model)) = model_for_choice(&store, only.name.to_owned(), None)? else {
            return Ok(());
        };
        (args.name, args.model) = (Some(name), model);
    }
    crate::cli::connect::run(&args).map(drop)
}

/// The chosen provider and its model, as git config holds them.
pub struct Store {
    /// All the config that applies here.
    pub config: GitConfig,
    is_global: bool,
}

impl Store {
    pub fn open(is_global: bool) -> Result<Self> {
        let config = config::from_program(&Git::default())?;
        Ok(Self { config, is_global })
    }

    /// Where a saved choice holds.
    pub fn reach(&self) -> &'static str {
        if self.is_global {
            "in all your repositories"
        } else {
            "in this repository"
        }
    }

    pub fn provider_in_use(&self) -> String {
        let stored = self
            .config
            .get(PROVIDER_KEY)
            .filter(|name| !name.is_empty());
        let name = PROVIDER
            .get()
            .unwrap_or_else(|| stored.unwrap_or(OFFLINE).to_owned());
        name.to_ascii_lowercase()
    }

    /// The stored model, unless it was chosen for another provider, which has other names for its models.
    pub fn model_for(&self, provider: &str) -> Option<String> {
        match self.get(PROVIDER_KEY) {
            Some(earlier)
                if ![provider, OFFLINE].contains(&earlier.to_ascii_lowercase().as_str()) =>
            {
                None
            }
            _ => self.get(MODEL_KEY),
        }
    }

    pub fn save(&self, provider: &str, model: Option<&str>) -> Result<()> {
        let git = Git::default();
        let scope = if self.is_global {
            "--global"
        } else {
            "--local"
        };
        let set = |key, value| config::change(&git, &[scope, "--replace-all", key, value]);
        match model {
            Some(model) => set(MODEL_KEY, model)?,
            None => {
                config::change(&git, &[scope, "--unset-all", MODEL_KEY])?;
                // A model that is set for all repositories would show through, unless an empty one hides it.
                if provider != OFFLINE && Self::open(self.is_global)?.get(MODEL_KEY).is_some() {
                    set(MODEL_KEY, "")?;
                }
            }
        }
        set(PROVIDER_KEY, provider)
    }

    /// A value as it stands where the choice will be saved. An empty one counts as unset.
    fn get(&self, key: &str) -> Option<String> {
        let value = if self.is_global {
            Git::default()
                .text(["config", "--global", "--get", key])
                .ok()
        } else {
            self.config.get(key).map(str::to_owned)
        };
        value.filter(|value| !value.is_empty())
    }
}
