//! Output that cannot be written.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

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
        assert_eq!(
            outcome.exits(2).stderr,
            "error: cannot write to standard output: No space left on device (os error 28)\n"
        );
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

#[test]
fn a_file_is_replaced_whole_or_left_as_it_was() {
    for (command, old) in [
        ("apply --mesh rdn2-cfg1 /dev/null --output out", "CMNDUMP"),
        ("show rdn2-cfg1 --svg out", "<svg>"),
        ("simulate --mesh rdn2-cfg1 --workload shootdown --transactions 10 --plot out", "<svg>"),
    ] {
        let folder = Folder::new().with("out", old);
        let out = folder.0.path().join("out");
        fs::set_permissions(&out, Permissions::from_mode(0o660)).unwrap();
        // Writes fail after the first block, as on a disk that fills up.
        let cut_off = folder.run_after("trap '' XFSZ; ulimit -f 1", command);
        assert_eq!(
            cut_off.exits(2).stderr,
            "error: cannot write out: File too large (os error 27)\n"
        );
        assert_eq!((&*folder.read("out"), fs::read_dir(&folder.0).unwrap().count()), (old, 1));

        folder.run_after("umask 022", command).exits(0);
        let new = fs::metadata(&out).unwrap();
        assert_eq!((new.len() > 1024, new.permissions().mode() & 0o777), (true, 0o660));
    }
}

#[test]
fn a_long_run_does_not_start_if_its_file_cannot_be_written() {
    let endless = "simulate --mesh rdn2-cfg1 --workload lock --transactions 10000000000 --plot";
    for (file, cause) in
        [("/absent/plot.svg", "there is no folder /absent"), (".", "it is a folder")]
    {
        let refused =
            Folder::new().run_after("ulimit -t 20", &format!("{endless} {file}")).exits(2);
        assert_eq!(refused.stderr, format!("error: cannot write {file}: {cause}\n"));
    }
}
