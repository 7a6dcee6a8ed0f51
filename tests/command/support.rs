//! Runs the command in a scratch folder.

use std::process::{Command, Stdio};
use std::{fmt, fs};

use tempfile::TempDir;

/// A folder for one test's files, in which the command runs.
pub struct Folder(pub TempDir);

/// What the command did.
pub struct Outcome {
    /// What was typed, after any lines on what the files held.
    input: String,
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Folder {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::write(self.0.path().join(name), contents).unwrap();
        self
    }

    /// Runs `cmn700` with these arguments, which spaces separate.
    pub fn run(&self, arguments: &str) -> Outcome {
        self.run_into(arguments, Stdio::piped())
    }

    /// Runs `cmn700` with its standard output sent to `stdout`.
    pub fn run_into(&self, arguments: &str, stdout: impl Into<Stdio>) -> Outcome {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cmn700"));
        self.finish(command.stdout(stdout), arguments)
    }

    /// Runs `cmn700` after the shell has run `setup`, such as a `ulimit`.
    pub fn run_after(&self, setup: &str, arguments: &str) -> Outcome {
        let script = format!(r#"{setup}; exec "$0" "$@""#);
        self.finish(
            Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_cmn700")]),
            arguments,
        )
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn finish(&self, command: &mut Command, arguments: &str) -> Outcome {
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        Outcome {
            input: format!("$ cmn700 {arguments}"),
            status: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// Notes what a file held, for the reader of a transcript.
    pub fn given(self, contents: impl fmt::Display) -> Self {
        let lines = String::from_iter(contents.to_string().lines().map(|it| format!("# {it}\n")));
        Self { input: lines + &self.input, ..self }
    }

    /// How many writes a successful `apply` listed.
    #[track_caller]
    pub fn writes(self) -> usize {
        self.exits(0).stdout.matches(" <- ").count()
    }
}

/// A transcript. Each line of standard error has a `!` before it.
impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.input, self.stdout)?;
        self.stderr
            .lines()
            .try_for_each(|line| writeln!(f, "{}", format!("! {line}").trim_end()))?;
        writeln!(f, "exit {}", self.status.unwrap_or(-1))
    }
}
