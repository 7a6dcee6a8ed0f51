//! Standard output that cannot be written.

use std::fs::File;

use crate::support::Folder;

const COMMANDS: [&str; 7] = [
    "show rdn2-cfg1",
    "show rdn2-cfg1 --json",
    "show rdn2-cfg1 --route 0",
    "check rdn2-cfg1",
    "diff rdn2 rdn2-r3",
    "apply --mesh rdn2-cfg1 /dev/null",
    "simulate --mesh rdn2-cfg1 --workload shootdown --transactions 10",
];

#[test]
fn a_full_disk_is_an_error() {
    for command in COMMANDS {
        let outcome = Folder::new().run_into(command, File::create("/dev/full").unwrap());
        outcome.exits(2).complains("cannot write to standard output: No space left");
    }
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    for command in COMMANDS {
        let (_, writer) = std::io::pipe().unwrap();
        let outcome = Folder::new().run_into(command, writer);
        assert_eq!(outcome.stderr, "", "{command}");
    }
}
