//! Which file of a crate uses which, with each name followed to the file that defines it.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree};

/// A path, such as `crate::hw::bus`, or the names that lead from the root to a module.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    file: String,
    /// It holds more than `mod` and `use` lines.
    has_code: bool,
    /// What each name that it imports stands for.
    imported: BTreeMap<String, Names>,
    /// Every path that it mentions. One that ends in `*` is a glob.
    mentioned: Vec<Names>,
}

/// The modules of a crate.
pub struct Crate(BTreeMap<Names, Module>);

impl Crate {
    /// Parses `lib.rs` and its modules. `read` takes a path below `src`.
    pub fn parse(read: &dyn Fn(&str) -> Option<String>) -> Self {
        let mut parser = Parser { read, modules: BTreeMap::new(), current: Vec::new() };
        parser.file(&["lib.rs".into()]);
        Self(parser.modules)
    }

    pub fn files(&self) -> BTreeSet<&str> {
        self.0.values().map(|module| &*module.file).collect()
    }

    /// Each pair of a file and another that it imports from.
    pub fn imports(&self) -> BTreeSet<(&str, &str)> {
        let mut imports = BTreeSet::new();
        for (names, module) in &self.0 {
            for path in &module.mentioned {
                let source = &self.0[&self.resolve(names.clone(), path)];
                // Naming a module that only re-exports takes nothing from it, but a glob takes all.
                let takes = source.has_code || path.last().is_some_and(|last| last == "*");
                if takes && source.file != module.file {
                    imports.insert((&*module.file, &*source.file));
                }
            }
        }
        imports
    }

    /// The module that `path` names when it is written in `at`, or that defines the item it names.
    /// What comes from another crate counts as defined in the module that imports it.
    fn resolve(&self, mut at: Names, path: &[String]) -> Names {
        let [name, rest @ ..] = path else { return at };
        let child = [&at[..], std::slice::from_ref(name)].concat();
        match name.as_str() {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            "self" => {}
            _ if self.0.contains_key(&child) => at = child,
            _ => {
                // `use name;` exports a macro, and `use name::name` refers to another crate.
                let import = self.0[&at].imported.get(name).filter(|import| import[0] != *name);
                let Some(import) = import else { return at };
                return self.resolve(at, &[import, rest].concat());
            }
        }
        self.resolve(at, rest)
    }
}

struct Parser<'a> {
    read: &'a dyn Fn(&str) -> Option<String>,
    modules: BTreeMap<Names, Module>,
    current: Names,
}

impl Parser<'_> {
    fn module(&mut self) -> &mut Module {
        self.modules.entry(self.current.clone()).or_default()
    }

    /// Reads the current module from the first of `candidates` that exists.
    fn file(&mut self, candidates: &[String]) {
        let found = candidates.iter().find_map(|file| Some((file, (self.read)(file)?)));
        let (file, text) = found.unwrap_or_else(|| panic!("none of {candidates:?} exists"));
        let parsed = syn::parse_file(&text).unwrap_or_else(|error| panic!("{file}: {error}"));
        self.items(file.clone(), &parsed.items);
    }

    fn items(&mut self, file: String, items: &[Item]) {
        self.module().file = file;
        self.module().has_code = items.iter().any(|it| !matches!(it, Item::Mod(_) | Item::Use(_)));
        items.iter().for_each(|item| self.visit_item(item));
    }

    fn import(&mut self, mut path: Names, tree: &UseTree) {
        let (last, alias) = match tree {
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree));
            }
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree);
            }
            UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
            UseTree::Glob(_) => ("*".into(), None),
        };
        path.extend((last != "self").then_some(last));
        let name = alias.unwrap_or_else(|| path[path.len() - 1].clone());
        if name != "*" {
            self.module().imported.entry(name).or_insert(path.clone());
        }
        self.module().mentioned.push(path);
    }

    /// A macro's input has no syntax of its own, so any names joined by `::` count as a path.
    fn tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Names::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(mark) if mark.as_char() == ':' => colons += 1,
                TokenTree::Ident(name) if std::mem::take(&mut colons) == 2 => {
                    path.push(name.to_string());
                    self.module().mentioned.push(path.clone());
                }
                TokenTree::Ident(name) => path = vec![name.to_string()],
                TokenTree::Group(group) => {
                    colons = 0;
                    self.tokens(group.stream());
                }
                _ => colons = 0,
            }
        }
    }
}

impl Visit<'_> for Parser<'_> {
    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        let file = self.module().file.clone();
        self.current.push(item.ident.to_string());
        let stem = self.current.join("/");
        match &item.content {
            Some((_, items)) => self.items(file, items),
            None => self.file(&[format!("{stem}.rs"), format!("{stem}/mod.rs")]),
        }
        self.current.pop();
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(Names::new(), &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        // A single name is local, or has a `use` line of its own.
        if path.segments.len() > 1 {
            let names = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
            self.module().mentioned.push(names);
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.tokens(call.tokens.clone());
    }

    /// `pub(in path)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}
