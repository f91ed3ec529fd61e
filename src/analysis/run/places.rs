//! The place in the user's code that a call path stands for.

use crate::profile::{FrameKind, Host, Id, Origin, Path};

/// Packages whose frames are never the user's. Traces seldom show where a package is installed, so any other looks
/// like the user's own code until it is added to these.
#[rustfmt::skip]
const LIBRARIES: [&str; 9] =
    ["torch", "triton", "contextlib", "functools", "threading", "runpy", "multiprocessing", "concurrent", "asyncio"];

const SEPARATORS: [char; 2] = ['/', '\\'];

/// The innermost frame of each kind, by name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub annotation: Option<Id<String>>,
    pub module: Option<Id<String>>,
    /// The innermost function that is not a library's.
    pub function: Option<Id<String>>,
    /// The outermost `aten::` operator, which is the one that the user called. Without one, the innermost of any kind.
    pub operator: Option<Id<String>>,
}

pub(crate) struct Places {
    by_path: Vec<Place>,
    is_users: Vec<bool>,
}

impl Places {
    /// `libraries` are more packages to skip, such as `transformers`.
    pub fn of(host: &Host, libraries: &[String]) -> Self {
        let is_library = |package: &str| {
            LIBRARIES.contains(&package) || libraries.iter().any(|library| library == package)
        };
        let is_users: Vec<_> =
            host.names.iter().map(|name| package_of(name).is_some_and(|it| !is_library(it))).collect();
        let mut by_path: Vec<Place> = Vec::with_capacity(host.paths.len());
        for &Path { parent, kind, name } in host.paths.iter() {
            let mut place = parent.map(|parent| by_path[parent.index()]).unwrap_or_default();
            let is_settled = |operator: Id<String>| host.names[operator].starts_with("aten::");
            match kind {
                FrameKind::Annotation => place.annotation = Some(name),
                FrameKind::Module => place.module = Some(name),
                FrameKind::Function if is_users[name.index()] => place.function = Some(name),
                FrameKind::Operator if !place.operator.is_some_and(is_settled) => place.operator = Some(name),
                FrameKind::Function | FrameKind::Operator => {}
            }
            by_path.push(place);
        }
        Self { by_path, is_users }
    }

    pub fn is_users_function(&self, name: Id<String>) -> bool {
        self.is_users[name.index()]
    }

    pub fn of_path(&self, path: Option<Id<Path>>) -> Place {
        path.map(|path| self.by_path[path.index()]).unwrap_or_default()
    }

    /// Backward work takes what it lacks from the forward code that caused it.
    pub fn of_origin(&self, origin: &Origin) -> Place {
        let (own, forward) = (self.of_path(origin.path), self.of_path(origin.forward));
        Place {
            annotation: own.annotation.or(forward.annotation),
            module: own.module.or(forward.module),
            function: own.function.or(forward.function),
            operator: own.operator,
        }
    }
}

/// A frame without the folder that its package is installed in, which differs between machines and tells a reader
/// nothing: `/usr/lib/python3.11/site-packages/torch/nn/linear.py(99): forward` becomes `torch/nn/linear.py(99): forward`.
pub(crate) fn without_installation(frame: &str) -> &str {
    let is_root = |folder: &str| {
        folder.ends_with("-packages")
            || folder
                .strip_prefix("python3")
                .is_some_and(|version| version.chars().all(|c| c == '.' || c.is_ascii_digit()))
    };
    let file = frame.split_once(".py(").map_or("", |(file, _)| file);
    let mut ends = file.rmatch_indices(SEPARATORS).map(|(end, _)| end);
    let root_end = ends.find(|&end| file[..end].rsplit(SEPARATORS).next().is_some_and(is_root));
    root_end.map_or(frame, |end| &frame[end + 1..])
}

/// The `torch` of the frame above.
fn package_of(frame: &str) -> Option<&str> {
    without_installation(frame).split_once(".py(")?.0.split(SEPARATORS).next()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_package_is_the_first_folder_after_the_place_of_installation() {
        let frames = [
            "torch/nn/linear.py(99): forward",
            "/usr/lib/python3.11/site-packages/torch/nn/linear.py(99): forward",
            "C:\\env\\Lib\\site-packages\\triton\\jit.py(1): run",
            "/usr/lib/python3.11/threading.py(9): run",
            "train.py(3): main",
            "aten::mm",
        ];
        let packages = [Some("torch"), Some("torch"), Some("triton"), Some("threading"), Some("train"), None];
        assert_eq!(frames.map(super::package_of), packages);
    }
}
