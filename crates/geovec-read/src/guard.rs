//! Turns the panic of a third-party parser into an error.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use crate::ErrorKind;

thread_local! {
    static GUARDED: Cell<bool> = const { Cell::new(false) };
}

/// Runs `parse`. If it panics nothing is printed; all other panics reach the program's own hook.
pub(crate) fn catch<T>(
    format: &'static str,
    parse: impl FnOnce() -> Result<T, ErrorKind>,
) -> Result<T, ErrorKind> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |about| {
            if !GUARDED.get() {
                previous(about);
            }
        }));
    });
    let outer = GUARDED.replace(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(parse));
    GUARDED.set(outer);
    outcome.unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        let message = message.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or("");
        Err(ErrorKind::ParserFailed { format, cause: format!("{message:.200}") })
    })
}
