//! Suites of Debian that the machine does not use, from the mirror that it does.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Cmd, Shell, cmd};

const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";

/// An apt with lists of its own. Updating them takes no rights, and leaves the machine's alone.
pub struct Apt<'a> {
    sh: &'a Shell,
    folder: PathBuf,
}

/// A suite of Debian, and where the machine gets it.
struct Source {
    mirror: String,
    suite: String,
}

impl<'a> Apt<'a> {
    /// Has `suites` alone, and takes the machine for an empty one of `architecture`.
    pub fn bare(sh: &'a Shell, folder: &Path, suites: &[&str], architecture: &str) -> Result<Self> {
        let (Source { mirror, .. }, _) =
            Self::of_machine(sh, &folder.join("machine"))?.sources()?;
        let dir = folder.display();
        let settings = format!(
            r#"Dir::Etc::SourceList "{dir}/sources.list"; Dir::Etc::SourceParts "/dev/null";
            Dir::Etc::Preferences "/dev/null"; Dir::Etc::PreferencesParts "/dev/null";
            Dir::State "{dir}"; Dir::State::status "/dev/null"; Dir::Cache "{dir}";
            APT::Architecture "{architecture}"; APT::Architectures "{architecture}";
            APT::Default-Release "";"#
        );
        let sources: String = suites.iter().map(|suite| entry(&mirror, suite)).collect();
        sh.write_file(folder.join("sources.list"), sources)?;
        sh.create_dir(folder.join("archives/partial"))?;
        let apt = Self::new(sh, folder, &settings)?;
        apt.get().args(["update", "--error-on=any"]).run()?;
        Ok(apt)
    }

    /// Has the machine's sources, and the backports of its release. Returns their name too.
    pub fn with_backports(sh: &'a Shell, folder: &Path) -> Result<(Self, String)> {
        let machine = Self::of_machine(sh, folder)?;
        let (Source { mirror, suite }, listed) = machine.sources()?;
        let backports = format!("{}-backports", suite.split('-').next().unwrap_or_default());
        if listed.contains(&backports) {
            return Ok((machine, backports));
        }
        let setting = cmd!(sh, "apt-config shell list Dir::Etc::SourceList/f").read()?;
        let own = sh.read_file(setting.split('\'').nth(1).unwrap_or_default()).unwrap_or_default();
        let list = folder.join("sources.list");
        sh.write_file(&list, entry(&mirror, &backports) + &own)?;
        let apt = Self::new(sh, folder, &format!(r#"Dir::Etc::SourceList "{}";"#, list.display()))?;
        apt.update_what_answers()?;
        Ok((apt, backports))
    }

    fn of_machine(sh: &'a Shell, folder: &Path) -> Result<Self> {
        let apt = Self::new(sh, folder, "")?;
        apt.update_what_answers()?;
        Ok(apt)
    }

    fn new(sh: &'a Shell, folder: &Path, settings: &str) -> Result<Self> {
        let apt = Self { sh, folder: folder.to_owned() };
        let lists = sh.create_dir(folder.join("lists"))?;
        sh.create_dir(lists.join("partial"))?;
        // The machine's hooks and extra indexes serve its own lists.
        let common = format!(
            r#"Dir::State::lists "{}"; Dir::Cache::pkgcache ""; Dir::Cache::srcpkgcache "";
            APT::Sandbox::User "root"; Acquire::Languages "none";
            #clear APT::Update;
            #clear Acquire::IndexTargets::deb::DEP-11;"#,
            lists.display()
        );
        sh.write_file(apt.configuration(), format!("{common}\n{settings}\n"))?;
        Ok(apt)
    }

    /// One dead source fails the update, yet may not be needed.
    fn update_what_answers(&self) -> Result<()> {
        Ok(self.get().arg("update").ignore_status().run()?)
    }

    /// The first source that is Debian's own, and the suites of all that are.
    fn sources(&self) -> Result<(Source, Vec<String>)> {
        let format = "$(REPO_URI) $(CODENAME)";
        let list = |field| self.get().args(["indextargets", "--format", format, field]).read();
        let own = list("Label: Debian")?;
        let (mirror, suite) = own.lines().find_map(|line| line.split_once(' ')).context(
            "none of apt's sources is a mirror of Debian that answers. Add one, or point \
             APT_CONFIG at a configuration that has one",
        )?;
        let all = list("Created-By: Packages")?;
        let suites = all.lines().filter_map(|line| Some(line.split_once(' ')?.1.to_owned()));
        Ok((Source { mirror: mirror.into(), suite: suite.into() }, suites.collect()))
    }

    /// The file that makes any of apt's programs this apt, when it follows `--config-file`.
    pub fn configuration(&self) -> PathBuf {
        self.folder.join("apt.conf")
    }

    /// `apt-get`, which prints only errors.
    pub fn get(&self) -> Cmd<'a> {
        cmd!(self.sh, "apt-get -qq --config-file").arg(self.configuration()).quiet()
    }

    /// Fetches these packages and all that they depend on.
    pub fn download_with_dependencies(&self, packages: &[&str]) -> Result<()> {
        let install = ["install", "--download-only", "--no-install-recommends"];
        Ok(self.get().args(install).args(packages).run()?)
    }

    /// Fetches just these packages.
    pub fn download(&self, packages: &[&str]) -> Result<()> {
        let _dir = self.sh.push_dir(self.folder.join("archives"));
        Ok(self.get().arg("download").args(packages).run()?)
    }

    /// Puts the files of every package that was fetched under `root`.
    pub fn unpack(&self, root: &Path) -> Result<()> {
        for file in self.sh.read_dir(self.folder.join("archives"))? {
            if file.extension().is_some_and(|extension| extension == "deb") {
                cmd!(self.sh, "dpkg-deb --extract {file} {root}").quiet().run()?;
            }
        }
        Ok(())
    }
}

fn entry(mirror: &str, suite: &str) -> String {
    format!("deb [signed-by={KEYRING}] {mirror} {suite} main\n")
}
