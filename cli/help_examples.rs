//! The examples at the end of each `--help` and man page.

use clap::Command;

const EXIT_CODES: &str = "Exit codes: 0 done, 1 failed, 2 a mistake in the arguments.";

/// Each command's name, with its examples as pairs of a purpose and a command line. A test parses every one.
pub(crate) const EXAMPLES: &[(&str, &[(&str, &str)])] = &[
    (
        "oxo",
        &[
            ("Play in browsers, phones on your network too", "oxo serve --listen 0.0.0.0:8080"),
            ("Play in this terminal, with no server", "oxo play"),
            ("Write a bot, and see how it does", "oxo bot new mybot.py"),
            ("Mark a class's bots", "oxo tournament --bots class --out marks"),
        ],
    ),
    (
        "serve",
        &[
            ("For phones on your network", "oxo serve --listen 0.0.0.0:8080"),
            ("Behind a proxy on this machine", "oxo serve --db games.db --trust-proxy 127.0.0.1"),
            ("As one node of several", "oxo serve --db postgres://oxo@localhost/oxo --nats nats://localhost:4222"),
        ],
    ),
    (
        "play",
        &[
            ("At this screen, or against the computer", "oxo play"),
            ("Five in a row against the computer, at once", "oxo play --size 15 --level strong"),
            ("Today's puzzle", "oxo play --puzzle daily"),
            ("With that server's lobby, and invitations to it", "oxo play --server localhost:8080 --name Ada"),
            ("Take up an invitation", "oxo play http://localhost:8080/r/k7m2xq9d --name Bo"),
        ],
    ),
    (
        "bot",
        &[
            ("Write a bot to start from", "oxo bot new mybot.py"),
            ("Enter it in a tournament or a ladder", "oxo bot mybot.py http://localhost:8080/t/p4w8n3ha"),
            ("Ask it for move 7 of a game", "oxo bot try mybot.py game.json --move 7"),
            ("Play one game", "oxo bot http://localhost:8080/r/k7m2xq9d --level best"),
            ("Wait for challenges", "oxo bot --server localhost:8080 --stay --name Sparring"),
            (
                "Enter a Gomocup engine in a tournament",
                "oxo bot http://localhost:8080/t/p4w8n3ha --engine ./pbrain-mine",
            ),
        ],
    ),
    (
        "puzzles",
        &[
            ("Prove the built-in puzzles again", "oxo puzzles prove"),
            ("Make forty new ones", "oxo puzzles make --out new.txt --seed 7 --count 40"),
        ],
    ),
    (
        "tournament",
        &[
            ("Open one, and show its link", "oxo tournament --title 'Friday bots' --move-time 2 --random-openings"),
            ("Mark a folder of bots", "oxo tournament --bots class --out marks --size 9 --yardsticks easy,strong"),
            ("The same before an audience", "oxo tournament --bots class --out final --wait --pace 300ms"),
            ("Save its standings", "oxo tournament p4w8n3ha --results standings > standings.csv"),
        ],
    ),
    (
        "ladder",
        &[
            ("For the bots in a folder", "oxo ladder --bots class --out ladder --size 9 --yardsticks easy,strong"),
            ("For bots that stay online", "oxo ladder --out ladder --every 1min"),
        ],
    ),
    ("engine", &[("Ask for a first move", "printf 'START 15\\nBEGIN\\nEND\\n' | oxo engine --level strong")]),
    (
        "arena",
        &[
            ("Your bot against a level", "oxo arena mybot.py easy"),
            ("Two levels", "oxo arena best strong --pairs 10"),
            ("Whom a game favours", "oxo arena best best --game gravity --first-player --pairs 10"),
            ("Until it is clear whether a change helps", "oxo arena ./pbrain-new ./pbrain-old --sprt 0,20 --jobs 2"),
            ("Against a Gomocup engine", "oxo arena best ./pbrain-mine --move-time 500ms"),
        ],
    ),
    (
        "analyze",
        &[
            ("A file", "oxo analyze game.sgf"),
            ("The best lines in a position", "oxo analyze position.pos --lines 5 --time 10"),
            ("A game on a server", "oxo analyze http://localhost:8080/w/k7m2xq9d-1 --json"),
        ],
    ),
    ("replay", &[("A file", "oxo replay game.sgf"), ("A list of moves", "echo h8 i9 h9 | oxo replay -")]),
    (
        "export",
        &[
            ("Save a game", "oxo export k7m2xq9d-1 --format sgf > game.sgf"),
            ("List the games of a database", "oxo export renjunet.rif --list"),
            ("Draw one of them", "oxo export renjunet.rif --number 12 --format svg > game.svg"),
            ("Convert a record", "oxo export game.sgf --format psq"),
        ],
    ),
    (
        "admin",
        &[
            ("With the secret in OXO_ADMIN_SECRET", "oxo admin ban 'Rude#k7m2'"),
            ("On another server", "oxo admin chat off --server example.org"),
        ],
    ),
    ("backup", &[("While the server runs", "oxo backup --db server.db today.db")]),
    ("restore", &[("With the server stopped", "oxo restore --db server.db today.db")]),
    ("check", &[("A backup", "oxo check --db today.db")]),
    ("migrate", &[("With the password in PGPASSWORD", "oxo migrate server.db postgres://oxo@localhost/oxo")]),
    (
        "bench",
        &[
            ("As fast as it goes", "oxo bench --rooms 1000 --pin"),
            ("At a fixed rate, on a server of yours", "oxo bench --server localhost:8080 --rate 300 --duration 1min"),
        ],
    ),
    (
        "completions",
        &[("In this shell", "source <(oxo completions bash)"), ("In fish", "oxo completions fish | source")],
    ),
    ("man", &[("Read it", "oxo man | man -l -"), ("Install them all", "oxo man ~/.local/share/man/man1")]),
];

/// Appends the examples to the help of `oxo` and of each subcommand.
pub(crate) fn add_to(oxo: Command) -> Command {
    let help = format!("{}\n\n{EXIT_CODES}", examples_section("oxo"));
    oxo.after_help(help).mut_subcommands(|command| {
        let help = examples_section(command.get_name());
        command.after_help(help)
    })
}

fn examples_section(command: &str) -> String {
    let examples = EXAMPLES.iter().filter(|(name, _)| *name == command).flat_map(|(_, examples)| *examples);
    format!(
        "Examples:{}",
        Vec::from_iter(examples.map(|(purpose, line)| format!("\n  # {purpose}\n  {line}"))).join("\n")
    )
}
