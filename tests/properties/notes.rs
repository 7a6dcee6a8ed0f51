//! What a seed did, which is printed only if it fails.

/// Lines that are printed if a panic ends their scope.
#[derive(Default)]
pub struct Notes(Vec<String>);

impl Notes {
    pub fn of(line: String) -> Self {
        Self(vec![line])
    }

    pub fn add(&mut self, line: String) {
        self.0.push(line);
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}", self.0.join("\n"));
        }
    }
}
