//! Bots that oxo runs itself: in `oxo arena`, `oxo bot`, `oxo tournament --bots` and `oxo ladder`.
//!
//! These tests need `python3`. Those that need Node or bubblewrap are ignored unless they are asked for.

mod arena;
mod bot;
mod ladder;
mod marking;
mod sandbox;

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use tokio::process::Command;

use crate::support::{Process, TempHome};

/// A bot that plays the first legal cell.
const FIRST: &str = "def choose(state): return state['legal'][0]\n";
/// The same as an executable, which prints other things too.
const EXECUTABLE: &str = "#!/usr/bin/env python3
import json, sys
for line in sys.stdin:
    row, col = json.loads(line)['legal'][0]
    print('junk', {'depth': 1}, '[1, 2]', sep='\\n', end='')
    print(json.dumps({'row': row, 'col': col}))
";
/// The same as a Gomocup engine on 3×3, with a banner.
const ENGINE: &str = "#!/usr/bin/env python3
import sys
print('My engine 1.0')
for words in map(str.split, sys.stdin):
    if words[0].endswith('START'):
        taken = set()
        print('OK')
    elif words[-1][0].isdigit() and words[0] != 'INFO':
        taken.add(words[-1][:3])
    if words[0] in ('BEGIN', 'TURN', 'DONE'):
        cell = next(f'{x},{y}' for y in range(3) for x in range(3) if f'{x},{y}' not in taken)
        taken.add(cell)
        print(cell, flush=True)
    sys.stdout.flush()
";

type Row = HashMap<String, String>;

/// A user's folder, with some bots in it.
struct Class(TempHome);

struct Ran {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Class {
    fn with(files: &[(&str, &str)]) -> Self {
        let class = Self(TempHome::new());
        std::fs::create_dir(class.path("tmp")).unwrap();
        files.iter().for_each(|(name, text)| class.write(name, text));
        class
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    fn csv(&self, name: &str) -> Vec<Row> {
        csv::Reader::from_reader(self.read(name).as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    /// Prepares `oxo` with the words of `line`. It finds the test's interpreters, and has a temporary folder of its own.
    fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = self.0.command(&Vec::from_iter(words.iter().map(String::as_str)));
        command.env("PATH", std::env::var_os("PATH").unwrap()).env("TMPDIR", self.path("tmp"));
        command
    }

    fn start(&self, line: &str) -> Process {
        Process::start(self.command(line))
    }

    async fn run(&self, line: &str) -> Ran {
        run(self.command(line)).await
    }

    /// Runs a command that must succeed, and returns its standard output.
    async fn run_ok(&self, line: &str) -> String {
        let Ran { code, stdout, stderr } = self.run(line).await;
        assert_eq!(code, Some(0), "{stdout}{stderr}");
        stdout
    }

    /// Whether no scratch folder is left, and no process that has this folder in its command line.
    fn is_clean(&self) -> bool {
        let own = self.0.path().to_str().unwrap();
        let mut commands =
            std::fs::read_dir("/proc").unwrap().flatten().flat_map(|it| std::fs::read(it.path().join("cmdline")));
        self.path("tmp").read_dir().unwrap().next().is_none()
            && !commands.any(|it| String::from_utf8_lossy(&it).contains(own))
    }
}

/// A whole tournament may take longer than the other tests' waits allow.
async fn run(mut command: Command) -> Ran {
    let output = tokio::time::timeout(Duration::from_secs(180), command.output()).await.expect("it ends").unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { code: output.status.code(), stdout, stderr }
}

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}
