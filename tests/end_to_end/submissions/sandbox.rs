//! What a submission can reach, and what it can use up.

use std::os::unix::fs::PermissionsExt;

use super::{Class, FIRST, assert_says, run};

/// Asks a bot that runs `code` for one move, and returns all that the command printed.
async fn try_bot(class: &Class, code: &str, flags: &str) -> String {
    class.write(
        "class/bot.py",
        &format!("import os, socket, time\ndef choose(state):\n    {code}\n    return state['legal'][0]\n"),
    );
    class.write("game.txt", "a1");
    let mut command = class.command(&format!("bot try class/bot.py game.txt --size 3 --move-time 60 {flags}"));
    command.env("OXO_ACCESS_CODE", "hunter2").env("API_KEY", "hunter2");
    let ran = run(command).await;
    assert!(class.is_clean());
    ran.stdout + &ran.stderr
}

#[tokio::test]
async fn a_bot_gets_a_scratch_folder_and_none_of_the_users_environment() {
    let class = Class::with(&[]);
    let output =
        try_bot(&class, "open('note', 'w'); print(os.environ, sorted(os.listdir(os.environ['HOME'])))", "--no-sandbox")
            .await;
    assert!(
        output.contains("['bot.py', 'note']") && !output.contains("hunter2") && !class.path("class/note").exists(),
        "{output}"
    );
}

#[tokio::test]
async fn memory_processes_and_files_are_limited() {
    for (code, expected) in [
        (
            "os.fork() or (state.update(all=b'x' * 2**27), time.sleep(60)); time.sleep(60)",
            "used more than 100 MiB of memory",
        ),
        ("os.system('for i in $(seq 70); do sleep 60 & done; wait')", "started more than 64 processes"),
        ("os.truncate('bot.py', 2**30)", "File too large"),
        ("[open(str(it), 'w').truncate(200 << 20) for it in range(3)]; time.sleep(60)", "filled its scratch folder"),
        ("os.kill(os.getpid(), 11)", "segmentation fault"),
    ] {
        let flags = if expected.contains("memory") { "--memory 100" } else { "" };
        assert_says(&try_bot(&Class::with(&[]), code, flags).await, &[expected]);
    }
}

#[tokio::test]
async fn a_bot_does_not_run_on_its_opponents_time() {
    let class = Class::with(&[]);
    let ticks = class.path("ticks");
    let busy = format!(
        "import threading, time\ndef tick():\n    while True: open({ticks:?}, 'a').write('.'); time.sleep(0.001)\nthreading.Thread(target=tick).start()\n{FIRST}"
    );
    let watcher = format!(
        "import os, time\ndef choose(state):\n    time.sleep(0.2); before = os.path.getsize({ticks:?}); time.sleep(0.1)\n    assert before == os.path.getsize({ticks:?})\n    return state['legal'][0]"
    );
    class.write("busy.py", &busy);
    class.write("watcher.py", &watcher);
    let report = class
        .run_ok("arena busy.py watcher.py --size 3 --first-player --pairs 1 --move-time 20 --no-sandbox --json")
        .await;
    assert!(report.contains(r#""forfeits":[0,0]"#) && !class.read("ticks").is_empty(), "{report}");
}

#[tokio::test]
#[ignore = "needs bubblewrap"]
async fn bubblewrap_hides_the_network_the_other_bots_and_the_users_files() {
    let (class, listener) =
        (Class::with(&[("class/other.py", FIRST)]), std::net::TcpListener::bind("127.0.0.1:0").unwrap());
    let (port, other) = (listener.local_addr().unwrap().port(), class.path("class/other.py"));
    let code = format!(
        "print('reaches', [socket.socket().connect_ex(('127.0.0.1', {port})) == 0, os.path.exists({other:?}), os.path.exists('/proc/{}')])",
        std::process::id()
    );
    assert_says(&try_bot(&class, &code, "--no-sandbox").await, &["reaches [True, True, True]"]);
    let output = try_bot(&class, &code, "").await;
    assert!(output.contains("reaches [False, False, False]") && !output.contains("warning"), "{output}");
}

#[tokio::test]
async fn a_missing_sandbox_is_reported_and_another_can_be_named() {
    let class = Class::with(&[
        ("wrap", "#!/bin/sh\nexport WRAPPED=$1; shift; exec \"$@\"\n"),
        ("bin/bwrap", "#!/bin/sh\necho not allowed >&2; exit 1\n"),
    ]);
    for file in ["wrap", "bin/bwrap"] {
        std::fs::set_permissions(class.path(file), PermissionsExt::from_mode(0o700)).unwrap();
    }
    let output =
        try_bot(&class, "print('same', os.path.samefile(os.environ['WRAPPED'], '.'))", "--wrap './wrap {dir}'").await;
    assert!(output.contains("same True") && !output.contains("warning"), "{output}");
    assert_says(&try_bot(&class, "pass", "--wrap false").await, &["error: --wrap: the sandbox does not run"]);

    for (path, cause) in
        [("bin", "bubblewrap does not work here (not allowed)"), ("class", "bubblewrap is not installed")]
    {
        let mut command = class.command("bot try class/bot.py game.txt --size 3");
        command.env("PATH", class.path(path));
        assert_says(&run(command).await.stderr, &["there is no sandbox", cause, "python3 is not installed"]);
    }
}
