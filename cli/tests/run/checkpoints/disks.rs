//! Disks that are full, read-only or failing, and who may read a folder.

use super::{Folder, SPINNER};
use crate::Ran;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

const GROWS: &str = r#"<SHOW text="a"/><RANDOM to="m0-m499999"/><SHOW from="m499999"/><QUIT/>"#;

impl Folder {
    /// Runs a script, in which `$0` is `xvm`.
    fn shell(&self, launcher: &[&str], script: &str) -> Ran {
        let mut command = Command::new("env");
        command.args(launcher).args(["sh", "-c", script, env!("CARGO_BIN_EXE_xvm")]);
        command.current_dir(&self.0).output().unwrap().into()
    }

    /// Runs `script` after `mount`, which nothing else sees. Where the machine allows no mounts, it
    /// runs after `otherwise`. The test's output says which.
    fn with_mount(&self, mount: &str, otherwise: &str, script: &str) -> Ran {
        let unshare = ["unshare", "--map-root-user", "--mount"];
        let (launcher, setup) = match self.shell(&unshare, mount).status {
            Some(0) => (&unshare[..], mount),
            _ => (&[][..], otherwise),
        };
        // Unlike `eprintln!`, this shows when the test passes.
        xvm::status::say(format_args!("the disk of this test is made by: {setup}"));
        self.shell(launcher, &format!("{setup} || exit 99\n{script}"))
    }

    /// `disk` has room for about so many KiB.
    fn with_small_disk(&self, kibibytes: u32, script: &str) -> Ran {
        fs::create_dir(self.path("disk")).unwrap();
        let mount = format!(
            "mount -t tmpfs -o size=1m tmpfs disk && head -c {}K /dev/zero >disk/other",
            1024 - kibibytes
        );
        self.with_mount(&mount, &format!("ulimit -f {}", 2 * kibibytes), script)
    }

    fn mode(&self, name: &str) -> u32 {
        fs::metadata(self.path(name)).unwrap().permissions().mode() & 0o777
    }

    #[track_caller]
    fn assert_private(&self) {
        let mut files = self.files();
        assert!(files.iter().any(|name| name.starts_with("pack")), "{files:?}");
        files.retain(|name| self.mode(&format!("job/{name}")) != 0o600);
        assert_eq!((self.mode("job"), files), (0o700, Vec::new()));
    }
}

#[test]
fn a_job_that_could_write_no_checkpoint_is_not_said_to_resume() {
    let folder = Folder::with_program(SPINNER);
    let ran = folder.with_small_disk(0, r#""$0" run prog.xml --checkpoint disk/job --timeout 0s"#);
    ran.assert_fails(1, &["the job goes on with none", "there is no checkpoint in disk/job"]);
    assert!(!ran.stderr.contains("resume") && !ran.stderr.contains("last good"), "{ran:?}");
}

#[test]
fn a_full_disk_leaves_the_last_good_checkpoint() {
    let folder = Folder::with_program(GROWS);
    let ran = folder.with_small_disk(
        64,
        r#""$0" run prog.xml --checkpoint disk/job --timeout 0s
        "$0" resume disk/job --timeout 0s; cp -R disk/job job"#,
    );
    assert_eq!(ran.stderr.matches("the last good one stays").count(), 2, "{ran:?}");
    ran.assert_fails(0, &["xvm resume disk/job"]);
    assert_eq!(folder.files(), ["checkpoint-000000", "xvm.lock"]);
    assert_eq!(folder.ran("resume job"), folder.run("prog.xml"));
}

#[test]
fn a_read_only_folder_replays_a_finished_job_and_refuses_another() {
    let resume = |folder: &Folder| {
        // Modes do not bind root, but nobody can open a folder for writing.
        let otherwise = "rm job/xvm.lock && mkdir job/xvm.lock";
        folder.with_mount("mount --bind -o ro job job", otherwise, r#""$0" resume job"#)
    };
    let finished = Folder::with_program(GROWS);
    let whole = finished.run("prog.xml --checkpoint job");
    resume(&finished).assert_shows(&whole.stdout);

    let unfinished = Folder::with_program(GROWS);
    unfinished.run("prog.xml --checkpoint job --timeout 0s").assert_fails(1, &["xvm resume job"]);
    let refused = resume(&unfinished);
    refused.assert_fails(2, &["job: cannot use it for checkpoints"]);
    assert_eq!(refused.stdout, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_read_error_is_not_taken_for_damage_and_removes_nothing() {
    let folder = Folder::with_program(GROWS);
    folder.run("prog.xml --checkpoint job --timeout 0s").assert_fails(1, &["xvm resume job"]);
    for number in [0, 1] {
        let (copy, name) = (folder.moved(), format!("checkpoint-00000{number}"));
        let path = copy.path("job").join(&name);
        fs::remove_file(&path).unwrap();
        // Nothing is mapped at address 0, so reading it fails with EIO, as a failing disk does.
        std::os::unix::fs::symlink("/proc/self/mem", &path).unwrap();
        copy.ran("resume job").assert_fails(2, &["cannot read checkpoint", "os error 5", &name]);
        assert_eq!(copy.files(), folder.files());
        fs::remove_file(&path).unwrap();
        assert_eq!(copy.ran("resume job"), folder.run("prog.xml"));
    }
}

#[test]
fn a_folder_is_private_whatever_the_umask_and_whoever_made_it() {
    for before in ["umask 0", "umask 022", "umask 0277", "umask 0; mkdir job"] {
        let folder = Folder::with_program(GROWS);
        let script = format!(r#"{before}; "$0" run prog.xml --checkpoint job --timeout 0s"#);
        folder.shell(&[], &script).assert_fails(1, &["xvm resume job"]);
        folder.assert_private();

        // As the first release left it.
        let script = r#"chmod -R go+rX job; umask 0; "$0" resume job"#;
        folder.shell(&[], script).assert_fails(0, &[]);
        folder.assert_private();
    }
}

#[test]
fn a_folder_that_is_refused_keeps_its_mode() {
    let folder = Folder::with_program(GROWS);
    fs::set_permissions(&folder.0, Permissions::from_mode(0o755)).unwrap();
    folder.run("prog.xml --checkpoint .").assert_fails(2, &["not empty"]);
    assert_eq!(folder.mode("."), 0o755);
}
