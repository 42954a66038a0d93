//! The conditions under which submissions run: their limits, their environment, and the sandbox around them.

mod bubblewrap;
mod interpreters;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::submission::{EntryPoint, Kind, Submission};
use interpreters::{Interpreters, find_program};

/// In a `--wrap` command, this stands for the scratch folder.
const SCRATCH_PLACEHOLDER: &str = "{dir}";
const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most resident memory of all a program's processes together.
    pub memory_bytes: u64,
    /// The time that a program has to start, which is not charged to its first move.
    pub start_time: Duration,
}

/// The sandbox that the user asks for.
pub enum Isolation {
    /// Bubblewrap, if it is installed and works. It hides these folders, even where they lie in one that it shows.
    Bubblewrap {
        hidden: Vec<PathBuf>,
    },
    /// A command that is put before the program's own.
    Command(String),
    None,
}

#[derive(Debug, thiserror::Error)]
pub enum SandboxError {
    #[error("the sandbox's command is empty, or a quote in it is open")]
    Unreadable,
    #[error("the sandbox does not run even `true`: {0}")]
    Broken(String),
}

pub struct Sandbox {
    pub limits: Limits,
    /// Why there is no sandbox, if bubblewrap was asked for and cannot be used.
    pub missing: Option<String>,
    /// Once this is set, every wait for a program ends at once.
    pub stop: Arc<AtomicBool>,
    /// The command before the program's own, with [`SCRATCH_PLACEHOLDER`] in it.
    wrapper: Vec<OsString>,
    /// Whether the wrapper is the user's. It may have interpreters of its own, and may read a program's input early.
    pub(crate) has_users_wrapper: bool,
    interpreters: Interpreters,
}

/// All that it takes to start one process.
pub(crate) struct Launch {
    /// A folder that does not exist yet.
    pub scratch: PathBuf,
    pub command: Vec<OsString>,
    pub environment: Vec<(&'static str, OsString)>,
}

impl Sandbox {
    /// Finds the interpreters, and tries the sandbox once.
    pub fn new(isolation: Isolation, limits: Limits) -> Result<Self, SandboxError> {
        let (interpreters, has_users_wrapper) = (Interpreters::find(), matches!(isolation, Isolation::Command(_)));
        let mut sandbox =
            Self { limits, missing: None, stop: Arc::default(), wrapper: Vec::new(), has_users_wrapper, interpreters };
        match isolation {
            Isolation::None => {}
            Isolation::Command(command) => {
                let words = shlex::split(&command).unwrap_or_default();
                let (program, arguments) = words.split_first().ok_or(SandboxError::Unreadable)?;
                let program =
                    find_program(program).ok_or_else(|| SandboxError::Broken(format!("{program} is not found")))?;
                sandbox.wrapper = [program.into()].into_iter().chain(arguments.iter().map(OsString::from)).collect();
                sandbox.try_wrapper().map_err(SandboxError::Broken)?;
            }
            Isolation::Bubblewrap { hidden } => match find_program("bwrap") {
                None => sandbox.missing = Some("bubblewrap is not installed".into()),
                Some(program) => {
                    sandbox.wrapper = bubblewrap::command(program, sandbox.interpreters.files(), &hidden);
                    if let Err(cause) = sandbox.try_wrapper() {
                        (sandbox.wrapper, sandbox.missing) =
                            (Vec::new(), Some(format!("bubblewrap does not work here ({cause})")));
                    }
                }
            },
        }
        Ok(sandbox)
    }

    fn try_wrapper(&self) -> Result<(), String> {
        let Launch { scratch, command, environment } = self.wrapped(vec!["true".into()]);
        crate::log::private_folder(&scratch).map_err(|error| format!("{}: {error}", scratch.display()))?;
        let mut trial = std::process::Command::new(&command[0]);
        let output = trial.args(&command[1..]).env_clear().envs(environment).current_dir(&scratch).output();
        // The folder is in the system's temporary one, so no harm is done if it stays.
        let _ = std::fs::remove_dir_all(scratch);
        match output.map_err(|error| error.to_string())? {
            output if output.status.success() => Ok(()),
            output => {
                Err(crate::readable(&output.stderr).lines().last().map_or(output.status.to_string(), String::from))
            }
        }
    }

    /// Fails if a submission's interpreter is not installed, which is no fault of its author.
    pub fn require_interpreter(&self, submission: &Submission) -> Result<(), String> {
        submission.entry_point.iter().try_for_each(|entry| self.launch(entry).map(drop))
    }

    /// How to start a submission. It fails if the submission's interpreter is not installed.
    pub(crate) fn launch(&self, EntryPoint { kind, file }: &EntryPoint) -> Result<Launch, String> {
        let interpreter = |found: Option<&Path>, name: &str| match found {
            _ if self.has_users_wrapper => Ok(OsString::from(name)),
            Some(path) => Ok(path.into()),
            None => Err(format!("{name} is not installed")),
        };
        let file = Path::new(".").join(file).into_os_string();
        Ok(self.wrapped(match kind {
            Kind::Python => {
                let python = interpreter(self.interpreters.python(), "python3")?;
                vec![python, "-c".into(), include_str!("../../scripts/harness.py").into(), file]
            }
            Kind::JavaScript => {
                let (node, harness) =
                    (interpreter(self.interpreters.node(), "node")?, include_str!("../../scripts/harness.mjs"));
                vec![node, "--input-type=module".into(), "-e".into(), harness.into(), file]
            }
            Kind::JsonLines | Kind::Gomocup => vec![file],
        }))
    }

    fn wrapped(&self, command: Vec<OsString>) -> Launch {
        let scratch = std::env::temp_dir().join(format!("oxo-bot-{:016x}", rand::random::<u64>()));
        let fill_in = |word: &OsString| match word.to_str() {
            Some(word) => word.replace(SCRATCH_PLACEHOLDER, &scratch.to_string_lossy()).into(),
            None => word.clone(),
        };
        let command = self.wrapper.iter().map(fill_in).chain(command).collect();
        let path = std::env::join_paths(self.interpreters.folders().chain(SYSTEM_PATH.map(Path::new)));
        let mut environment = vec![
            ("PATH", path.unwrap_or_else(|_| SYSTEM_PATH.join(":").into())),
            ("HOME", scratch.clone().into()),
            ("TMPDIR", scratch.clone().into()),
            ("LANG", "C.UTF-8".into()),
            // A script that forgets to flush its answer still works, and sets have the same order in every run.
            ("PYTHONUNBUFFERED", "1".into()),
            ("PYTHONHASHSEED", "0".into()),
            ("PYTHONUTF8", "1".into()),
        ];
        environment.extend(self.interpreters.user_packages().map(|folder| ("PYTHONPATH", folder.into())));
        Launch { scratch, command, environment }
    }
}
